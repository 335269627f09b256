// Shows the progress, warnings and errors of a library job that works on folders. The settings must outlive it.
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
  // Only the first `most_errors_told` distinct errors are printed. Later ones are still recorded in errors().
  explicit JobDisplay(const Settings& settings, std::size_t most_errors_told = SIZE_MAX)
      : settings_(settings), most_errors_told_(most_errors_told) {}

  // Returns a context whose callbacks refer to this display, so the display must outlive the job.
  generator::JobContext context();

  // Updates the progress bar. Thread-safe.
  void show(const generator::JobProgress& progress);

  // Takes the bar off the screen, to make way for other text.
  void clear();

  // The distinct error messages so far, each with its advice.
  const std::set<std::string>& errors() const { return errors_; }

 private:
  const Settings& settings_;
  const std::size_t most_errors_told_;
  std::set<std::string> errors_;

  // Guards `stage_` and `bar_`. A new bar is started whenever the stage changes.
  std::mutex mutex_;
  std::optional<generator::JobProgress::Stage> stage_;
  std::optional<ProgressDisplay> bar_;
};

}  // namespace antibase::app
