#include "generator/storage/table_writer.h"

#include <algorithm>

#include "system/parallel.h"

namespace antibase {

void TableWriter::add(const EncodedBlock& block) {
  header_.values_checksum = chain_values(header_.values_checksum, block.summary);
  if (file_ == nullptr) return;
  if (block.frame.empty()) {
    index_.blocks.push_back({.constant = static_cast<std::uint16_t>(block.summary)});
    return;
  }
  append_number(unflushed_, static_cast<std::uint32_t>(checksum(block.frame, seed_ + index_.blocks.size())));
  unflushed_.insert(unflushed_.end(), block.frame.begin(), block.frame.end());
  index_.blocks.push_back({.bytes = static_cast<std::uint32_t>(sizeof(std::uint32_t) + block.frame.size())});
  constexpr std::size_t kBytesWorthWriting = std::size_t{256} << 10;
  if (unflushed_.size() < kBytesWorthWriting) return;
  flush();
  file_->start_sync();
}

void TableWriter::flush() {
  file_->write_at(flushed_, unflushed_);
  flushed_ += unflushed_.size();
  unflushed_.clear();
}

void TableWriter::finish(const Statistics& statistics, std::uint64_t wdl_checksum, BlockEncoder& encoder) {
  if (file_ == nullptr) return;
  index_.statistics = statistics;
  const Bytes frame = encoder.compress(encode_index(index_), Metric::kWdl).frame;
  header_.index_offset = flushed_ + unflushed_.size();
  header_.file_bytes = header_.index_offset + frame.size();
  header_.index_checksum = checksum(frame);
  header_.wdl_checksum = wdl_checksum;
  unflushed_.insert(unflushed_.end(), frame.begin(), frame.end());
  flush();
  file_->write_at(0, encode_header(header_));
  file_->start_sync();
}

void write_solution(const SlabIndex& index, const Solution& solution, Metric solved_for, const TableOutput& files,
                    const Resources& resources, ScratchPool<BlockEncoder>& encoders, const ShareDone& report) {
  const TableId& table = index.numbering().table();
  const Metric plane_metric = solved_for == Metric::kDtz ? Metric::kWdl : Metric::kDtw;
  const AtomicFile* const loss_file =
      solved_for == Metric::kDtz ? files[static_cast<int>(Metric::kDtz)].get() : nullptr;
  TableWriter planes({table, plane_metric}, files[static_cast<int>(plane_metric)].get());
  TableWriter losses({table, Metric::kDtz}, loss_file);

  const std::uint64_t side_blocks = blocks_per_side(index.numbering());
  const std::uint64_t blocks = block_count(index.numbering());
  // Blocks are encoded side by side in batches, and written in order between the batches.
  std::vector<std::array<EncodedBlock, 2>> batch(
      std::min<std::uint64_t>(blocks, std::uint64_t{128} * resources.threads));
  for (std::uint64_t first = 0; first < blocks; first += batch.size()) {
    batch.resize(std::min<std::uint64_t>(batch.size(), blocks - first));
    parallel_for(batch.size(), resources.threads, [&](std::size_t place, int /*thread*/) {
      const auto turn = static_cast<Color>((first + place) / side_blocks);
      const auto encoder = encoders.borrow();
      encoder->packed().clear();
      // A finished game's result is seen on the board, so such a table stores only its statistics.
      if (!table.finished()) {
        resources.kernels.pack_block({index, solution.sides[turn], turn, solved_for,
                                      index.block((first + place) % side_blocks), encoder->packed()});
      }
      batch[place] = {encoder->encode_planes(plane_metric),
                      loss_file != nullptr ? encoder->encode_losses() : EncodedBlock{}};
    });
    for (const auto& [plane_block, loss_block] : batch) {
      planes.add(plane_block);
      losses.add(loss_block);
    }
    if (report) report(static_cast<double>(first + batch.size()) / static_cast<double>(blocks));
  }
  const auto encoder = encoders.borrow();
  planes.finish(solution.statistics, 0, *encoder);
  losses.finish({}, planes.values_checksum(), *encoder);
}

}  // namespace antibase
