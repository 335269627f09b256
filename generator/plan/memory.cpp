#include "generator/plan/memory.h"

#include <cmath>

#include "generator/plan/costs.h"
#include "generator/solver/solver.h"
#include "generator/storage/subtables.h"
#include "generator/storage/table_loader.h"
#include "probe/format/omissions.h"

namespace antibase::generator {
namespace {

// The memory of one side's records, as a number of planes for each slab. With pawns it is for the worst wave, and
// otherwise for the whole table.
double record_planes(const probe::TableId& table, probe::Metric metric) {
  const double for_dtz = has_quiet_exits(table) ? 4.2 : 1.1;
  const double for_dtw = has_quiet_exits(table) ? 18 : 10;
  return (metric == probe::Metric::kDtw ? for_dtw : for_dtz) * (table.material.men() < 5 ? 2 : 1);
}

// The number of slices in a strip's largest wave, and in its largest three consecutive waves, by the number of pawns. A
// pawn has six ranks, so these count the ways to throw the likeliest sums with that many dice.
constexpr std::array<double, 5> kSlicesOfWave{1, 1, 6, 27, 146};
constexpr std::array<double, 5> kSlicesOfThreeWaves{1, 3, 16, 79, 426};

// Each arena has two partly used chunks: one for planes, and one for records.
constexpr MemoryNeed kArena{2 * MemoryPool::kChunkBytes, 0};

std::size_t value_bytes(probe::Metric metric) { return (most_planes(metric) * sizeof(Slab*)) + 1; }

// The temporary sets from which a loader finds the wins that a file omits.
MemoryNeed memory_of_scratch(double slabs, const probe::TableId& table, probe::Metric metric, double least_planes = 2) {
  const double planes = metric == probe::Metric::kDtw && probe::omits_win_distances(table)
                            ? 4 + value_planes(table, metric)
                            : least_planes;
  return kArena + memory_of_planes(slabs, planes) + memory_of_lists(slabs, (4 * sizeof(Slab*)) + value_bytes(metric));
}

MemoryNeed memory_of_side_arrays(double slabs, probe::Metric metric) {
  return memory_of_lists(2 * slabs, value_bytes(metric) + sizeof(Slab*) + sizeof(Settled));
}

MemoryNeed memory_of_strip(const probe::Numbering& numbering, double slabs, probe::Metric metric) {
  const probe::TableId& table = numbering.table();
  const int pawns = slice_pawns(numbering);
  double live = std::min(slabs, std::pow(6, strip_pawns(numbering)) * slabs_sharing(numbering, strip_pawns(numbering)));
  double with_records = live;
  if (is_written_by_waves(numbering)) {
    live = std::min(live, kSlicesOfThreeWaves.at(pawns) * slabs_sharing(numbering, pawns));
    with_records = std::min(live, kSlicesOfWave.at(pawns) * slabs_sharing(numbering, pawns));
  }
  // For dtw the distances are put in planes only where a pawn's step may read them.
  const bool is_in_records = metric == probe::Metric::kDtw && table.material.pawns() == 0;
  // Where a pawn is an inner man, each of his ranks has records of its own.
  const double stages = std::pow(2, table.material.pawns() - pawns);
  const std::size_t spare_bytes = keeps_open_sets(table, metric) ? 4 * sizeof(Slab*) : 0;
  const int waves = is_written_by_waves(numbering) ? 3 : 1 + (5 * pawns);
  return memory_of_planes(2 * live, 1 + (is_in_records ? kDistancePlane : value_planes(table, metric))) +
         memory_of_planes(2 * with_records, stages * record_planes(table, metric)) + (kArena * 2 * waves) +
         memory_of_lists(2 * with_records,
                         sizeof(SlabAgenda) + sizeof(SlabStage) + (2 * sizeof(FrontierLosses)) + spare_bytes);
}

int strip_count(const probe::Numbering& numbering) {
  double strips = 1;
  for (int axis = 0, alike = 0; axis < strip_pawns(numbering); ++axis) {
    alike = numbering.is_like_previous(axis) ? alike + 1 : 1;
    strips *= (7.0 + alike) / alike;
  }
  return static_cast<int>(std::ceil(strips / count(numbering.table().symmetries())));
}

}  // namespace

// How many planes a slab has, and how large its records are, depends on the values. So these figures are the most that
// was measured for any table of up to five men, plus a margin. Small tables are cheap, so their margin is wider.

double value_planes(const probe::TableId& table, probe::Metric metric) {
  if (metric == probe::Metric::kDtw) return kDistancePlane + (table.material.men() < 5 ? 10 : 9);
  if (table.material.men() < 5) return kDistancePlane + 1;
  if (table.material.men() < 6 || table.material.pawns() > 0) return kDistancePlane + 0.5;
  // The published counts of six men have no cursed result, except among slow men.
  const bool has_no_cursed = !table.rules->royal_king && table.board == Board{} && slow_men(table.material) < 3;
  return kDistancePlane + (has_no_cursed ? 0.125 : 1);
}

MemoryNeed memory_of_index(IndexSize size) {
  return MemoryNeed{0, sizeof(SlabIndex)} + memory_of_lists(size.keys, sizeof(SlabLink)) +
         memory_of_lists(size.slabs, sizeof(probe::AxisSquares) + sizeof(std::uint16_t));
}

MemoryNeed memory_of_values(IndexSize size, const probe::TableId& table, probe::Metric metric) {
  // A table whose material has ended the game is solved and not loaded, so it keeps three planes for each side.
  return kArena + memory_of_index(size) + memory_of_lists(size.slabs, value_bytes(metric)) +
         memory_of_planes(size.slabs, table.finished() ? 6 : value_planes(table, metric));
}

MemoryNeed memory_of_block_lists(const probe::Numbering& numbering) {
  constexpr std::size_t kBlockBytes = 48;
  return memory_of_lists(static_cast<double>(probe::BlockGrid::by_slices(numbering).blocks()), kBlockBytes);
}

SolveMemory MemoryModel::to_solve(const probe::TableId& table, probe::Metric metric, int spawn_limit) {
  const probe::Numbering numbering(table);
  const IndexSize size = index_size(numbering, table.symmetries());
  MemoryNeed kept = memory_of_index(size);
  MemoryNeed peak = kept;
  for (const Color color : kColors) {
    if (!folds_promotions(table) || table.material.count({color, kPawn}) == 0) continue;
    const Loading best = promotions(table, color, metric);
    kept = kept + best.kept;
    peak = greater_of(peak, kept + best.transient);
  }
  const Loading below = subtables(numbering, subtables_of(table, spawn_limit), metric);
  kept = kept + below.kept;

  const std::uint64_t file_bytes =
      estimated_file_bytes({table, metric}) +
      (metric == probe::Metric::kDtz ? estimated_file_bytes({table, probe::Metric::kWdl}) : 0);
  constexpr std::uint64_t kMostOverEstimate = 8;
  // Each file has a buffer, and each slice a place in the strips.
  const MemoryNeed writing = memory_of_block_lists(numbering) +
                             MemoryNeed{0, std::min<std::uint64_t>(16 * file_bytes, 1 << 20)} +
                             memory_of_lists(size.slabs / slabs_sharing(numbering, slice_pawns(numbering)), 64);
  return {.loading = greater_of(peak, kept + below.transient),
          .table = kept + memory_of_side_arrays(size.slabs, metric) + writing,
          .strip = memory_of_strip(numbering, size.slabs, metric),
          .strips = strip_count(numbering),
          .waiting_bytes = kMostOverEstimate * file_bytes,
          .keepable_bytes = below.kept.total()};
}

MemoryModel::Loading MemoryModel::after_power_ups(const probe::TableId& table, probe::Metric metric, int spawn_limit) {
  return subtables(probe::Numbering(table), subtables_after_power_ups(table, spawn_limit), metric);
}

MemoryModel::Loading MemoryModel::subtables(const probe::Numbering& numbering, const probe::SplitTargets& targets,
                                            probe::Metric metric) {
  MemoryNeed kept;
  MemoryNeed peak;
  for (const probe::Landing& landing : targets.landings) {
    const Loading after = part(numbering_after(landing), SymmetrySet{1 << kIdentity}, metric);
    kept = kept + after.kept;
    peak = greater_of(peak, kept + after.transient);
  }
  const Loading others = subtables(numbering, std::span(targets.others), metric);
  kept = kept + others.kept;
  return {kept, greater_of(peak, kept + others.transient) - kept};
}

MemoryNeed MemoryModel::loaded(const probe::TableId& table, probe::Metric metric) {
  const auto [known, is_new] = loaded_.try_emplace({table, metric});
  if (is_new) known->second = memory_of_values(index_size(probe::Numbering(table), table.symmetries()), table, metric);
  return known->second;
}

MemoryNeed MemoryModel::transient_for(const probe::TableId& table, probe::Metric metric) {
  const auto [known, is_new] = transient_.try_emplace({table, metric});
  if (!is_new) return known->second;
  const probe::Numbering numbering(table);
  const double slabs = index_size(numbering, table.symmetries()).slabs;
  if (table.finished())
    return known->second = memory_of_strip(numbering, slabs, metric) + memory_of_side_arrays(slabs, metric);
  const Loading below = subtables_of_captures(numbering, metric);
  // For dtz, each thread keeps the positions with a capture for one block at a time.
  const MemoryNeed blocks = memory_of_planes(probe::kBlockSlabs, threads_);
  return known->second =
             below.kept + memory_of_block_lists(numbering) +
             greater_of(below.transient,
                        memory_of_scratch(slabs, table, metric, metric == probe::Metric::kDtz ? 1 : 2) + blocks);
}

MemoryModel::Loading MemoryModel::subtables(const probe::Numbering& numbering,
                                            std::span<const probe::TableSide> targets, probe::Metric metric) {
  Loading loading;
  MemoryNeed side_by_side;
  MemoryNeed greatest;
  for (const probe::TableSide& target : targets) {
    loading.kept = loading.kept + loaded(target.table, metric);
    const MemoryNeed transient = transient_for(target.table, metric);
    loading.transient = greater_of(loading.transient, transient);
    if (target.table.material.men() >= numbering.men()) continue;
    side_by_side = side_by_side + transient;
    greatest = greater_of(greatest, transient);
  }
  loading.transient = greater_of(loading.transient, lesser_of(side_by_side, greatest * threads_));

  for (const Color mover : kColors) {
    for (const probe::TableId& rest : folded_captures(numbering.table(), mover)) {
      const Loading best = promotions(rest, mover, metric);
      loading = {loading.kept + best.kept, greater_of(loading.transient, best.transient)};
    }
  }

  // Allow for copies of the subtables in other orders of their men. The capture of an outer man seldom needs more than
  // one. The capture of an inner man may need one for each man who can take him.
  const probe::TableId& table = numbering.table();
  for (int axis = 0; axis < numbering.men() && numbering.men() >= kLeastMenToReorder && !table.finished(); ++axis) {
    const Piece victim = numbering.piece(axis);
    const Material rest = table.material.without(victim);
    if ((table.rules->royal_king && victim.kind == kKing) ||
        probe::result_by_material(*table.rules, rest, victim.color))
      continue;
    const int orders = axis < numbering.outer_men() ? 1 : table.material.men(opponent(victim.color));
    loading.kept = loading.kept + (loaded(probe::table_of(*table.rules, table.board, rest), metric) * orders);
  }
  return loading;
}

MemoryModel::Loading MemoryModel::subtables_of_captures(const probe::Numbering& numbering, probe::Metric metric) {
  std::vector<probe::TableSide> targets = whole_captures(numbering.table(), kWhite);
  std::ranges::copy(whole_captures(numbering.table(), kBlack), std::back_inserter(targets));
  return subtables(numbering, targets, metric);
}

MemoryModel::Loading MemoryModel::part(const probe::Numbering& view, SymmetrySet symmetries, probe::Metric metric) {
  const IndexSize size = index_size(view, symmetries);
  const probe::TableId table = probe::table_of(*view.table().rules, view.table().board, view.table().material);
  const probe::Numbering numbering(table);
  const IndexSize whole = index_size(numbering, table.symmetries());
  // What the files hold is kept for the images of the first man's squares.
  Bitboard squares = 0;
  for (const Symmetry symmetry : Symmetries(table.symmetries())) squares |= image_of_set(view.domain(0), symmetry);
  const double share = std::min(1.0, count(squares) * view.table().material.count(view.piece(0)) /
                                         std::max<double>(count(table.board.floor()), 1));
  const MemoryNeed stored =
      kArena + memory_of_planes(whole.slabs * share, value_planes(table, metric) + 0.5) +
      memory_of_lists(whole.slabs,
                      value_bytes(metric) + (metric == probe::Metric::kDtw ? value_bytes(probe::Metric::kDtz) : 0));
  const Loading below = subtables_of_captures(view, metric);
  const MemoryNeed gathering =
      stored + memory_of_scratch(size.slabs, table, metric) + memory_of_lists(size.slabs, value_bytes(metric));
  return {memory_of_values(size, table, metric), memory_of_index(size) + memory_of_index(whole) +
                                                     memory_of_block_lists(numbering) + below.kept +
                                                     greater_of(below.transient, gathering)};
}

MemoryModel::Loading MemoryModel::promotions(const probe::TableId& parent, Color promoter, probe::Metric metric) {
  if (const auto known = promotions_.find({{parent, metric}, promoter}); known != promotions_.end())
    return known->second;
  Loading loading;
  for (const Kind kind : parent.rules->promotions()) {
    const probe::Numbering view = numbering_after_promotion(parent, {promoter, kind});
    const IndexSize size = index_size(view, parent.symmetries());
    const std::vector<probe::Numbering> parts = parts_of(view);
    const MemoryNeed transient = part(parts.front(), parent.symmetries(), metric).transient;
    loading = {greater_of(loading.kept, memory_of_values(size, view.table(), metric)),
               greater_of(loading.transient, transient + (parts.size() > 1 ? memory_of_index(size) : MemoryNeed{}))};
  }
  return promotions_[{{parent, metric}, promoter}] = loading;
}

}  // namespace antibase::generator
