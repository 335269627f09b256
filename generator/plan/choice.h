// The tables that a position, a number of men or a pattern stands for.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase::generator {

// The tables that hold this position's value: its own, or those after the captures that must be made. A finished game
// and a dead position have none. Throws OutOfReach.
std::vector<probe::TableId> tables_for(const Position& position);

enum class Counting : std::uint8_t { kMenAndSpawns, kMenAlone };

// Every table whose men, or men and remaining spawns, number at most `men`, for every subset of the board's power-ups.
std::vector<probe::TableId> tables_up_to(int men, const Rules& rules, const Board& board,
                                         Counting counting = Counting::kMenAndSpawns);

// A material in which ? stands for one man, and * for any men or none.
class MaterialPattern {
 public:
  static bool has_wildcard(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }

  // Throws InputError.
  explicit MaterialPattern(std::string_view text);

  const std::string& text() const { return text_; }

  // The number of men in the pattern, counting one for each wildcard, but at most kMostMen.
  int men() const;

  bool matches(Material material) const { return matches(material, kWhite) && matches(material, kBlack); }

  // The matching tables of at most `most_men` men, on the board with all its power-ups still there.
  std::vector<probe::TableId> tables(int most_men, const Rules& rules, const Board& board) const;

 private:
  bool matches(Material material, Color color) const;

  std::string text_;
  Material named_;
  std::array<int, 2> single_men_{};
  std::array<int, 2> stars_{};
};

}  // namespace antibase::generator
