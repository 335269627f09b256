// Shows the progress and the problems of a library's job on folders.
#pragma once

#include <mutex>
#include <optional>
#include <set>

#include "app/progress_display.h"
#include "app/settings.h"
#include "generator/folder/scope.h"

namespace antibase::app {

class JobDisplay {
 public:
  // After `most_errors_told` different errors, it only counts them.
  explicit JobDisplay(const Settings& settings, std::size_t most_errors_told = SIZE_MAX)
      : settings_(settings), most_errors_told_(most_errors_told) {}

  // It refers to this display, which must outlast the job.
  generator::JobContext context();

  // Any thread may call it.
  void show(const generator::JobProgress& progress);

  // Takes the bar off the screen, to make way for other text.
  void clear();

  // With their advice. Each is here once.
  const std::set<std::string>& errors() const { return errors_; }

 private:
  const Settings& settings_;
  const std::size_t most_errors_told_;
  std::set<std::string> errors_;

  // Guards the two below. Each stage has a bar of its own.
  std::mutex mutex_;
  std::optional<generator::JobProgress::Stage> stage_;
  std::optional<ProgressDisplay> bar_;
};

}  // namespace antibase::app
