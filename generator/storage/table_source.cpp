#include "generator/storage/table_source.h"

namespace antibase {

OpenTableFile::OpenTableFile(const std::filesystem::path& folder, const SlabIndex& index, Metric metric,
                             ScratchPool<BlockReader>& readers)
    : index_(index),
      readers_(readers),
      file_(open_to_read(folder / index.numbering().table().file(metric))),
      table_(file_, folder / index.numbering().table().file(metric), index.numbering(), metric, *readers.borrow()) {}

void OpenTableFile::for_each_block(Color turn, Team& team,
                                   const std::function<void(const StoredBlock&, SlabRange)>& take,
                                   const std::function<bool(SlabRange)>& wanted) const {
  const BlockGrid& grid = table_.grid();
  const std::size_t part_blocks = std::clamp<std::size_t>(grid.side_blocks() / 128, 2, 16);
  team.for_each_part(grid.side_blocks(), part_blocks, [&](std::size_t begin, std::size_t end) {
    const auto reader = readers_.borrow();
    for (std::size_t number = begin; number < end; ++number) {
      const std::uint64_t block = (turn * grid.side_blocks()) + number;
      StoredBlock stored{grid.slabs_of(block), table_.header().format, table_.omits_wins()};
      const SlabRange slabs = index_.slabs_of(stored.span);
      if (slabs.size() == 0 || (wanted && !wanted(slabs))) continue;
      if (table_.has_planes()) {
        stored.planes = table_.read_planes(block, file_, *reader);
      } else {
        stored.distances = table_.read_distances(block, file_, *reader);
      }
      take(stored, slabs);
    }
  });
}

}  // namespace antibase
