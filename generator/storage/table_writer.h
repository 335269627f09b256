// Writes solved tables to their files. All of it throws WriteError.
#pragma once

#include <filesystem>
#include <functional>

#include "generator/solver/solver.h"
#include "generator/storage/block_encoder.h"
#include "probe/format/table_index.h"
#include "system/atomic_file.h"
#include "system/scratch_pool.h"

namespace antibase {

// Lays out one file, a run of slabs at a time. The runs may come in any order.
class TableWriter {
 public:
  TableWriter(const FileId& id, const BlockGrid& grid, const AtomicFile& file);

  // The blocks of a run come together, in the order of BlockGrid::for_each_block_of.
  void add(std::uint64_t block, const EncodedBlock& encoded);

  // Writes the index and the header. It is for the caller to commit the file.
  void finish(const Statistics& statistics, std::span<const std::uint64_t> runs, BlockEncoder& encoder);

 private:
  void flush();

  TableHeader header_;
  BlockGrid grid_;
  TableIndex index_;
  std::vector<std::uint64_t> summaries_;
  const AtomicFile& file_;
  std::uint64_t seed_;
  std::uint64_t flushed_ = kHeaderBytes;
  Bytes unflushed_;
};

// By metric. A file that is not wanted is null.
using TableOutput = std::array<std::unique_ptr<AtomicFile>, kMetrics.size()>;

// Writes the wanted files that a solution gives: wdl and dtz if it is for dtz, or else dtw. `report` may throw.
void write_solution(const SlabIndex& index, const Solution& solution, Metric solved_for, const TableOutput& files,
                    const Resources& resources, ScratchPool<BlockEncoder>& encoders, const ShareDone& report);

}  // namespace antibase
