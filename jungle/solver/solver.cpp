#include "jungle/solver/solver.h"

#include <algorithm>
#include <stdexcept>

namespace antibase::jungle {
namespace {

constexpr std::size_t kSlabsInPart = 512;
constexpr std::size_t kMostSlabCells = count(squares_for(kCat)) * kRowCells;

}  // namespace

Solver::Solver(std::size_t most_slabs, const Kernels& kernels, system::Team& team)
    : kernels_(kernels),
      team_(team),
      sides_{SideMemory(most_slabs), SideMemory(most_slabs)},
      stuck_(most_slabs),
      has_stuck_(most_slabs),
      counts_(most_slabs),
      plies_(most_slabs * kMostSlabCells) {}

std::uint64_t Solver::bytes_for(std::size_t slabs) {
  const std::uint64_t for_a_side = Links::bytes_for(slabs) + (slabs * (sizeof(Slab) + 1 + sizeof(Latest)));
  return (2 * for_a_side) + (slabs * (sizeof(Slab) + 1 + sizeof(SlabCounts) + kMostSlabCells));
}

Tallies Solver::solve(Material table, const std::function<void()>& between_plies) {
  const Layout layout(table, Layout::Extent::kAlsoEnds);
  team_.for_each(kSides.size(), [&](std::size_t side) { sides_[side].links.find(layout, kSides[side], team_); });
  const Layout stored(table);
  team_.for_each_part(stored.slabs(), kSlabsInPart, [&](std::size_t begin, std::size_t end) {
    std::ranges::fill(plies_.items().subspan(begin * layout.slab_cells(), (end - begin) * layout.slab_cells()), 0);
  });
  Tallies tallies;
  for (const Side winner : kSides) find_wins(layout, winner, tallies, between_plies);
  for (Tally& tally : tallies) tally.counts.draw -= tally.counts.win;
  const InnerPieces inner(stored);
  team_.for_each_part(stored.slabs(), kSlabsInPart, [&](std::size_t begin, std::size_t end) {
    for (std::size_t slab = begin; slab < end; ++slab) {
      if (const std::optional<TableSquares> squares = stored.outer_squares(slab))
        kernels_.fill_gaps(inner, stored.outer_occupied(*squares), &plies_[slab * stored.slab_cells()]);
    }
  });
  return tallies;
}

Half Solver::half_for(Side turn, Side winner) {
  SideMemory& memory = sides_[turn];
  return {turn, turn == winner, &memory.links, &memory.targets[1], memory.is_stale.data(), memory.latest.data()};
}

void Solver::find_wins(const Layout& layout, Side winner, Tallies& tallies,
                       const std::function<void()>& between_plies) {
  const InnerPieces inner(layout);
  const Half winning = half_for(winner, winner);
  const Half losing = half_for(other(winner), winner);
  const auto sweep_at = [&](int ply) {
    const bool is_odd = ply % 2 == 1;
    return Sweep{layout,
                 inner,
                 is_odd ? winning : losing,
                 is_odd ? losing : winning,
                 stuck_.items().data(),
                 has_stuck_.data(),
                 plies_.items().data(),
                 ply};
  };
  const auto run = [&](const auto& kernel, const Sweep& sweep) {
    team_.for_each_part(layout.slabs(), kSlabsInPart,
                        [&](std::size_t begin, std::size_t end) { kernel(sweep, begin, end); });
  };
  run(kernels_.start, sweep_at(0));
  run(kernels_.start, sweep_at(1));
  run(kernels_.find_stuck, sweep_at(0));
  std::atomic<bool> has_found = true;
  const auto advance = [&](const Sweep& sweep, std::size_t begin, std::size_t end) {
    if (kernels_.advance(sweep, begin, end)) has_found.store(true, std::memory_order_relaxed);
  };
  for (int ply = 1; has_found.exchange(false); ++ply) {
    if (ply > UINT8_MAX) throw std::runtime_error(layout.table().name() + " has a win too long for the tables' format");
    between_plies();
    run(advance, sweep_at(ply));
  }
  add_to_tally(layout, sweep_at(1), tallies[winner]);
  add_to_tally(layout, sweep_at(0), tallies[other(winner)]);
}

// The loser's part counts as draws all positions that have a move and are not lost. `solve` takes off the wins.
void Solver::add_to_tally(const Layout& layout, const Sweep& sweep, Tally& tally) {
  const auto is_stored = [&](std::size_t slab) { return (*sweep.own.links)[slab].stored != SlabLinks::kNotStored; };
  team_.for_each_part(layout.slabs(), kSlabsInPart, [&](std::size_t begin, std::size_t end) {
    for (std::size_t slab = begin; slab < end; ++slab)
      counts_[slab] = is_stored(slab) ? kernels_.count(sweep, slab) : SlabCounts{};
  });
  for (std::size_t slab = 0; slab < layout.slabs(); ++slab) {
    const SlabCounts& counts = counts_[slab];
    if (counts.positions == 0) continue;
    TableSquares squares = layout.outer_squares(slab).value_or(TableSquares{});
    const std::uint64_t weight = layout.weight(squares);
    if (sweep.own.is_winner) {
      tally.counts.win += weight * counts.decided;
    } else {
      tally.counts.loss += weight * counts.decided;
      tally.counts.no_move += weight * counts.stuck;
      tally.counts.draw += weight * (counts.positions - counts.decided - counts.stuck);
    }
    const Latest latest = sweep.own.latest[slab];
    if (int{latest.ply} <= tally.counts.longest) continue;
    squares[0] = latest.cell;
    if (layout.has_row_piece()) squares[1] = latest.row;
    tally.counts.longest = latest.ply;
    tally.longest_position = squares;
  }
}

}  // namespace antibase::jungle
