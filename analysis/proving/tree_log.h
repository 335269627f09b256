// The files in which the workers on a long proof tell each other how it stands. docs/proofs.md has the format.
//
// Each worker appends to a log of its own, and nobody takes a lock, so the logs work on any shared file system. Every
// line has a checksum. A log only guides the search, so a line that is torn or damaged is skipped.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/position.h"
#include "core/words.h"

namespace antibase::analysis {

// Every log of this root has a name that starts with this text.
std::string tree_log_prefix(const Position& root);

// Appends one line to `text`, with its checksum.
void add_log_line(std::string& text, std::string_view line);

class TreeLogReader {
 public:
  struct Heading {
    Position root;
    std::uint32_t process = 0;
    std::string host;
  };

  explicit TreeLogReader(std::filesystem::path path) : path_(std::move(path)) {}

  // Calls `on_line` for each sound line after the heading that it has not read before, and returns whether the log has
  // grown. A log that cannot be read, or that has another version of the format, has no lines.
  bool read(const std::function<void(Words)>& on_line);

  const std::filesystem::path& path() const { return path_; }
  const std::optional<Heading>& heading() const { return heading_; }

  // Whether its writer was on this machine, and has ended.
  bool is_orphaned() const;

 private:
  void take_line(std::string_view line, const std::function<void(Words)>& on_line);

  std::filesystem::path path_;
  std::uint64_t offset_ = 0;
  std::optional<Heading> heading_;
};

// It is empty if the log cannot be read.
std::optional<Position> root_of_tree_log(const std::filesystem::path& path);

// Both throw WriteError. `start_tree_log` makes a new log that holds `lines`, and returns its path.
std::filesystem::path start_tree_log(const std::filesystem::path& proof_folder, const Position& root,
                                     std::string_view lines);
void append_to_tree_log(const std::filesystem::path& path, std::string_view lines);

}  // namespace antibase::analysis
