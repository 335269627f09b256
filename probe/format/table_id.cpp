#include "probe/format/table_id.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/words.h"

namespace antibase::probe {
namespace {

// "plain", or each set of squares that is not empty, as a letter and a number in hexadecimal.
std::string folder_name(const Board& board) {
  std::string name;
  const auto append = [&name](char letter, Bitboard set) {
    if (set == 0) return;
    std::array<char, 16> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), set, 16).ptr;
    name.append(name.empty() ? "" : "-").append(1, letter).append(digits.data(), end);
  };
  append('h', board.holes);
  for (const PowerUp power_up : kPowerUps) append(lower_case(kPowerUpLetters[power_up]), board.power_ups[power_up]);
  return name.empty() ? "plain" : name;
}

}  // namespace

std::string TableId::folder() const { return std::string(rules->name) + '/' + folder_name(board); }

std::filesystem::path TableId::file(Metric metric) const {
  return folder().append("/").append(material.name()).append(".").append(metric_name(metric));
}

std::optional<Board> board_of_folder(std::string_view name) {
  Board board;
  for (const std::string_view part : split_words(name, "-")) {
    const std::size_t power_up = lower_cased(kPowerUpLetters).find(part[0]);
    Bitboard& set = power_up != std::string::npos ? board.power_ups[power_up] : board.holes;
    std::from_chars(part.data() + 1, part.data() + part.size(), set, 16);
  }
  return folder_name(board) == name ? std::optional(board) : std::nullopt;
}

std::string TableId::description() const {
  std::string text = material.name();
  if (rules != &kAntichess) text.append(" of ").append(rules->name);
  if (board != Board{}) text += " on " + to_fen(board);
  return text;
}

void check_material(const Rules& rules, Material material) {
  if (material.men() > kMostMen) {
    throw InputError(material.name() + " has " + std::to_string(material.men()) + " men, and a table holds at most " +
                     std::to_string(kMostMen));
  }
  if (rules.royal_king && (material.count({kWhite, kKing}) != 1 || material.count({kBlack, kKing}) != 1)) {
    throw InputError(material.name() + " is not a material of " + std::string(rules.name) +
                     ", which needs exactly one king a side");
  }
}

Orientation orient(const Rules& rules, const Board& board, Material material, Color turn) {
  const Rules* const owner = &*std::ranges::find(kRuleSets, rules.tables, &Rules::name);
  const Material swapped = material.colors_swapped();
  if (material.black_leads() || (material == swapped && turn == kBlack)) {
    if (const std::optional<Symmetry> flip = board.color_swap(material.pawns() > 0)) {
      return {{owner, board, swapped}, opponent(turn), true, *flip};
    }
  }
  return {{owner, board, material}, turn, false, kIdentity};
}

}  // namespace antibase::probe
