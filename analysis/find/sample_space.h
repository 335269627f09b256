// Numbers the positions that a sample is drawn from.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/find/table_view.h"

namespace antibase::analysis {

// It holds every placement of some tables' men that meets the conditions on squares, with each side to move that they
// allow, and in each colouring that is shown. Mirror images are different positions, and like men are not told apart.
// Each position has exactly one number. Some numbers have no position, as when two men would share a square.
class SampleSpace {
 public:
  // The views and the conditions must outlive this object.
  SampleSpace(std::span<const TableView> views, const Conditions& conditions);

  std::uint64_t size() const { return size_; }

  // The side that is not to move may be in check.
  std::optional<Position> position(std::uint64_t number) const;

  // Appends the numbers of those images of a position of `view` that the space holds. Images that are alike give the
  // same number more than once.
  void add_numbers_of_images(const TableView& view, const Position& position,
                             std::vector<std::uint64_t>& numbers) const;

 private:
  struct LikeMen {
    Piece piece;
    int men = 0;
    Bitboard domain = 0;
    std::uint64_t choices = 0;
  };

  // The positions of one material with one side to move. Their numbers start at `first`, and have a digit for each set
  // of like men.
  struct Section {
    const TableView* view;
    Material material;
    std::uint64_t first;
    Setup fixed;  // the board, the side to move, and the men whose squares the conditions name
    std::vector<LikeMen> sets{};
  };

  void add_section(const TableView& view, Material material, Color turn);
  bool has_men_on_squares(const Position& position) const;

  const Conditions& conditions_;
  std::vector<Section> sections_;
  std::uint64_t size_ = 0;
};

}  // namespace antibase::analysis
