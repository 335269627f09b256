// One client's socket, as the stream that cpp-httplib reads a request from and writes the answer to.
//
// It keeps the limits that the library's own stream cannot. The library's timeouts apply to each read or write, so a
// client that sends a byte every few seconds would keep its connection for ever. Version 0.11 limits the length of a
// header, but not their number. And the library does not limit how many large bodies are in memory at once.
#pragma once

#include <httplib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <semaphore>

#include "system/deadline.h"
#include "system/file.h"
#include "system/signal_trap.h"
#include "system/socket.h"

namespace antibase::app {

// The head is the request line and the headers. Later versions of the library refuse a line longer than this
// themselves, and give no reason.
inline constexpr std::size_t kLongestHead = std::size_t{32} << 10;
inline constexpr std::chrono::seconds kTimeForHead{5};

// The time to receive the body, and also the time for each write of the answer.
inline constexpr std::chrono::seconds kTimeForBody{20};

// NOLINTBEGIN(modernize-use-override): which of these the library has depends on its version
class Connection : public httplib::Stream {
 public:
  struct Refusal {
    int status;
    const char* reason;
  };

  // It owns the socket, and is for one thread. Before it reads more than kLongestHead bytes of a request, it takes a
  // permit from `large_bodies`, which it keeps until it is destroyed.
  Connection(int socket, std::counting_semaphore<>& large_bodies) : socket_(socket), large_bodies_(large_bodies) {}
  ~Connection() {
    if (has_permit_) large_bodies_.release();
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  std::optional<system::IpAddress> peer() const { return system::peer_address(socket_); }

  // Call it when the library has read the head.
  void start_body() {
    in_head_ = false;
    deadline_ = system::deadline_in(kTimeForBody);
  }

  // Set if the client went over a limit. The library's own answer is then dropped, and the caller should send this.
  std::optional<Refusal> refusal() const { return refusal_; }

  // Returns false if the client has gone or is too slow, or the server is stopping.
  bool send(std::string_view bytes) const {
    const system::Deadline deadline = system::deadline_in(kTimeForBody);
    while (!bytes.empty()) {
      const std::optional<std::size_t> sent = system::send_some(socket_, bytes, kPollInterval);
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
    return !refusal_ && send(text) ? static_cast<ssize_t>(size) : -1;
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
  // No wait is longer than this, so that the stop flag is noticed.
  static constexpr system::Milliseconds kPollInterval{50};

  static bool is_over(system::Deadline deadline) {
    return system::SignalTrap::stop_flag() || system::SteadyClock::now() > deadline;
  }

  // Refills `unread_`. Returns false if the client has gone or is refused.
  bool receive() {
    while (!refusal_) {
      const bool is_large = received_ >= kLongestHead;
      if (is_large && in_head_) refusal_ = Refusal{431, "the headers are too long"};
      if (is_over(deadline_)) refusal_ = Refusal{408, "the request came too slowly"};
      if (refusal_) break;
      const std::size_t room = is_large ? buffer_.size() : std::min(buffer_.size(), kLongestHead - received_);
      if (is_large && !has_permit_) {
        has_permit_ = large_bodies_.try_acquire_for(kPollInterval);
      } else if (const std::optional<std::size_t> size =
                     system::receive_some(socket_, {buffer_.data(), room}, kPollInterval)) {
        received_ += *size;
        unread_ = {buffer_.data(), *size};
        return *size > 0;
      }
    }
    return false;
  }

  system::File socket_;
  std::counting_semaphore<>& large_bodies_;
  bool has_permit_ = false;
  bool in_head_ = true;
  bool answered_ = false;
  system::Deadline deadline_ = system::deadline_in(kTimeForHead);
  std::optional<Refusal> refusal_;
  std::size_t received_ = 0;
  std::array<char, 8192> buffer_{};
  std::string_view unread_;
};
// NOLINTEND(modernize-use-override)

}  // namespace antibase::app
