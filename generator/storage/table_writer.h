// Writes solved tables to their files. All of it throws WriteError.
#pragma once

#include <filesystem>
#include <functional>

#include "generator/solver/solver.h"
#include "generator/storage/block_encoder.h"
#include "probe/format/table_header.h"
#include "system/atomic_file.h"
#include "system/scratch_pool.h"

namespace antibase {

// Lays out one file, a block at a time.
class TableWriter {
 public:
  // With no file, it only works out the values checksum.
  TableWriter(const FileId& id, const AtomicFile* file) : header_{.id = id}, file_(file), seed_(block_seed(id)) {}

  void add(const EncodedBlock& block);
  std::uint64_t values_checksum() const { return header_.values_checksum; }

  // Writes the index and the header. It is for the caller to commit the file.
  void finish(const Statistics& statistics, std::uint64_t wdl_checksum, BlockEncoder& encoder);

 private:
  void flush();

  TableHeader header_;
  TableIndex index_;
  const AtomicFile* file_;
  std::uint64_t seed_;
  std::uint64_t flushed_ = kHeaderBytes;
  Bytes unflushed_;
};

// By metric. A file that is not wanted is null.
using TableOutput = std::array<std::unique_ptr<AtomicFile>, kMetrics.size()>;

// Writes the files that a solution gives: wdl and dtz if it is for dtz, or else dtw. `report` may throw.
void write_solution(const SlabIndex& index, const Solution& solution, Metric solved_for, const TableOutput& files,
                    const Resources& resources, ScratchPool<BlockEncoder>& encoders, const ShareDone& report);

}  // namespace antibase
