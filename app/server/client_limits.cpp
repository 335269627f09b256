#include "app/server/client_limits.h"

#include <algorithm>

namespace antibase::app {

std::optional<std::chrono::seconds> RateLimit::wait_for(const Client& client, system::SteadyClock::time_point now,
                                                        double weight) {
  const auto cost =
      std::chrono::floor<system::SteadyClock::duration>(std::chrono::duration<double>(weight / requests_a_second_));
  const std::scoped_lock lock(mutex_);
  const auto known = refilled_at_.find(client);
  const system::Deadline refilled = (known == refilled_at_.end() ? now : std::max(now, known->second)) + cost;
  if (refilled > now + kBurst) return std::chrono::ceil<std::chrono::seconds>(refilled - now - kBurst);
  if (known != refilled_at_.end()) {
    by_time_.erase({known->second, client});
  } else if (refilled_at_.size() == kMostClients) {
    refilled_at_.erase(by_time_.begin()->second);
    by_time_.erase(by_time_.begin());
  }
  refilled_at_[client] = refilled;
  by_time_.emplace(refilled, client);
  return std::nullopt;
}

std::size_t RateLimit::clients() const {
  const std::scoped_lock lock(mutex_);
  return refilled_at_.size();
}

Quota::Share Quota::try_take(const Client& client) {
  std::unique_lock lock(mutex_);
  return has_room(client) ? add_share(client, lock) : nullptr;
}

Quota::Share Quota::take(const Client& client) {
  std::unique_lock lock(mutex_);
  given_back_.wait(lock, [&] { return has_room(client); });
  return add_share(client, lock);
}

bool Quota::has_room(const Client& client) const {
  const auto held = held_.find(client);
  return held == held_.end() || held->second < most_each_;
}

Quota::Share Quota::add_share(const Client& client, std::unique_lock<std::mutex>& lock) {
  ++held_[client];
  // If the share cannot be allocated, it is given back at once, which takes the mutex.
  lock.unlock();
  return {this, [client](Quota* quota) {
            const std::scoped_lock giving_back(quota->mutex_);
            if (--quota->held_[client] == 0) quota->held_.erase(client);
            quota->given_back_.notify_all();
          }};
}

}  // namespace antibase::app
