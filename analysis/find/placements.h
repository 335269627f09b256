// Goes through the ways to put a table's men on its board, and meets each symmetric class once.
#pragma once

#include <vector>

#include "analysis/find/table_view.h"

namespace antibase::analysis {

// Like men are put down together, as one set of squares. A set is kept if none of its images is less, under the
// symmetries that keep all the sets before it.
class Placements {
 public:
  // All the men but the last set. Parts are the threads' units of work.
  struct Part {
    Setup setup;
    SymmetrySet symmetries = 0;
  };

  // It goes no further with some sets of men if the view can show no position that has them there.
  explicit Placements(const TableView& view);

  // Both are estimates, and leave aside that men cannot share a square.
  double size() const;
  double size_of_part() const { return sets_.back().choices; }

  // Calls visit(part) for as long as that returns true, and returns whether it always did.
  template <class Visit>
  bool for_each_part(const Visit& visit) const {
    return place(0, sets_.size() - 1, empty_, visit);
  }

  // Calls visit(setup), with White to move.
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

  // Adds men to `chosen` from `free` until the set is whole.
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

  // Those that keep the set, or none if one of them makes it less.
  static SymmetrySet symmetries_if_least(Bitboard set, SymmetrySet symmetries);

  const TableView& view_;
  Part empty_;
  std::vector<LikeMen> sets_;
};

}  // namespace antibase::analysis
