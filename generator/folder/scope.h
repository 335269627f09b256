// Which tables and proofs a job on folders looks at, and how it tells its caller what is happening.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "probe/format/table_id.h"

namespace antibase {

struct FolderScope {
  // They are read in order, and only the first is ever changed. There must be one.
  std::vector<std::filesystem::path> folders;

  // A job on a whole folder takes the files of every rule set, or of every board, unless one is named here. A board
  // stands for every subset of its power-ups too.
  const Rules* named_rules = nullptr;
  std::optional<Board> named_board{};

  // What a material is taken to be played by, and on.
  const Rules& rules() const { return named_rules != nullptr ? *named_rules : kAntichess; }
  Board board() const { return named_board.value_or(Board{}); }

  FolderScope first_folder() const { return {{folders.front()}, named_rules, named_board}; }

  // Throws InputError unless the rules allow these men, and a table can hold them.
  TableId table(Material material) const;

  // Both go by the names of the subfolders that the file lies in.
  bool has_table_file(const std::filesystem::path& path) const;
  bool has_proof_file(const std::filesystem::path& path) const;
};

struct JobProgress {
  enum class Stage : std::uint8_t { kReplayingProofs, kCheckingTarget, kCopying, kChecksums, kValues, kSearching };

  Stage stage;
  double share_done = 0;  // of the stage
  std::optional<TableId> table{};
};

// What a job may use, and whom it tells. A job throws if it cannot go on at all. A problem with one file goes to
// `on_warning` or `on_error` instead, as the same type of exception, and the job goes on with the other files.
struct JobContext {
  using ProblemObserver = std::function<void(const std::runtime_error&)>;

  int threads = 1;
  std::uint64_t cache_bytes = 0;

  // Several threads may call it at once. It may throw, to stop the job.
  std::function<void(const JobProgress&)> on_progress = [](const JobProgress& /*progress*/) {};

  // The job is still done in full.
  ProblemObserver on_warning = [](const std::runtime_error& /*problem*/) {};

  // A part of the job is not done.
  ProblemObserver on_error = [](const std::runtime_error& /*problem*/) {};
};

}  // namespace antibase
