// Enumerates the ways to place a table's men on its board. Of placements that differ only by a symmetry, it visits one.
#pragma once

#include <vector>

#include "analysis/find/table_view.h"

namespace antibase::analysis {

// Identical men are placed together, as one set of squares. A set is skipped if some symmetry maps it to a smaller
// bitboard while leaving all the earlier sets unchanged.
class Placements {
 public:
  // A placement of all the sets of men except the last. Threads share out the work by parts.
  struct Part {
    Setup setup;
    SymmetrySet symmetries = 0;
  };

  // A partial placement is abandoned as soon as `view` rules out every position that extends it. The view must outlive
  // this object.
  explicit Placements(const TableView& view);

  // Estimates of the number of placements in all, and in one part. They ignore that unlike men cannot share a square.
  double size() const;
  double size_of_part() const { return sets_.back().choices; }

  // Calls visit(part) for each part, and stops when that returns false. Returns false if it was stopped.
  template <class Visit>
  bool for_each_part(const Visit& visit) const {
    return place(0, sets_.size() - 1, empty_, visit);
  }

  // Calls visit(setup) for each complete placement that extends `part`. White is to move in every setup.
  template <class Visit>
  void for_each_in(const Part& part, const Visit& visit) const {
    place(sets_.size() - 1, sets_.size(), part, [&visit](const Part& whole) {
      visit(whole.setup);
      return true;
    });
  }

 private:
  struct LikeMen {
    Piece piece;
    int men = 0;
    Bitboard domain = 0;
    double choices = 0;
  };

  template <class Visit>
  bool place(std::size_t set, std::size_t end, const Part& part, const Visit& visit) const {
    if (set == end) return visit(part);
    const Bitboard taken = part.setup.colors[kWhite] | part.setup.colors[kBlack];
    return choose(set, end, part, 0, sets_[set].domain & ~taken, visit);
  }

  // Adds squares from `free` to `chosen` until the set has all its men, and then places the next set.
  template <class Visit>
  bool choose(std::size_t set, std::size_t end, const Part& part, Bitboard chosen, Bitboard free,
              const Visit& visit) const {
    if (count(chosen) < sets_[set].men) {
      for (const Square square : Squares(free)) {
        free ^= bit(square);
        if (!choose(set, end, part, chosen | bit(square), free, visit)) return false;
      }
      return true;
    }
    Part next{part.setup, symmetries_if_least(chosen, part.symmetries)};
    next.setup.colors[sets_[set].piece.color] |= chosen;
    next.setup.kinds[sets_[set].piece.kind] |= chosen;
    return next.symmetries == 0 || !view_.may_show_some_with(next.setup) || place(set + 1, end, next, visit);
  }

  // Returns those of `symmetries` that leave `set` unchanged, or 0 if one of them maps it to a smaller bitboard.
  static SymmetrySet symmetries_if_least(Bitboard set, SymmetrySet symmetries);

  const TableView& view_;
  Part empty_;
  std::vector<LikeMen> sets_;
};

}  // namespace antibase::analysis
