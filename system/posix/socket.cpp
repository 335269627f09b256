#include "system/socket.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include "system/posix/calls.h"

namespace antibase::system {
namespace {

template <class Call>
std::optional<std::size_t> when_ready(const File& socket, short event, Milliseconds wait, const Call& call) {
  pollfd watched{descriptor(socket), event, 0};
  if (poll(&watched, 1, static_cast<int>(wait.count())) <= 0) return std::nullopt;
  const ssize_t size = call();
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return std::nullopt;
  return size < 0 ? 0 : size;
}

}  // namespace

std::optional<std::size_t> receive_some(const File& socket, std::span<char> bytes, Milliseconds wait) {
  return when_ready(socket, POLLIN, wait,
                    [&] { return recv(descriptor(socket), bytes.data(), bytes.size(), MSG_DONTWAIT); });
}

std::optional<std::size_t> send_some(const File& socket, std::string_view bytes, Milliseconds wait) {
  return when_ready(socket, POLLOUT, wait,
                    [&] { return send(descriptor(socket), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL); });
}

std::optional<IpAddress> peer_address(const File& socket) {
  sockaddr_storage storage{};
  auto* const peer = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> letters{};
  if (getpeername(descriptor(socket), peer, &size) != 0 ||
      getnameinfo(peer, size, letters.data(), letters.size(), nullptr, 0, NI_NUMERICHOST) != 0) {
    return std::nullopt;
  }
  // A link-local address ends with its interface, as in fe80::1%eth0.
  const std::string_view text = letters.data();
  return IpAddress::parse(text.substr(0, text.find('%')));
}

void allow_quick_restart(int socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

bool widen_backlog(int socket) { return listen(socket, SOMAXCONN) == 0; }

}  // namespace antibase::system
