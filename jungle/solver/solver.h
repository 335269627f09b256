// Solves tables by retrograde analysis, on whole slabs at a time.
//
// White's wins and Black's wins are two separate searches. In each, the odd plies find the winner's positions and the
// even plies the loser's. A ply looks only at the slabs that lead to one that the last ply changed.
#pragma once

#include <functional>

#include "jungle/solver/kernels.h"
#include "jungle/tables/tally.h"
#include "system/page_array.h"

namespace antibase::jungle {

// It keeps its memory from table to table, and solves one at a time, with the team's help.
class Solver {
 public:
  // `most_slabs` is the greatest of `slabs_for` over the tables that it will solve.
  Solver(std::size_t most_slabs, const Kernels& kernels, system::Team& team);

  static std::size_t slabs_for(Material table) { return Layout(table, Layout::Extent::kAlsoEnds).slabs(); }
  static std::uint64_t bytes_for(std::size_t slabs);

  // `between_plies` may throw, to give up.
  Tallies solve(Material table, const std::function<void()>& between_plies);

  // The plies of the last table's positions with Black to move, by their index, as its file holds them.
  std::span<const std::uint8_t> plies() const { return plies_.items(); }

 private:
  struct SideMemory {
    explicit SideMemory(std::size_t slabs) : targets(slabs + 2), is_stale(slabs), latest(slabs) {}

    Links links;
    system::PageArray<Slab> targets;
    std::vector<std::atomic<bool>> is_stale;
    std::vector<Latest> latest;
  };

  Half half_for(Side turn, Side winner);
  void find_wins(const Layout& layout, Side winner, Tallies& tallies, const std::function<void()>& between_plies);
  void add_to_tally(const Layout& layout, const Sweep& sweep, Tally& tally);

  const Kernels& kernels_;
  system::Team& team_;
  std::array<SideMemory, 2> sides_;
  system::PageArray<Slab> stuck_;
  std::vector<std::uint8_t> has_stuck_;
  std::vector<SlabCounts> counts_;
  system::PageArray<std::uint8_t> plies_;
};

}  // namespace antibase::jungle
