#include "generator/storage/table_writer.h"

#include <algorithm>

namespace antibase::generator {

TableWriter::TableWriter(const probe::FileId& id, int spawn_limit, const probe::BlockGrid& grid,
                         const system::AtomicFile& file)
    : header_(probe::TableHeader::for_new_file(id, spawn_limit)),
      grid_(grid),
      index_{{}, std::vector<probe::BlockEntry>(grid.blocks())},
      summaries_(grid.blocks()),
      file_(file),
      seed_(probe::block_seed(header_)) {}

void TableWriter::add(std::uint64_t block, const EncodedBlock& encoded) {
  summaries_[block] = encoded.summary;
  index_.entries[block] =
      encoded.frame.empty() ? probe::BlockEntry::of_constant(encoded.summary) : store(block, encoded.frame);
}

probe::BlockEntry TableWriter::store(std::uint64_t block, system::ByteSpan frame) {
  const auto entry = probe::BlockEntry::of_bytes(flushed_ + unflushed_.size(), sizeof(std::uint32_t) + frame.size());
  system::append_number(unflushed_, static_cast<std::uint32_t>(system::checksum(frame, seed_ + block)));
  unflushed_.insert(unflushed_.end(), frame.begin(), frame.end());
  constexpr std::size_t kBytesWorthWriting = std::size_t{256} << 10;
  if (unflushed_.size() >= kBytesWorthWriting) {
    flush();
    file_.start_sync();
  }
  return entry;
}

std::vector<probe::BlockEntry> TableWriter::store_pages(BlockEncoder& encoder) {
  std::vector<probe::BlockEntry> pages;
  for (std::span<const probe::BlockEntry> rest = index_.entries; !rest.empty();) {
    const std::span<const probe::BlockEntry> page = rest.first(std::min<std::size_t>(rest.size(), probe::kPageBlocks));
    rest = rest.subspan(page.size());
    const bool is_constant =
        std::ranges::all_of(page, [&](probe::BlockEntry entry) { return entry.is_constant() && entry == page[0]; });
    pages.push_back(is_constant
                        ? page[0]
                        : store(grid_.blocks() + pages.size(), encoder.compress(probe::encode_page(page), 1).frame));
  }
  return pages;
}

void TableWriter::flush() {
  file_.write_at(flushed_, unflushed_);
  flushed_ += unflushed_.size();
  unflushed_.clear();
}

void TableWriter::finish(const probe::Statistics& statistics, std::span<const std::uint64_t> runs,
                         BlockEncoder& encoder) {
  if (header_.id.metric != probe::Metric::kDtz) index_.statistics = statistics;
  if (header_.is_partial()) header_.open_positions = statistics[kWhite].draws + statistics[kBlack].draws;
  if (header_.has_pages()) index_.entries = store_pages(encoder);
  const system::Bytes frame = encoder.compress(probe::encode_index(index_, grid_, header_, runs), 1).frame;
  header_.index_offset = flushed_ + unflushed_.size();
  header_.file_bytes = header_.index_offset + frame.size();
  header_.index_checksum = system::checksum(frame);
  header_.values_checksum = probe::values_checksum(header_, summaries_);
  unflushed_.insert(unflushed_.end(), frame.begin(), frame.end());
  flush();
  file_.write_at(0, probe::encode_header(header_));
  file_.start_sync();
}

SolutionWriter::SolutionWriter(const probe::FileId& solved, int spawn_limit, const system::AtomicFile* results,
                               const system::AtomicFile* distances, system::ScratchPool<BlockEncoder>& encoders)
    : grid_(probe::BlockGrid::by_slices(probe::Numbering(solved.table))),
      is_stored_(!solved.table.finished()),
      encoders_(encoders) {
  if (results != nullptr)
    results_.emplace(probe::FileId{solved.table, probe::Metric::kWdl}, spawn_limit, grid_, *results);
  if (distances != nullptr) distances_.emplace(solved, spawn_limit, grid_, *distances);
}

void SolutionWriter::write(std::span<const std::uint64_t> runs, std::uint64_t earlier_runs, const Resources& resources,
                           const std::function<BlockPacker&()>& own_packer) {
  const std::uint64_t run_blocks = grid_.blocks_of_a_run();
  const std::size_t blocks = runs.size() * run_blocks;
  const std::size_t part_blocks = std::max(std::clamp<std::size_t>(blocks / 128, 2, 16), blocks >> 15);
  resources.team.for_each_part(blocks, part_blocks, [&](std::size_t begin, std::size_t end) {
    if (resources.before_pass) resources.before_pass();
    std::vector<Blocks> part(end - begin);
    const auto encoder = encoders_.borrow();
    for (std::size_t place = begin; Blocks& block : part) {
      block.number = grid_.block_of(runs[place / run_blocks], place % run_blocks);
      ++place;
      if (!is_stored_) continue;
      encoder->pack(own_packer(), grid_.turn_of(block.number), grid_.slabs_of(block.number));
      if (results_) block.results = encoder->encode_results();
      if (distances_) block.distances = encoder->encode_distances();
    }
    add((earlier_runs * run_blocks) + begin, std::move(part));
  });
}

// One thread at a time writes all that is next in order. The others go on encoding, unless the disk falls behind.
void SolutionWriter::add(std::uint64_t first_place, std::vector<Blocks> blocks) {
  const auto bytes_of = [](const std::vector<Blocks>& part) {
    std::uint64_t bytes = 0;
    for (const Blocks& block : part) bytes += sizeof(block) + block.results.frame.size() + block.distances.frame.size();
    return bytes;
  };
  std::unique_lock lock(mutex_);
  backlog_bytes_ += bytes_of(blocks);
  waiting_.emplace(first_place, std::move(blocks));
  const bool is_writer = !std::exchange(is_writing_, true);
  if (!is_writer && backlog_bytes_ < kMostBacklogBytes) return;
  lock.unlock();
  const std::scoped_lock writing(writer_mutex_);
  if (!is_writer) return;
  lock.lock();
  while (const auto next = waiting_.extract(next_place_)) {
    next_place_ += next.mapped().size();
    backlog_bytes_ -= bytes_of(next.mapped());
    lock.unlock();
    for (const Blocks& block : next.mapped()) {
      if (results_) results_->add(block.number, block.results);
      if (distances_) distances_->add(block.number, block.distances);
    }
    lock.lock();
  }
  is_writing_ = false;
}

void SolutionWriter::finish(const probe::Statistics& statistics, std::span<const std::uint64_t> runs) {
  assert(next_place_ == grid_.blocks());
  const auto encoder = encoders_.borrow();
  if (results_) results_->finish(statistics, runs, *encoder);
  if (distances_) distances_->finish(statistics, runs, *encoder);
}

}  // namespace antibase::generator
