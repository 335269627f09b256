#include "generator/storage/table_writer.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "system/parallel.h"

namespace antibase {
namespace {

// Those whose pawns have come farthest are first, as they are when a table is solved a wave at a time.
std::vector<std::uint64_t> runs_in_order(const SlabIndex& index, const BlockGrid& grid) {
  const Numbering& numbering = index.numbering();
  const int pawns = BlockGrid::run_pawns(numbering);
  const std::uint64_t run_slabs = numbering.slabs_sharing(pawns);
  std::vector<int> advances(grid.runs());
  for (std::uint64_t run = 0; run < grid.runs(); ++run) {
    const SlabRange slabs = index.slabs_of({run * run_slabs, (run + 1) * run_slabs});
    if (slabs.size() > 0) advances[run] = index.advance(slabs.begin, pawns);
  }
  std::vector<std::uint64_t> runs(grid.runs());
  std::iota(runs.begin(), runs.end(), 0);
  std::ranges::sort(runs, {}, [&](std::uint64_t run) { return std::pair(-advances[run], run); });
  return runs;
}

std::vector<std::uint64_t> blocks_of(const BlockGrid& grid, std::span<const std::uint64_t> runs) {
  std::vector<std::uint64_t> blocks;
  for (const std::uint64_t run : runs)
    grid.for_each_block_of(run, [&](std::uint64_t block) { blocks.push_back(block); });
  return blocks;
}

}  // namespace

TableWriter::TableWriter(const FileId& id, const BlockGrid& grid, const AtomicFile& file)
    : header_{.id = id},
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
  index_.statistics = statistics;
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

void write_solution(const SlabIndex& index, const Solution& solution, Metric solved_for, const TableOutput& files,
                    const Resources& resources, ScratchPool<BlockEncoder>& encoders, const ShareDone& report) {
  const TableId& table = index.numbering().table();
  const BlockGrid grid = BlockGrid::by_slices(index.numbering());
  const auto writer_of = [&](Metric metric) {
    const AtomicFile* const file = files[static_cast<int>(metric)].get();
    return file != nullptr ? std::optional(TableWriter({table, metric}, grid, *file)) : std::nullopt;
  };
  std::optional<TableWriter> results = solved_for == Metric::kDtz ? writer_of(Metric::kWdl) : std::nullopt;
  std::optional<TableWriter> distances = writer_of(solved_for);

  const std::vector<std::uint64_t> runs = runs_in_order(index, grid);
  const std::vector<std::uint64_t> blocks = blocks_of(grid, runs);
  // Blocks are encoded side by side in batches, and written in order between the batches.
  std::vector<std::array<EncodedBlock, 2>> batch(
      std::min<std::size_t>(blocks.size(), std::size_t{128} * resources.threads));
  for (std::size_t first = 0; first < blocks.size(); first += batch.size()) {
    batch.resize(std::min(batch.size(), blocks.size() - first));
    // A finished game's result is seen on the board, so such a table stores only its statistics.
    parallel_for(table.finished() ? 0 : batch.size(), resources.threads, [&](std::size_t place, int /*thread*/) {
      const std::uint64_t block = blocks[first + place];
      const PackWork work{index, solution.sides, solved_for, grid.turn_of(block), grid.slabs_of(block)};
      const auto encoder = encoders.borrow();
      if (results) batch[place][0] = encoder->encode_results(resources.kernels, work);
      if (distances) batch[place][1] = encoder->encode_distances(resources.kernels, work);
    });
    for (std::size_t place = 0; results && place < batch.size(); ++place)
      results->add(blocks[first + place], batch[place][0]);
    for (std::size_t place = 0; distances && place < batch.size(); ++place)
      distances->add(blocks[first + place], batch[place][1]);
    if (report) report(static_cast<double>(first + batch.size()) / static_cast<double>(blocks.size()));
  }
  const auto encoder = encoders.borrow();
  if (results) results->finish(solution.statistics, runs, *encoder);
  if (distances) distances->finish(solved_for == Metric::kDtw ? solution.statistics : Statistics{}, runs, *encoder);
}

}  // namespace antibase
