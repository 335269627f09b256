// The files from which a table is loaded, a block at a time. The stream solver also reads single blocks through them,
// to load only the slices that it can reach. Opening and reading throw FileError.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "generator/solver/resources.h"
#include "probe/format/table_file.h"
#include "system/scratch_pool.h"

namespace antibase::generator {

// Keeps its file open, so it goes on reading the same bytes even if another process replaces the file. Threads may
// share it. The pool of readers must outlive it.
class OpenTableFile {
 public:
  OpenTableFile(const std::filesystem::path& folder, const probe::Numbering& numbering, probe::Metric metric,
                system::ScratchPool<probe::BlockReader>& readers);

  const probe::TableFile& table() const { return table_; }
  bool omits_wins() const { return table_.omits_wins(); }

  system::ScratchPool<probe::BlockReader>::Loan borrow_reader() const { return readers_.borrow(); }

  // The result points into `reader`, and is valid until the reader's next use.
  StoredBlock read_block(std::uint64_t block, probe::BlockReader& reader) const;

  // Calls take(block, its slabs) for each block of one side to move, on the team's threads. If `wanted` is given, it
  // reads only the blocks for whose slabs that returns true.
  void for_each_block(const SlabIndex& index, Color turn, system::Team& team,
                      const std::function<void(const StoredBlock&, SlabRange)>& take,
                      const std::function<bool(SlabRange)>& wanted = {}) const;

 private:
  system::ScratchPool<probe::BlockReader>& readers_;
  probe::InputFile file_;
  probe::TableFile table_;
};

struct TableSource {
  // `metric` is that of the solve, so it is dtz or dtw. A solve for dtz needs only the wdl file.
  TableSource(const std::filesystem::path& folder, const probe::Numbering& numbering, probe::Metric metric,
              system::ScratchPool<probe::BlockReader>& readers)
      : wdl(folder, numbering, probe::Metric::kWdl, readers) {
    if (metric != probe::Metric::kDtw) return;
    const probe::TableFile& distances = dtw.emplace(folder, numbering, metric, readers).table();
    if (!distances.header().can_be_read_with(wdl.table().header()))
      throw probe::FileError::damaged(distances.path(),
                                      "it was not built with " + system::path_text(wdl.table().path()));
  }

  int spawn_limit() const { return wdl.table().header().spawn_limit; }

  bool omits_offers() const { return wdl.omits_wins(); }
  bool omits_distances() const { return dtw && dtw->omits_wins(); }

  // The sides whose captures are needed to load `turn`. The wins that are left out follow from the other side's losses:
  // for wdl those by a capture, and for dtw all of them.
  std::vector<Color> movers(Color turn) const {
    if (omits_offers() || omits_distances()) return {turn, opponent(turn)};
    return {turn};
  }

  OpenTableFile wdl;
  std::optional<OpenTableFile> dtw;
};

}  // namespace antibase::generator
