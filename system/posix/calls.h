// What the POSIX sources share.
#pragma once

#include <cerrno>
#include <system_error>

#include "system/file.h"

namespace antibase::system {

inline int descriptor(const File& file) { return static_cast<int>(file.handle()); }

// Makes a call that returns -1 on failure, again if a signal cut it short. Throws std::system_error.
template <class Call>
auto checked_call(const Call& call) {
  while (true) {
    if (const auto result = call(); result != -1) return result;
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace antibase::system
