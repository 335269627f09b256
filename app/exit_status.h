// How a subcommand ends. Each may also throw: InputError for bad input, and any other exception if it cannot be done.
#pragma once

#include <cstdint>

namespace antibase::app {

// Ordered by severity, so that std::max gives the worse of two.
enum class ExitStatus : std::uint8_t { kDone = 0, kNotDone = 1, kBadInput = 2 };

}  // namespace antibase::app
