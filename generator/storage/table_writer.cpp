#include "generator/storage/table_writer.h"

#include <algorithm>

namespace antibase {

TableWriter::TableWriter(const FileId& id, int spawn_limit, const BlockGrid& grid, const AtomicFile& file)
    : header_{.id = id, .spawn_limit = spawn_limit},
      grid_(grid),
      index_{{}, std::vector<BlockEntry>(grid.blocks())},
      summaries_(grid.blocks()),
      file_(file),
      seed_(block_seed(header_)) {}

void TableWriter::add(std::uint64_t block, const EncodedBlock& encoded) {
  summaries_[block] = encoded.summary;
  if (encoded.frame.empty()) {
    index_.blocks[block] = BlockEntry::of_constant(encoded.summary);
    return;
  }
  index_.blocks[block] =
      BlockEntry::of_bytes(flushed_ + unflushed_.size(), sizeof(std::uint32_t) + encoded.frame.size());
  append_number(unflushed_, static_cast<std::uint32_t>(checksum(encoded.frame, seed_ + block)));
  unflushed_.insert(unflushed_.end(), encoded.frame.begin(), encoded.frame.end());
  constexpr std::size_t kBytesWorthWriting = std::size_t{256} << 10;
  if (unflushed_.size() < kBytesWorthWriting) return;
  flush();
  file_.start_sync();
}

void TableWriter::flush() {
  file_.write_at(flushed_, unflushed_);
  flushed_ += unflushed_.size();
  unflushed_.clear();
}

void TableWriter::finish(const Statistics& statistics, std::span<const std::uint64_t> runs, BlockEncoder& encoder) {
  if (header_.id.metric != Metric::kDtz) index_.statistics = statistics;
  if (header_.is_partial()) header_.open_positions = statistics[kWhite].draws + statistics[kBlack].draws;
  const Bytes frame = encoder.compress(encode_index(index_, grid_, runs), 1).frame;
  header_.index_offset = flushed_ + unflushed_.size();
  header_.file_bytes = header_.index_offset + frame.size();
  header_.index_checksum = checksum(frame);
  header_.values_checksum = values_checksum(summaries_);
  unflushed_.insert(unflushed_.end(), frame.begin(), frame.end());
  flush();
  file_.write_at(0, encode_header(header_));
  file_.start_sync();
}

SolutionWriter::SolutionWriter(const SlabIndex& index, const Solver& solver, Metric solved_for,
                               const AtomicFile* results, const AtomicFile* distances)
    : index_(index), solver_(solver), solved_for_(solved_for), grid_(BlockGrid::by_slices(index.numbering())) {
  const TableId& table = index.numbering().table();
  if (results != nullptr) results_.emplace(FileId{table, Metric::kWdl}, solver.spawn_limit(), grid_, *results);
  if (distances != nullptr) distances_.emplace(FileId{table, solved_for}, solver.spawn_limit(), grid_, *distances);
}

void SolutionWriter::write(const Wave& wave, const Resources& resources, ScratchPool<BlockEncoder>& encoders) {
  std::vector<std::uint64_t> numbers;
  for (const std::uint64_t run : wave.runs)
    grid_.for_each_block_of(run, [&](std::uint64_t block) { numbers.push_back(block); });
  // A finished game's result is seen on the board, so such a table stores only its statistics.
  const bool is_stored = !index_.numbering().table().finished();
  const std::size_t part_blocks = std::clamp<std::size_t>(numbers.size() / 128, 2, 16);
  resources.team.for_each_part(numbers.size(), part_blocks, [&](std::size_t begin, std::size_t end) {
    std::vector<Blocks> part;
    const auto encoder = encoders.borrow();
    for (const std::uint64_t number : std::span(numbers).subspan(begin, end - begin)) {
      const PackWork work{
          index_, solver_.sides(), solved_for_, solver_.spawn_limit(), grid_.turn_of(number), grid_.slabs_of(number)};
      part.push_back({number, is_stored && results_ ? encoder->encode_results(resources.kernels, work) : EncodedBlock{},
                      is_stored && distances_ ? encoder->encode_distances(resources.kernels, work) : EncodedBlock{}});
    }
    add((wave.earlier_runs * (grid_.blocks() / grid_.runs())) + begin, std::move(part));
  });
}

// One thread at a time writes all that is next in order, and the others go on encoding.
void SolutionWriter::add(std::uint64_t first_place, std::vector<Blocks> blocks) {
  std::unique_lock lock(mutex_);
  waiting_.emplace(first_place, std::move(blocks));
  if (std::exchange(is_writing_, true)) return;
  while (const auto next = waiting_.extract(next_place_)) {
    next_place_ += next.mapped().size();
    lock.unlock();
    for (const Blocks& block : next.mapped()) {
      if (results_) results_->add(block.number, block.results);
      if (distances_) distances_->add(block.number, block.distances);
    }
    lock.lock();
  }
  is_writing_ = false;
}

void SolutionWriter::finish(BlockEncoder& encoder) {
  assert(next_place_ == grid_.blocks());
  std::vector<std::uint64_t> runs;
  for (const Strip& strip : solver_.strips()) {
    for (const Wave& wave : strip) runs.insert(runs.end(), wave.runs.begin(), wave.runs.end());
  }
  const Statistics statistics = solver_.statistics();
  if (results_) results_->finish(statistics, runs, encoder);
  if (distances_) distances_->finish(statistics, runs, encoder);
}

}  // namespace antibase
