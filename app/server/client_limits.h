// What one client of a public server may use: so many requests a second, and so many of a thing at once. Both classes
// are thread-safe.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "app/server/access.h"
#include "system/deadline.h"

namespace antibase::app {

// A token bucket for each client.
class RateLimit {
 public:
  // A client that has been idle may make this many seconds' requests at once.
  static constexpr std::chrono::seconds kBurst{10};

  // Beyond this many clients, it forgets the one that has used the least of its allowance.
  static constexpr std::size_t kMostClients = 16384;

  explicit RateLimit(int requests_a_second) : requests_a_second_(requests_a_second) {}

  // Counts a request, and returns nothing. If the client is over the limit, it counts nothing, and returns how long the
  // client must wait. `weight` is the number of requests that this one counts as.
  std::optional<std::chrono::seconds> wait_for(const Client& client, system::SteadyClock::time_point now,
                                               double weight = 1);

  std::size_t clients() const;

 private:
  const int requests_a_second_;
  mutable std::mutex mutex_;

  // When each client will have its whole allowance again. Both hold the same pairs.
  std::map<Client, system::Deadline> refilled_at_;
  std::set<std::pair<system::Deadline, Client>> by_time_;
};

// Counts how many of something, such as connections, each client holds. It remembers only clients that hold some.
class Quota {
 public:
  // Destroying it gives the share back. It must not outlive the Quota.
  using Share = std::shared_ptr<void>;

  explicit Quota(int most_each) : most_each_(most_each) {}

  // If the client already holds the most that it may, `try_take` returns null, and `take` waits.
  [[nodiscard]] Share try_take(const Client& client);
  [[nodiscard]] Share take(const Client& client);

 private:
  // The caller must hold the mutex.
  bool has_room(const Client& client) const;

  // `lock` must hold the mutex, and is unlocked.
  Share add_share(const Client& client, std::unique_lock<std::mutex>& lock);

  const int most_each_;
  std::mutex mutex_;
  std::condition_variable given_back_;
  std::map<Client, int> held_;
};

}  // namespace antibase::app
