#include "generator/plan/stream_memory.h"

#include "generator/storage/subtables.h"
#include "generator/storage/table_writer.h"
#include "generator/stream/orders.h"
#include "generator/stream/stream_kernels.h"

namespace antibase {
namespace {

// The slabs that a thread works in, and the positions that it has yet to hand to their pages.
constexpr MemoryNeed kStreamer{0, (std::size_t{1} << 20) + (2 * kMostWaitingBytes)};

// Two sets of each side may be read at once.
constexpr int kMostPinnedPages = 4 * PageReader::kMostFullPages;

IndexSize size_of(const Numbering& numbering) { return index_size(numbering, numbering.table().symmetries()); }

struct Below {
  MemoryNeed kept;
  MemoryNeed peak;
};

// It follows Subtables::in_orders.
Below tables_below(const Numbering& order, Color taker, MemoryModel& model) {
  Below below;
  for (const auto& [side, orders] : orders_wanted(captures_of(order, taker))) {
    const auto values_in = [&table = side.table](const Numbering& numbering) {
      return values_of(size_of(numbering), table, Metric::kDtz);
    };
    const Numbering files(side.table);
    const MemoryNeed stored = values_in(files);
    below.peak = greater_of(below.peak, below.kept + stored + model.passing_for(side.table, Metric::kDtz));
    const bool keeps_stored = std::ranges::count(orders, inner_men_of(files)) > 0;
    if (keeps_stored) below.kept = below.kept + stored;
    for (const InnerMen& wanted : orders) {
      if (wanted == inner_men_of(files)) continue;
      const bool is_last = wanted == orders.back();
      const MemoryNeed held = below.kept + (keeps_stored || is_last ? MemoryNeed{} : stored);
      MemoryNeed source = !keeps_stored && is_last ? stored : MemoryNeed{};
      for (const Numbering& next : orders_between(side.table, inner_men_of(files), wanted)) {
        below.peak = greater_of(below.peak, held + source + values_in(next));
        source = values_in(next);
      }
      below.kept = below.kept + source;
    }
  }
  return below;
}

MemoryNeed replies_of(const Numbering& order, Color mover, int threads) {
  const Numbering cubes = numbering_of_cubes(order);
  double live = size_of(cubes).slabs;
  if (!streams_in_place(order.table()))
    live = slabs_sharing(cubes, men_of_group(order, mover)) * (has_small_groups(order, mover) ? threads : 1);
  // Where a king is royal, most slabs may have a mate.
  const double planes = order.table().rules->royal_king || live <= 8192 ? 3 : 2.5;
  // An arena takes up to a sixteenth more than it needs.
  return planes_of(live * kSquares, planes + 0.125) + lists_of(live, sizeof(CubeReplies));
}

}  // namespace

SolveMemory memory_to_stream(const TableId& table, MemoryModel& model) {
  const int threads = model.threads();
  const IndexSize cubes = size_of(numbering_of_cubes(order_for_plies(table)));
  const PageGrid grid(static_cast<CubeId>(cubes.slabs) + 1);
  constexpr std::size_t kSetsOfASide = 6;
  constexpr std::size_t kListBytesOfAPage = 4096;
  const MemoryNeed state =
      index_of(cubes) +
      lists_of(2 * cubes.slabs, (kSetsOfASide * sizeof(PackedCube)) + sizeof(LiveSlabs) + sizeof(WakeFlags)) +
      lists_of(2.0 * grid.pages(), kListBytesOfAPage);
  const std::uint64_t page_bytes = most_page_bytes(grid.cubes_in_page());

  MemoryNeed streaming;
  std::uint64_t keepable_bytes = 0;
  for (const Color mover : kColors) {
    const Numbering order = order_for_stream(table, mover);
    const Below below = tables_below(order, opponent(mover), model);
    const MemoryNeed working =
        below.kept + replies_of(order, mover, threads) + ((kStreamer + MemoryNeed{0, page_bytes}) * threads);
    streaming = greater_of(streaming, index_of(size_of(numbering_of_cubes(order))) + greater_of(below.peak, working));
    keepable_bytes += below.kept.total();
  }

  const std::uint64_t pinned_bytes =
      std::min<std::uint64_t>(std::uint64_t{kMostPinnedPages} * threads, std::uint64_t{8} * grid.pages()) * page_bytes;
  const MemoryNeed afterwards =
      MemoryNeed{pinned_bytes, (2 * page_bytes * threads) + SolutionWriter::kMostBacklogBytes} +
      block_lists_of(Numbering(table));
  // Each page has begun a piece for its arrivals, and a thread merges an old page and those into a new one.
  const std::uint64_t least_bytes = (2 * Pin::kPieceBytes * grid.pages()) + (3 * page_bytes * threads);
  const MemoryNeed need = state + greater_of(streaming + MemoryNeed{least_bytes, 0}, afterwards);
  return {.loading = need,
          .table = need,
          .strip = {},
          .keepable_bytes = keepable_bytes,
          .pages = {need.slab_bytes - streaming.slab_bytes, need.slab_bytes}};
}

}  // namespace antibase
