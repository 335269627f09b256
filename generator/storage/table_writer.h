// Writes solved tables to their files, in the format of docs/format.md. Writing throws WriteError. The caller owns the
// AtomicFiles, which must outlive the writers.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "generator/solver/resources.h"
#include "generator/storage/block_encoder.h"
#include "probe/format/table_index.h"
#include "system/atomic_file.h"
#include "system/scratch_pool.h"

namespace antibase::generator {

// A part of a file that is being written.
struct FileBytes {
  const system::AtomicFile& file;
  std::uint64_t begin;
  std::uint64_t end;
};

// Writes one file, a run of slabs at a time. The runs may come in any order. Only one thread may use it at a time.
class TableWriter {
 public:
  TableWriter(const probe::FileId& id, int spawn_limit, const probe::BlockGrid& grid, const system::AtomicFile& file);

  // The blocks of a run come together, in the order of BlockGrid::for_each_block_of.
  void add(std::uint64_t block, const EncodedBlock& encoded);

  // Writes the index and the header. It is for the caller to commit the file.
  void finish(const probe::Statistics& statistics, std::span<const std::uint64_t> runs, BlockEncoder& encoder);

  // Visits all the writer's state, so that a checkpoint can save it or restore it.
  template <class Visit>
  void for_each_member(Visit& visit) {
    visit(index_.entries);
    visit(summaries_);
    visit(unflushed_);
    visit(flushed_);
    visit(FileBytes{file_, probe::kHeaderBytes, flushed_});
  }

 private:
  probe::BlockEntry store(std::uint64_t block, system::ByteSpan frame);
  std::vector<probe::BlockEntry> store_pages(BlockEncoder& encoder);
  void flush();

  probe::TableHeader header_;
  probe::BlockGrid grid_;
  probe::TableIndex index_;
  std::vector<std::uint64_t> summaries_;
  const system::AtomicFile& file_;
  std::uint64_t seed_;
  std::uint64_t flushed_ = probe::kHeaderBytes;
  system::Bytes unflushed_;
};

// Writes the files of one solve: wdl and dtz if it is for dtz, and otherwise dtw. The solver hands over runs as soon as
// they are solved, so that it can free their memory. Any threads may do so, in any order. Blocks are compressed in
// parallel, but written in a fixed order, so the bytes do not depend on the threads.
class SolutionWriter {
 public:
  // If more than this is waiting to be written, a thread that adds blocks waits for the thread that is writing.
  static constexpr std::uint64_t kMostBacklogBytes = std::uint64_t{16} << 20;

  // `results` or `distances` is null if that file is not wanted.
  SolutionWriter(const probe::FileId& solved, int spawn_limit, const system::AtomicFile* results,
                 const system::AtomicFile* distances, system::ScratchPool<BlockEncoder>& encoders);

  // Encodes and writes these runs, which come after `earlier_runs` others in the files. `own_packer` must return a
  // packer that only the calling thread uses.
  void write(std::span<const std::uint64_t> runs, std::uint64_t earlier_runs, const Resources& resources,
             const std::function<BlockPacker&()>& own_packer);

  // Call it once every run has been written. `runs` lists them in the order of the files. The caller then commits the
  // files.
  void finish(const probe::Statistics& statistics, std::span<const std::uint64_t> runs);

  // As in TableWriter. It may be called only while no run is waiting for an earlier one.
  template <class Visit>
  void for_each_member(Visit& visit) {
    visit(next_place_);
    if (results_) results_->for_each_member(visit);
    if (distances_) distances_->for_each_member(visit);
  }

 private:
  struct Blocks {
    std::uint64_t number;
    EncodedBlock results;
    EncodedBlock distances;
  };

  void add(std::uint64_t first_place, std::vector<Blocks> blocks);

  probe::BlockGrid grid_;
  bool is_stored_;  // a finished game's result is seen on the board, so such a table stores only its statistics
  system::ScratchPool<BlockEncoder>& encoders_;
  std::optional<TableWriter> results_;
  std::optional<TableWriter> distances_;

  std::mutex writer_mutex_;
  std::mutex mutex_;  // guards the members below
  std::uint64_t backlog_bytes_ = 0;
  std::map<std::uint64_t, std::vector<Blocks>> waiting_;  // by their place in the order of the files
  std::uint64_t next_place_ = 0;
  bool is_writing_ = false;
};

}  // namespace antibase::generator
