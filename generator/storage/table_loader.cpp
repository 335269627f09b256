#include "generator/storage/table_loader.h"

#include "system/parallel.h"

namespace antibase {
namespace {

std::vector<Slab*> new_slabs(SlabId slabs, Arena& arena) {
  std::vector<Slab*> sets(slabs);
  for (Slab*& set : sets) set = arena.new_slab();
  return sets;
}

// Runs the steps of loading for one side to move, each on all threads.
class SideSteps {
 public:
  SideSteps(const ExitContext& context, std::array<LoadedSide, 2>& sides, Color turn, const Resources& resources)
      : context_(context), sides_(sides), turn_(turn), workers_(resources.make_workers(context)) {}

  Arena& arena() { return workers_[0].arena; }
  std::vector<Arena> take_arenas() { return arenas_of(workers_); }

  void run(void (*step)(const LoadWork&)) {
    constexpr SlabId kPartSlabs = 64;
    const SlabId slabs = context_.index->size();
    parallel_for((slabs + kPartSlabs - 1) / kPartSlabs, threads(), [&](std::size_t part, int thread) {
      const auto first = static_cast<SlabId>(part * kPartSlabs);
      step({context_, workers_[thread], sides_, turn_, {first, std::min(first + kPartSlabs, slabs)}});
    });
  }

  void run(void (*step)(const LoadWork&, const StoredBlock&), const OpenTableFile& opened,
           ScratchPool<BlockReader>& readers) {
    const TableFile& table = opened.table;
    const BlockGrid& grid = table.grid();
    parallel_for(grid.side_blocks(), threads(), [&](std::size_t number, int thread) {
      const std::uint64_t block = (turn_ * grid.side_blocks()) + number;
      const auto reader = readers.borrow();
      StoredBlock stored{grid.slabs_of(block), table.header().format, table.omits_wins()};
      if (table.has_planes()) {
        stored.planes = table.read_planes(block, opened.file, *reader);
      } else {
        stored.distances = table.read_distances(block, opened.file, *reader);
      }
      step({context_, workers_[thread], sides_, turn_, context_.index->slabs_of(stored.span)}, stored);
    });
  }

 private:
  int threads() const { return static_cast<int>(workers_.size()); }

  const ExitContext& context_;
  std::array<LoadedSide, 2>& sides_;
  Color turn_;
  std::vector<Worker> workers_;
};

}  // namespace

TableLoader::TableLoader(const std::filesystem::path& folder, const SlabIndex& index, Color turn, Metric metric,
                         ScratchPool<BlockReader>& readers)
    : index_(index),
      turn_(turn),
      readers_(readers),
      wdl_(folder / index.numbering().table().file(Metric::kWdl), index.numbering(), Metric::kWdl, *readers.borrow()) {
  if (metric == Metric::kDtw)
    dtw_.emplace(folder / index.numbering().table().file(metric), index.numbering(), metric, *readers.borrow());
}

std::vector<TableSide> TableLoader::targets() const {
  const TableId& table = index_.numbering().table();
  std::vector<TableSide> targets = capture_targets(table, turn_);
  if (omits_offers() || omits_distances())
    std::ranges::copy(capture_targets(table, opponent(turn_)), std::back_inserter(targets));
  return targets;
}

// The wins that are left out follow from the other side's losses: for wdl those by a capture, and for dtw all of them.
Loaded TableLoader::load(ExitContext context, bool transposed, const Resources& resources) const {
  const Kernels& kernels = resources.kernels;
  const SlabId slabs = index_.size();
  const Resources share{kernels, resources.memory,
                        static_cast<int>(std::min<std::uint64_t>(resources.threads, 1 + (slabs / kBlockSlabs)))};
  std::array<LoadedSide, 2> sides;
  LoadedSide& own_side = sides[turn_];
  LoadedSide& other_side = sides[opponent(turn_)];
  SideSteps own(context, sides, turn_, share);
  // Its memory is given back at the end.
  SideSteps other(context, sides, opponent(turn_), share);

  SlabValues values(slabs, context.metric, own.arena());
  own_side = {&values, new_slabs(slabs, other.arena())};
  std::optional<SlabValues> other_values;
  if (omits_distances())
    other_side = {&other_values.emplace(slabs, context.metric, other.arena()), new_slabs(slabs, other.arena())};
  context.own_values[opponent(turn_)] = other_side.values;
  if (omits_offers()) other_side.losing_captures = new_slabs(slabs, other.arena());
  if (omits_offers() && omits_distances()) own_side.losing_captures = new_slabs(slabs, other.arena());

  const auto read_files = [&](SideSteps& side) {
    side.run(kernels.load_results, wdl_, readers_);
    if (dtw_) side.run(kernels.load_distances, *dtw_, readers_);
  };
  own.run(kernels.load_captures);
  if (omits_offers() || omits_distances()) other.run(kernels.load_captures);
  read_files(own);
  if (omits_distances()) {
    read_files(other);
    own.run(kernels.measure_wins);
  }
  if (transposed) own.run(kernels.transpose_values);
  return {own.take_arenas(), std::move(values)};
}

}  // namespace antibase
