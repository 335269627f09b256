// Shows how far a long job has come: a live bar on a terminal, and elsewhere a line now and then. Thread-safe.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>

namespace antibase::app {

class ProgressDisplay {
 public:
  ProgressDisplay();
  ~ProgressDisplay() { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  // `label` is called only when something is to be shown.
  void update(double share_done, const std::function<std::string()>& label);

  // For a job of unknown length. It shows the time so far, and no bar.
  void update(const std::function<std::string()>& label);

  // Takes the bar off the screen, to make way for other text.
  void clear();

  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  // Shows a line unless one was shown too recently. `line` receives the seconds elapsed, and returns the text.
  void show_if_due(const std::function<std::string(double)>& line);

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const bool on_terminal_;
  std::mutex mutex_;
  double last_shown_ = 0;
  bool bar_is_up_ = false;
};

// As in "0.42 s", "3 min 20 s" or "2 h 5 min".
std::string duration_text(double seconds);

}  // namespace antibase::app
