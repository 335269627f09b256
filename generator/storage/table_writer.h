// Writes solved tables to their files. All of it throws WriteError.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "generator/solver/solver.h"
#include "generator/storage/block_encoder.h"
#include "probe/format/table_index.h"
#include "system/atomic_file.h"
#include "system/scratch_pool.h"

namespace antibase {

// Lays out one file, a run of slabs at a time. The runs may come in any order.
class TableWriter {
 public:
  TableWriter(const FileId& id, int spawn_limit, const BlockGrid& grid, const AtomicFile& file);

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

// Writes the files that one solution gives: wdl and dtz if it is for dtz, or else dtw. Waves may come from any threads
// and in any order, and the bytes are the same.
class SolutionWriter {
 public:
  // A file that is not wanted is null.
  SolutionWriter(const SlabIndex& index, const Solver& solver, Metric solved_for, const AtomicFile* results,
                 const AtomicFile* distances);

  void write(const Wave& wave, const Resources& resources, ScratchPool<BlockEncoder>& encoders);

  // Once every wave is written. It is for the caller to commit the files.
  void finish(BlockEncoder& encoder);

 private:
  struct Blocks {
    std::uint64_t number;
    EncodedBlock results;
    EncodedBlock distances;
  };

  void add(std::uint64_t first_place, std::vector<Blocks> blocks);

  const SlabIndex& index_;
  const Solver& solver_;
  Metric solved_for_;
  BlockGrid grid_;
  std::optional<TableWriter> results_;
  std::optional<TableWriter> distances_;

  std::mutex mutex_;
  std::map<std::uint64_t, std::vector<Blocks>> waiting_;  // by their place in the order of the files
  std::uint64_t next_place_ = 0;
  bool is_writing_ = false;
};

}  // namespace antibase
