// A checkpoint is a file that holds the state of a long solve, so that a later run can resume it. It has the pages of
// open positions and the output written so far. It is saved only between two steps of the stream solver.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "generator/stream/stream_state.h"

namespace antibase::generator {

// The files that a solve writes. A checkpoint can be resumed only by a solve that writes the same ones.
struct WrittenFiles {
  probe::MetricSet files;
  int spawn_limit = probe::kNoSpawnLimit;
  bool is_listing = false;
};

// Not thread-safe. The disk must outlive it.
class Checkpoint {
 public:
  using Clock = std::chrono::steady_clock;

  // `pause` is the least time before the first save, and between one save and the next. Unless it is zero, the next
  // save also waits twenty times as long as the last one took.
  Checkpoint(const std::filesystem::path& folder, const probe::FileId& solved, WrittenFiles written,
             const system::Disk& disk, Clock::duration pause)
      : path_(folder / ((written.is_listing ? "export-" : "") + name_for(solved))),
        solved_(solved),
        written_(written),
        disk_(disk),
        pause_(pause),
        due_(Clock::now() + pause) {}

  // The name includes a hash of the board and the rules, so that all tables can share one scratch folder.
  static std::string name_for(const probe::FileId& solved);

  // Saves the state if the pause is over. If the disk has no room for the checkpoint, the solve goes on without it; any
  // other failure throws WriteError. A partial table is never saved, because its subtables may have changed by the time
  // that it would resume.
  void save_if_due(StreamState& state);

  // Loads into `state`, which must be newly constructed. Returns false if the file is damaged or was written for
  // another layout of the state. `state` may then be partly filled, and must be discarded.
  bool load(StreamState& state) const;

  bool exists() const;
  void remove() const;

 private:
  std::uint64_t seed_for(const StreamState& state) const;

  std::filesystem::path path_;
  probe::FileId solved_;
  WrittenFiles written_;
  const system::Disk& disk_;
  Clock::duration pause_;
  Clock::time_point due_;
};

}  // namespace antibase::generator
