#include "engine/search/search_tables.h"

#include <utility>

#include "probe/folder.h"

namespace antibase {

int Tables::most_men(const Rules& rules, const Board& board) {
  const std::pair key(&rules, board);
  if (const std::scoped_lock lock(mutex_); most_men_.contains(key)) return most_men_[key];
  const int most = antibase::most_men(store_.folders(), rules, board);
  const std::scoped_lock lock(mutex_);
  return most_men_[key] = most;
}

void Tables::rescan() {
  store_.rescan();
  proofs_.rescan();
  const std::scoped_lock lock(mutex_);
  most_men_.clear();
}

void Tables::add_notice(const std::string& notice) {
  const std::scoped_lock lock(mutex_);
  if (past_notices_.insert(notice).second) notices_.push_back(notice);
}

std::vector<std::string> Tables::take_notices() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(notices_, {}) : std::vector<std::string>();
}

void Tables::set_news(std::string news) {
  const std::scoped_lock lock(mutex_);
  news_.swap(news);
}

std::string Tables::take_news() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(news_, {}) : std::string();
}

void Tables::add_wishes(const Wishes& wishes) {
  if (wishes.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& [table, weight] : wishes) wishes_[table] += weight;
}

Tables::Wishes Tables::take_wishes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(wishes_, {});
}

}  // namespace antibase
