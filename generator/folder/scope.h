// Which tables and proofs a job on folders looks at, and how it tells its caller what is happening.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "probe/format/table_id.h"

namespace antibase::generator {

struct FolderScope {
  // The folders are searched in order, and only the first is ever changed. There must be at least one.
  std::vector<std::filesystem::path> folders;

  // A job on a whole folder takes the files of every rule set, or of every board, unless one is named here. A board
  // stands for every subset of its power-ups too.
  const Rules* named_rules = nullptr;
  std::optional<Board> named_board{};

  // The rules and the board that a material's name refers to.
  const Rules& rules() const { return named_rules != nullptr ? *named_rules : kAntichess; }
  Board board() const { return named_board.value_or(Board{}); }

  FolderScope first_folder() const { return {{folders.front()}, named_rules, named_board}; }

  // Throws InputError unless the rules allow these men, and a table can hold them.
  probe::TableId table(Material material) const;

  // Whether the file is within the scope, judging only by the names of the subfolders that it lies in.
  bool has_table_file(const std::filesystem::path& path) const;
  bool has_proof_file(const std::filesystem::path& path) const;
};

struct JobProgress {
  enum class Stage : std::uint8_t {
    kReplayingProofs,
    kCheckingTarget,
    kCopying,
    kMerging,
    kChecksums,
    kValues,
    kSearching,
    kDrawing
  };

  Stage stage;
  double share_done = 0;  // of the stage
  std::optional<probe::TableId> table{};
};

// The resources of a job on folders, and its callbacks. A job throws if it cannot go on at all. For a problem with one
// file, it passes the exception to `on_warning` or `on_error` instead, and goes on with the other files.
struct JobContext {
  using ProblemObserver = std::function<void(const std::runtime_error&)>;

  int threads = 1;
  std::uint64_t cache_bytes = 0;

  // Several threads may call it at once. It may throw, to stop the job.
  std::function<void(const JobProgress&)> on_progress = [](const JobProgress& /*progress*/) {};

  // Called for a problem that does not keep the job from being done in full.
  ProblemObserver on_warning = [](const std::runtime_error& /*problem*/) {};

  // Called for a problem that leaves a part of the job undone.
  ProblemObserver on_error = [](const std::runtime_error& /*problem*/) {};
};

}  // namespace antibase::generator
