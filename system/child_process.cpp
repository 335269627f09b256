#include "system/child_process.h"

#include <algorithm>
#include <array>

namespace antibase::system {

std::optional<Milliseconds> ChildProcess::next_wait(Deadline deadline) const {
  constexpr Milliseconds kBetweenLooksAtFlag{100};
  if (cancel_ != nullptr && *cancel_) throw Cancelled();
  const auto left = std::chrono::ceil<Milliseconds>(deadline - SteadyClock::now());
  return left.count() > 0 ? std::optional(std::min(left, kBetweenLooksAtFlag)) : std::nullopt;
}

bool ChildProcess::write_line(std::string_view line, Deadline deadline) {
  const std::string whole = std::string(line) + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const std::optional<Milliseconds> wait = next_wait(deadline);
    if (!wait) return false;
    rest.remove_prefix(send_some(rest, *wait));
  }
  return true;
}

std::optional<std::string> ChildProcess::read_line(Deadline deadline) {
  // A longer line is cut into several.
  constexpr std::size_t kLongestLine = std::size_t{1} << 16;
  while (true) {
    const std::size_t end = std::min(unread_.find('\n'), kLongestLine);
    if (end < unread_.size()) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      if (line.ends_with('\r')) line.pop_back();
      return line;
    }
    const std::optional<Milliseconds> wait = next_wait(deadline);
    if (!wait) return std::nullopt;
    std::array<char, 4096> bytes{};
    unread_.append(bytes.data(), receive_some(bytes, *wait));
  }
}

}  // namespace antibase::system
