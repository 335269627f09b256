#include "generator/syzygy/export_costs.h"

#include "generator/syzygy/checksum.h"
#include "generator/syzygy/layout_choice.h"
#include "generator/syzygy/training.h"

namespace antibase::generator {
namespace {

// Few tables have more different values. Those that do have smaller buckets, and more of them.
constexpr int kUsualAlphabet = 256;
// SortedSymbols has a set of symbols for each value and each offset in a symbol.
constexpr std::uint64_t kParserBytes =
    std::uint64_t{kUsualAlphabet + 1} * syzygy::kMostSymbolLength * (syzygy::kMostSymbols + 1) / 8;

struct Indexes {
  explicit Indexes(Material material)
      : index(syzygy::layouts_of(material).front()), grid(index, syzygy::parts_of(material), kUsualAlphabet) {}

  syzygy::Index index;
  syzygy::BucketGrid grid;
};

void add_export_memory(SolveMemory& memory, const probe::TableId& table, bool streams, int threads) {
  // The slab solver's records of the wins take about as much as all else that it holds for a slab.
  if (!streams) memory.strip = memory.strip * 2;
  const Indexes indexes(table.material);
  const std::uint64_t size = indexes.index.size(0);
  const probe::Numbering numbering(table);
  // Each bucket has a list of points or of tokens for each side, and each thread pins a MiB of two lists.
  const MemoryNeed converting{(2 * Pin::kChunkBytes * indexes.grid.buckets()) +
                                  (std::uint64_t{2 << 20} * std::min<std::uint64_t>(threads, indexes.grid.buckets())),
                              memory_of_block_lists(numbering).total() +
                                  (2 * syzygy::LineSample::most_bytes(numbering.men())) +
                                  std::max(syzygy::training_bytes(size) + std::min(4 * size, kParserBytes),
                                           std::min<std::uint64_t>(size, syzygy::kChecksumChunkBytes))};
  memory.loading = greater_of(memory.loading, converting);
  // That is a point at every second index.
  memory.export_bytes = 2 * size * syzygy::parts_of(table.material);
}

// A larger table has few points, since readers find its offers themselves.
double seconds_to_convert(const probe::TableId& table) {
  return estimated_slabs(table) * probe::kSlabPositions * (lists_offered(table) ? 30e-9 : 1e-9);
}

std::uint64_t export_thread_bytes(const probe::TableId& table) {
  return syzygy::StreamValues::thread_bytes(Indexes(table.material).grid) + (std::uint64_t{1} << 20);
}

}  // namespace

const ExportCosts kExportCosts{
    .add_memory = add_export_memory, .thread_bytes = export_thread_bytes, .seconds = seconds_to_convert};

}  // namespace antibase::generator
