#include "app/progress_display.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>

#include "app/output.h"
#include "system/terminal.h"

namespace antibase::app {
namespace {

void replace_line(const std::string& text) { static_cast<void>(std::fputs(("\r" + text + "\x1b[K").c_str(), stderr)); }

}  // namespace

ProgressDisplay::ProgressDisplay() : on_terminal_(system::is_terminal(stderr)) {}

void ProgressDisplay::show_if_due(const std::function<std::string(double)>& line) {
  const std::scoped_lock lock(mutex_);
  const double now = seconds();
  // When the output is not a terminal, the interval between lines grows with the time, to keep a long job's log short.
  if (now - last_shown_ < (on_terminal_ ? 0.1 : 2 + (now / 20))) return;
  last_shown_ = now;
  if (!on_terminal_) {
    inform(line(now));
    return;
  }
  replace_line(line(now).substr(0, system::terminal_columns(stderr) - 1));
  bar_is_up_ = true;
}

void ProgressDisplay::update(double share_done, const std::function<std::string()>& label) {
  show_if_due([&](double now) {
    constexpr int kBarWidth = 20;
    const std::string bar =
        fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(share_done * kBarWidth), '#'), kBarWidth);
    const std::string left = share_done < 0.001
                                 ? "time left unknown"
                                 : duration_text(std::ceil(now * (1 - share_done) / share_done)) + " left";
    return fmt::format("{}{:3.0f}%  {}  {}", on_terminal_ ? bar : "", std::floor(100 * share_done), left, label());
  });
}

void ProgressDisplay::update(const std::function<std::string()>& label) {
  show_if_due([&](double now) { return duration_text(now) + "  " + label(); });
}

void ProgressDisplay::clear() {
  const std::scoped_lock lock(mutex_);
  if (bar_is_up_) replace_line("");
  bar_is_up_ = false;
}

std::string duration_text(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{:.2g} s", seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace antibase::app
