#include "generator/plan/stream_memory.h"

#include <algorithm>

#include "generator/plan/stream_costs.h"
#include "generator/solver/solver.h"
#include "generator/storage/table_writer.h"
#include "generator/stream/orders.h"
#include "generator/stream/slice_loader.h"
#include "generator/stream/slices.h"
#include "probe/format/omissions.h"

namespace antibase::generator {
namespace {

// One thread's working slabs, and the open positions that it has yet to deliver to their pages.
constexpr MemoryNeed kStreamer{0, (std::size_t{1} << 20) + (2 * kMostWaitingBytes)};

// Two sets of each side may be read at once.
constexpr int kMostPinnedPages = 4 * PageReader::kMostFullPages;

IndexSize size_of(const probe::Numbering& numbering) { return index_size(numbering, numbering.symmetries()); }

// The most that a page of any set can take.
std::uint64_t page_bytes_of(PageGrid grid, probe::Metric metric) {
  return most_page_bytes(grid.cubes_in_page()) * (metric == probe::Metric::kDtw ? 4 : 1);
}

PageGrid grid_of(double cubes) { return PageGrid(static_cast<CubeId>(cubes) + 1); }

// The memory of an index of `cubes` cubes, and of the directories of `sets` packed sets over it.
MemoryNeed memory_of_packed_sets(const probe::Numbering& order, double cubes, int sets) {
  constexpr std::size_t kBytesOfAPage = 512;
  return memory_of_index({size_of(numbering_of_cubes(order)).keys, cubes}) +
         memory_of_lists(cubes * sets, sizeof(PackedCube)) +
         memory_of_lists(grid_of(cubes).pages() * sets, kBytesOfAPage);
}

// The memory of the largest range that groups_of returns, with `planes` planes for each slab. An arena takes up to a
// sixteenth more than it needs.
MemoryNeed memory_of_group(const probe::Numbering& order, int men, double all_cubes, double planes) {
  const double run = men == 0 ? all_cubes : slabs_sharing(numbering_of_cubes(order), men);
  const double cubes = std::max(run, std::min<double>(all_cubes / 4, kMostCubesOfGroup));
  return memory_of_planes(cubes * kSquares, planes * 17 / 16) +
         memory_of_lists(cubes, std::max(sizeof(CubeReplies), sizeof(GroupCube)));
}

// A group stores no plane of wins, but wastes the end of each chunk.
double planes_of_distances(const probe::TableId& table) { return value_planes(table, probe::Metric::kDtw) - 1; }

MemoryNeed memory_of_replies(const probe::FileId& solved, const probe::Numbering& order, Color mover, double cubes,
                             int threads) {
  const probe::TableId& table = solved.table;
  if (solved.metric == probe::Metric::kDtw)
    return memory_of_group(order, men_of_distance_group(order), cubes, planes_of_distances(table));
  const bool is_in_place = streams_in_place(solved);
  const int men = is_in_place ? table.material.pawns() : men_of_group(order, mover);
  const bool is_own = !is_in_place && has_small_groups(order, mover);
  const double run = men == 0 ? cubes : slabs_sharing(numbering_of_cubes(order), men);

  // With a royal king, most slabs may have a mate, and so need the third plane.
  const double planes = table.rules->royal_king || run <= 8192 ? 3 : 2.47;
  return is_own ? memory_of_group(order, men, 0, planes) * threads : memory_of_group(order, men, cubes, planes);
}

}  // namespace

const SliceCounts& StreamMemoryModel::slice_counts(const probe::TableId& table) {
  const probe::Numbering files(table);
  const Material men = table.material;
  const auto [known, is_new] = slice_counts_.try_emplace(
      {table.board, men.count({kWhite, kPawn}), men.count({kBlack, kPawn}), slabs_sharing(files, men.pawns())});
  SliceCounts& counts = known->second;
  if (!is_new) return counts;
  std::map<std::size_t, double> promoters;
  for (const StreamWave& wave : stream_waves(table, least_cubes_of_strip_)) {
    counts.of_wave = std::max(counts.of_wave, static_cast<double>(wave.slices.placements.size()));
    counts.has_one_strip = wave.strip == 0;
    for (const probe::AxisSquares& squares : wave.slices.placements)
      promoters[wave.strip] += has_promoter(files, squares, kWhite) || has_promoter(files, squares, kBlack) ? 1 : 0;
    counts.of_promoters = std::max(counts.of_promoters, promoters[wave.strip]);
  }
  return counts;
}

// The margin of 3% is for the slices that are their own mirror images, which symmetry does not halve here.
double StreamMemoryModel::Part::all() const {
  return (slabs_sharing(order, 0) / slabs_sharing(order, fixed_men) / count(order.symmetries()) * 1.03) + 1;
}

StreamMemoryModel::Part StreamMemoryModel::Part::with_steps(Color mover, int ranks) const {
  const int times = order.table().material.count({mover, kPawn}) > 0 ? ranks + 1 : 1;
  return {order, fixed_men, std::min(slices * times, all()), has_all_files, waves * times};
}

StreamMemoryModel::Part StreamMemoryModel::part_below(const Part& part, const SubtableLayout& layout,
                                                      const CaptureAxesSet& captures, Color taker) {
  double factor = 0;
  bool takes_pawn = false;
  for (const auto& [pawn, victim] : captures) {
    factor += pawn >= 0 && victim < 0 && !part.has_all_files ? 2 : 1;
    takes_pawn |= victim >= 0 && part.order.piece(victim).kind == kPawn;
  }
  const probe::TableId& table = layout.side.table;
  const Bitboard pawn_squares = table.board.squares_for({taker, kPawn});
  const bool is_on_pawns = takes_pawn && (part.order.piece(0).kind == kPawn || part.order.piece(0).color == taker);
  const Bitboard first_squares =
      is_on_pawns ? pawn_squares : table.board.promotion_squares(taker) & table.board.floor();
  Part below{{table, layout.pieces(), part.order.symmetries(), layout.first ? first_squares : kAllSquares},
             layout.fixed_men(),
             part.slices * factor,
             part.has_all_files,
             takes_pawn || table.material.pawns() == 0 ? 0 : part.waves};

  // The fraction of a pawn's squares that are on one rank, with a margin. No wave has a greater fraction of a table.
  const double of_a_rank = 1.5 * count(pawn_squares & probe::squares_before_promotion(table.board, taker)) /
                           std::max(count(pawn_squares), 1);
  const Material men = part.order.table().material;
  if (men.pawns() > 1 && table.material.count({taker, kPawn}) < men.count({taker, kPawn}))
    below.slices *= std::min(of_a_rank, 1.0);
  below.slices = std::min(below.slices, below.all() * (below.waves > 0 ? std::min(below.waves * of_a_rank, 1.0) : 1));
  return below;
}

void StreamMemoryModel::Loading::add(const Loading& next) {
  peak = greater_of(peak, kept + next.peak);
  kept = kept + next.kept;
  whole = whole + next.whole;
}

// This mirrors Subtables::in_orders.
StreamMemoryModel::Loading StreamMemoryModel::whole_table(const probe::TableSide& side,
                                                          std::span<const InnerMen> orders, probe::Metric metric) {
  const MemoryNeed stored = whole_tables_.loaded(side.table, metric);
  Loading loading{.kept = {}, .peak = stored + whole_tables_.transient_for(side.table, metric)};
  const probe::Numbering files(side.table);
  const bool keeps_stored = std::ranges::count(orders, inner_men_of(files)) > 0;
  if (keeps_stored) loading.kept = stored;
  for (const InnerMen& wanted : orders) {
    if (wanted == inner_men_of(files)) continue;
    const bool is_last = wanted == orders.back();
    const MemoryNeed held = loading.kept + (keeps_stored || is_last ? MemoryNeed{} : stored);
    MemoryNeed source = !keeps_stored && is_last ? stored : MemoryNeed{};
    for (const probe::Numbering& next : orders_between(side.table, inner_men_of(files), wanted)) {
      const MemoryNeed values = memory_of_values(size_of(next), side.table, metric);
      loading.peak = greater_of(loading.peak, held + std::exchange(source, values) + values);
    }
    loading.kept = loading.kept + source;
  }
  loading.peak = greater_of(loading.peak, loading.kept);
  loading.whole = loading.kept;
  return loading;
}

StreamMemoryModel::Loading StreamMemoryModel::routes(const Part& part, Color taker, probe::Metric metric,
                                                     bool after_offer) {
  const std::uint64_t fixed_axes = limiting_axes(part.order, part.fixed_men, taker, metric, after_offer);
  std::map<SubtableLayout, CaptureAxesSet> captures;
  for (const Capture& capture : captures_of(part.order, fixed_axes, taker)) {
    captures[capture.layout].insert({.pawn = part.order.piece(capture.taker).kind == kPawn ? capture.taker : -1,
                                     .victim = has_bit(fixed_axes, capture.victim) ? capture.victim : -1});
  }

  Loading loading;
  Loading small;
  MemoryNeed side_by_side;
  MemoryNeed greatest;
  const auto add = [&](const SubtableLayout& layout, const Loading& next) {
    if (!layout.is_small()) {
      loading.add(next);
      return;
    }
    small.add(next);
    side_by_side = side_by_side + next.peak - next.kept;
    greatest = greater_of(greatest, next.peak - next.kept);
  };
  std::map<probe::TableSide, std::vector<InnerMen>> whole_orders;
  for (const auto& [layout, fixed] : captures) {
    if (layout.is_whole) {
      whole_orders[layout.side].push_back(layout.inner_men);
      continue;
    }
    add(layout, subtable(part_below(part, layout, fixed, taker), layout, metric));
  }
  for (const auto& [side, orders] : whole_orders) add({side}, whole_table(side, orders, metric));
  small.peak = small.kept + lesser_of(side_by_side, greatest * whole_tables_.threads());
  loading.add(small);
  return loading;
}

StreamMemoryModel::Loading StreamMemoryModel::subtable(const Part& part, const SubtableLayout& layout,
                                                       probe::Metric metric) {
  const MemoryNeed values = memory_of_values({size_of(part.order).keys, part.slabs()}, layout.side.table, metric);
  const auto [known, is_new] = transient_.try_emplace({layout.side, layout.first, metric, part.slices});
  if (is_new) known->second = load(part, layout.side.turn, metric, /*measures_wins=*/true).peak;
  return {values, values + known->second};
}

StreamMemoryModel::Loading StreamMemoryModel::load(const Part& part, Color turn, probe::Metric metric,
                                                   bool measures_wins) {
  const probe::TableId& table = part.order.table();

  // A LineEntry takes twice the bytes of a row, and each thread sorts the lines of one page at a time.
  const std::uint64_t sorting_bytes = 2 * page_bytes_of(grid_of(part.cubes()), metric) * whole_tables_.threads();
  const MemoryNeed own = memory_of_packed_sets(part.order, part.cubes(), 4) + MemoryNeed{0, sorting_bytes};
  MemoryNeed peak =
      memory_of_block_lists(probe::Numbering(probe::table_of(*table.rules, table.board, table.material))) * 0.5;

  const Loading replies =
      routes(part.with_steps(turn, 1), opponent(turn), metric_for_offers(table, metric), /*after_offer=*/true);
  peak = greater_of(
      peak, greater_of(replies.peak, replies.kept + memory_of_group(part.order, part.fixed_men, part.cubes(), 1)));

  if (metric == probe::Metric::kDtw && measures_wins && probe::omits_win_distances(table)) {
    const Loading other = load(part.with_steps(turn, 2), opponent(turn), metric, /*measures_wins=*/false);
    const MemoryNeed group = memory_of_group(part.order, part.fixed_men, part.cubes(), planes_of_distances(table));
    peak = greater_of(peak, greater_of(other.peak, other.kept + group));
  }
  const Loading captures = routes(part, turn, metric);
  return {own + captures.kept, own + greater_of(peak, captures.peak)};
}

MemoryNeed StreamMemoryModel::to_promote(const probe::Numbering& order, const SliceCounts& counts,
                                         probe::Metric metric) {
  const probe::TableId& table = order.table();
  const auto at_once = static_cast<double>(promoted_slices_at_once(order, least_cubes_of_strip_));
  MemoryNeed peak;
  for (const Color mover : kColors) {
    if (table.material.count({mover, kPawn}) == 0) continue;
    // Like men make a table smaller, so the largest tables are those of the kinds with the fewest like men. Of those
    // kinds, the first and the last differ most in their orders, so only they are tried.
    const std::span<const Kind> kinds = table.rules->promotions();
    const auto like_men = [&](Kind kind) { return table.material.count({mover, kind}); };
    for (const Kind kind : std::set{*std::ranges::min_element(kinds, {}, like_men),
                                    *std::ranges::min_element(kinds.rbegin(), kinds.rend(), {}, like_men)}) {
      Part part{order_after_promotion(order, {mover, kind}), table.material.pawns(), 0, counts.has_one_strip, 0};

      // Two like pawns may both be about to promote.
      const double slices = std::min(1.2 * counts.of_promoters, part.all());
      part.slices = std::min(slices, at_once);
      part.has_all_files &= slices <= at_once;
      peak = greater_of(peak, load(part, opponent(mover), metric, /*measures_wins=*/true).peak);
    }
  }
  return peak;
}

SolveMemory StreamMemoryModel::to_solve(const probe::FileId& solved, int spawn_limit) {
  const auto& [table, metric] = solved;
  const int threads = whole_tables_.threads();
  const int pawns = table.material.pawns();
  const SliceCounts& counts = slice_counts(table);
  const auto wave_in = [&](const probe::Numbering& order) {
    return Part{order, pawns, counts.of_wave, counts.has_one_strip, 1};
  };
  const auto cubes_in = [&](const probe::Numbering& order) {
    return pawns > 0 ? wave_in(order).cubes() : size_of(numbering_of_cubes(order)).slabs;
  };

  // Each side has nine sets, and two lists that are together about as large.
  constexpr int kSetsOfAWave = (2 * (9 + 1)) + 1;
  const probe::Numbering plies = order_for_plies(table);
  const double cubes = cubes_in(plies);
  const MemoryNeed writer = memory_of_block_lists(probe::Numbering(table));
  MemoryNeed state = memory_of_packed_sets(plies, cubes, kSetsOfAWave);
  if (pawns > 0)
    state =
        (state * 3) + memory_of_packed_sets(plies, cubes * counts.of_promoters / counts.of_wave, kSetsOfAWave) + writer;
  const PageGrid grid = grid_of(cubes);
  const std::uint64_t page_bytes = page_bytes_of(grid, metric);

  // With pawns, subtables that are loaded whole are held to the end. If a pawn's step leads to a side's positions, its
  // other subtables are held for two more waves.
  MemoryNeed held;
  MemoryNeed streaming;
  MemoryNeed whole;
  std::uint64_t keepable_bytes = 0;
  for (const Color mover : kColors) {
    const probe::Numbering order = order_for_stream(solved, mover);
    const Loading below = routes(wave_in(order), opponent(mover), metric);
    const MemoryNeed working =
        below.kept + memory_of_replies(solved, order, mover, cubes_in(order), threads) +
        (streams_in_place(solved) ? MemoryNeed{} : memory_of_packed_sets(order, cubes_in(order), 0));
    const bool is_stepped_into = table.material.count({mover, kPawn}) > 0;
    const MemoryNeed held_whole = pawns > 0 ? below.whole : MemoryNeed{};
    const MemoryNeed lasting = is_stepped_into ? below.kept : held_whole;
    held = held + lasting + (is_stepped_into ? below.kept - below.whole : MemoryNeed{});
    streaming = greater_of(streaming, greater_of(below.peak, working) - lasting);
    whole = whole + below.whole;
    keepable_bytes += below.whole.total();
  }
  streaming = streaming + held;
  if (pawns > 0) {
    const MemoryNeed promoting = to_promote(plies, counts, metric);
    streaming = greater_of(streaming, promoting + (counts.has_one_strip ? MemoryNeed{} : whole));
    keepable_bytes += promoting.total();
  }
  if (table.board.all_power_ups() != 0) {
    const MemoryModel::Loading after = whole_tables_.after_power_ups(table, metric, spawn_limit);
    const MemoryNeed kept = after.kept + memory_of_index({size_of(plies).keys, 0});
    streaming = greater_of(streaming + (pawns > 0 ? kept : MemoryNeed{}), held + kept + after.transient);
    if (pawns > 0) held = held + kept;
  }
  streaming = streaming + ((kStreamer + MemoryNeed{0, page_bytes}) * threads);

  const std::uint64_t pinned_bytes =
      std::min<std::uint64_t>(std::uint64_t{kMostPinnedPages} * threads, std::uint64_t{8} * grid.pages()) * page_bytes;
  const MemoryNeed afterwards =
      held + MemoryNeed{pinned_bytes, (2 * page_bytes * threads) + SolutionWriter::kMostBacklogBytes} +
      (pawns > 0 ? MemoryNeed{} : writer);

  // Each page has partly used chunks for its arrivals. In a merge, a thread holds the old page, the arrivals and the
  // new page. Other passes pin pages of several sets.
  const bool reads_sets = has_quiet_exits(table) || metric == probe::Metric::kDtw;
  const std::uint64_t least_bytes =
      (2 * Pin::kChunkBytes * grid.pages()) + (reads_sets ? pinned_bytes : 3 * page_bytes * threads);
  const MemoryNeed need = state + greater_of(streaming + MemoryNeed{least_bytes, 0}, afterwards);
  return {.loading = need,
          .table = need,
          .strip = {},
          .keepable_bytes = keepable_bytes,
          .open_bytes = estimated_open_bytes(solved, pawns > 0 ? wave_in(plies).slabs() : size_of(plies).slabs),
          .pages = {need.slab_bytes - streaming.slab_bytes, need.slab_bytes - held.slab_bytes}};
}

}  // namespace antibase::generator
