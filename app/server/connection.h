// One client's socket as cpp-httplib reads and writes it, with bounds on the time and the bytes that it may take.
#pragma once

#include <httplib.h>

#include <algorithm>
#include <array>
#include <semaphore>

#include "system/deadline.h"
#include "system/file.h"
#include "system/signal_trap.h"
#include "system/socket.h"

namespace antibase {

// For the request line and the headers. Later versions of the library refuse a longer line themselves, with no reason.
inline constexpr std::size_t kLongestHead = std::size_t{32} << 10;
inline constexpr std::chrono::seconds kTimeForHead{5};

// For the body, and again for the answer.
inline constexpr std::chrono::seconds kTimeForBody{20};

// NOLINTBEGIN(modernize-use-override): which of these the library has depends on its version
class Connection : public httplib::Stream {
 public:
  // A body that is longer than a head may be needs a place in `large_bodies`.
  Connection(int socket, std::counting_semaphore<>& large_bodies) : socket_(socket), large_bodies_(large_bodies) {}
  ~Connection() {
    if (has_place_) large_bodies_.release();
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void start_body() {
    in_head_ = false;
    deadline_ = deadline_in(kTimeForBody);
  }

  // 408 or 431 if the client passed a bound, and else 0. The library's own answer is then not sent.
  int refusal() const { return refusal_; }

  bool send(std::string_view bytes) const {
    const Deadline deadline = deadline_in(kTimeForBody);
    while (!bytes.empty()) {
      const std::optional<std::size_t> sent = send_some(socket_, bytes, kPause);
      if (sent ? *sent == 0 : is_over(deadline)) return false;
      bytes.remove_prefix(sent.value_or(0));
    }
    return true;
  }

  ssize_t read(char* bytes, std::size_t size) {
    // Later versions of the library would wait for the body of a request that has been refused.
    if (answered_ || (unread_.empty() && !receive())) return -1;
    const std::size_t taken = unread_.copy(bytes, size);
    unread_.remove_prefix(taken);
    return static_cast<ssize_t>(taken);
  }
  ssize_t write(const char* bytes, std::size_t size) {
    const std::string_view text(bytes, size);
    if (text.starts_with("HTTP/1.1 ") && !text.starts_with("HTTP/1.1 100")) answered_ = true;
    return refusal_ == 0 && send(text) ? static_cast<ssize_t>(size) : -1;
  }

  socket_t socket() const { return static_cast<socket_t>(socket_.handle()); }

  // NOLINTBEGIN(readability-convert-member-functions-to-static)
  bool is_readable() const { return true; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  void get_remote_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
  time_t duration() const { return 0; }
  // NOLINTEND(readability-convert-member-functions-to-static)

 private:
  // Between looks at the stop flag.
  static constexpr Milliseconds kPause{50};

  static bool is_over(Deadline deadline) { return SignalTrap::stop_flag() || SteadyClock::now() > deadline; }

  bool receive() {
    while (refusal_ == 0) {
      const bool is_large = received_ >= kLongestHead;
      if (is_large && in_head_) refusal_ = 431;
      if (is_over(deadline_)) refusal_ = 408;
      if (refusal_ != 0) break;
      const std::size_t room = is_large ? buffer_.size() : std::min(buffer_.size(), kLongestHead - received_);
      if (is_large && !has_place_) {
        has_place_ = large_bodies_.try_acquire_for(kPause);
      } else if (const std::optional<std::size_t> size = receive_some(socket_, {buffer_.data(), room}, kPause)) {
        received_ += *size;
        unread_ = {buffer_.data(), *size};
        return *size > 0;
      }
    }
    return false;
  }

  File socket_;
  std::counting_semaphore<>& large_bodies_;
  bool has_place_ = false;
  bool in_head_ = true;
  bool answered_ = false;
  Deadline deadline_ = deadline_in(kTimeForHead);
  int refusal_ = 0;
  std::size_t received_ = 0;
  std::array<char, 8192> buffer_{};
  std::string_view unread_;
};
// NOLINTEND(modernize-use-override)

}  // namespace antibase
