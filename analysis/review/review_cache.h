// Remembers on the disk what searches have found in games, so that work which was interrupted or is asked for again is
// not repeated. Thread-safe, and processes may share a folder.
//
// It is only a cache: deleting it costs time and nothing else. Each entry is a line with its own checksum, appended to
// one of 256 files. A line that is torn, damaged or of another version is ignored.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace antibase::analysis {

class ReviewCache {
 public:
  // It stands for searches of `seconds` each. An entry that took at least as long is used. If an entry cannot be
  // written, `on_error` is told, and the work goes on without it.
  ReviewCache(const std::filesystem::path& table_folder, double seconds,
              std::function<void(const std::runtime_error&)> on_error);

  // `subject` says in full what was searched. `findings` must have no line ending.
  std::optional<std::string> find(std::string_view subject) const;
  void add(std::string_view subject, std::string_view findings) const;

 private:
  std::filesystem::path folder_;
  std::int64_t milliseconds_;
  std::function<void(const std::runtime_error&)> on_error_;
};

}  // namespace antibase::analysis
