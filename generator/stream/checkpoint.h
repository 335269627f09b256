// A file that holds the state of a long solve, so that a later run can go on from it.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "generator/stream/stream_state.h"

namespace antibase {

// What a solve writes. A checkpoint is of use only to one that writes the same.
struct WrittenFiles {
  MetricSet files;
  int spawn_limit = kNoSpawnLimit;
};

class Checkpoint {
 public:
  using Clock = std::chrono::steady_clock;

  // `pause` is the least time from the start to the first saving, and from each to the next.
  Checkpoint(const std::filesystem::path& folder, const FileId& solved, WrittenFiles written, const Disk& disk,
             Clock::duration pause)
      : path_(folder / name_for(solved)),
        solved_(solved),
        written_(written),
        disk_(disk),
        pause_(pause),
        due_(Clock::now() + pause) {}

  // Tables of all boards and rules may share a folder.
  static std::string name_for(const FileId& solved);

  // Throws WriteError, but does without the checkpoint if the disk has no room for it. A partial table has none,
  // since the tables below it may know more by the time that it goes on.
  void save_if_due(StreamState& state);

  // `state` must be new. Returns false if the file is damaged or is another version's, and `state` is then of no use.
  bool load(StreamState& state) const;

  bool exists() const;
  void remove() const;

 private:
  std::uint64_t seed_for(const StreamState& state) const;

  std::filesystem::path path_;
  FileId solved_;
  WrittenFiles written_;
  const Disk& disk_;
  Clock::duration pause_;
  Clock::time_point due_;
};

}  // namespace antibase
