#include "generator/storage/table_source.h"

namespace antibase::generator {

OpenTableFile::OpenTableFile(const std::filesystem::path& folder, const probe::Numbering& numbering,
                             probe::Metric metric, system::ScratchPool<probe::BlockReader>& readers)
    : readers_(readers),
      file_(probe::open_to_read(folder / numbering.table().file(metric))),
      table_(file_, folder / numbering.table().file(metric), numbering, metric, *readers.borrow()) {}

StoredBlock OpenTableFile::read_block(std::uint64_t block, probe::BlockReader& reader) const {
  StoredBlock stored{table_.grid().slabs_of(block), table_.omits_wins()};
  if (table_.has_planes()) {
    stored.planes = table_.read_planes(block, file_, reader);
  } else {
    stored.distances = table_.read_distances(block, file_, reader);
  }
  return stored;
}

void OpenTableFile::for_each_block(const SlabIndex& index, Color turn, system::Team& team,
                                   const std::function<void(const StoredBlock&, SlabRange)>& take,
                                   const std::function<bool(SlabRange)>& wanted) const {
  const probe::BlockGrid& grid = table_.grid();
  const std::size_t part_blocks = std::clamp<std::size_t>(grid.side_blocks() / 128, 2, 16);
  team.for_each_part(grid.side_blocks(), part_blocks, [&](std::size_t begin, std::size_t end) {
    const auto reader = borrow_reader();
    for (std::size_t number = begin; number < end; ++number) {
      const std::uint64_t block = (turn * grid.side_blocks()) + number;
      const SlabRange slabs = index.slabs_of(grid.slabs_of(block));
      if (slabs.size() > 0 && (!wanted || wanted(slabs))) take(read_block(block, *reader), slabs);
    }
  });
}

}  // namespace antibase::generator
