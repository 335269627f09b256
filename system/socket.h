// Sockets: what a server must do that its HTTP library does not, and reads and writes that wait only so long.
#pragma once

#include <optional>

#include "system/deadline.h"
#include "system/file.h"

namespace antibase {

// Lets a server start again at once on its port, but not share it with another.
void allow_quick_restart(int socket);

// Lets as many connections wait as the system allows. Returns false if it fails.
[[nodiscard]] bool widen_backlog(int socket);

// Both give how many bytes they moved, which is 0 if the connection has ended. They are empty if the wait ran out.
std::optional<std::size_t> receive_some(const File& socket, std::span<char> bytes, Milliseconds wait);
std::optional<std::size_t> send_some(const File& socket, std::string_view bytes, Milliseconds wait);

}  // namespace antibase
