// Reads one side to move of a table into memory, and works out again all that its files leave out.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "generator/solver/resources.h"
#include "probe/format/table_file.h"
#include "system/scratch_pool.h"

namespace antibase {

struct Loaded {
  std::vector<Arena> arenas;
  SlabValues values;
};

// It stays open, so that another process may replace it meanwhile.
struct OpenTableFile {
  OpenTableFile(const std::filesystem::path& path, const Numbering& numbering, Metric metric, BlockReader& reader)
      : file(open_to_read(path)), table(file, path, numbering, metric, reader) {}

  File file;
  TableFile table;
};

// All of it throws FileError.
class TableLoader {
 public:
  // `metric` is dtz or dtw.
  TableLoader(const std::filesystem::path& folder, const SlabIndex& index, Color turn, Metric metric,
              ScratchPool<BlockReader>& readers);

  // The tables that `load` needs in its context.
  std::vector<TableSide> targets() const;

  // Throws OutOfMemory too.
  Loaded load(ExitContext context, bool transposed, const Resources& resources) const;

 private:
  bool omits_distances() const { return dtw_ && dtw_->table.omits_wins(); }
  bool omits_offers() const { return wdl_.table.omits_wins(); }

  const SlabIndex& index_;
  Color turn_;
  ScratchPool<BlockReader>& readers_;
  OpenTableFile wdl_;
  std::optional<OpenTableFile> dtw_;
};

}  // namespace antibase
