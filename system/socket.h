// The socket calls that the server needs beyond its HTTP library. None of them throws.
#pragma once

#include <optional>

#include "system/deadline.h"
#include "system/file.h"
#include "system/ip_address.h"

namespace antibase::system {

// Sets SO_REUSEADDR, so that a server can start again at once on its port, but cannot share it with another.
void allow_quick_restart(int socket);

// Raises a listening socket's backlog to the system's maximum. Returns false if it fails.
[[nodiscard]] bool widen_backlog(int socket);

// The address of a connection's other end, or nothing if the connection has failed.
std::optional<IpAddress> peer_address(const File& socket);

// Both return how many bytes they moved, which is 0 if the connection has ended or failed. They return nothing if the
// socket was not ready within `wait`, or a signal came.
std::optional<std::size_t> receive_some(const File& socket, std::span<char> bytes, Milliseconds wait);
std::optional<std::size_t> send_some(const File& socket, std::string_view bytes, Milliseconds wait);

}  // namespace antibase::system
