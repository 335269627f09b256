#include "engine/search/search_tables.h"

#include <utility>

namespace antibase {

void SearchTables::add_notice(const std::string& notice) {
  const std::scoped_lock lock(mutex_);
  if (past_notices_.insert(notice).second) notices_.push_back(notice);
}

std::vector<std::string> SearchTables::take_notices() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(notices_, {}) : std::vector<std::string>();
}

void SearchTables::set_news(std::string news) {
  const std::scoped_lock lock(mutex_);
  news_.swap(news);
}

std::string SearchTables::take_news() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(news_, {}) : std::string();
}

void SearchTables::add_wishes(const Wishes& wishes) {
  if (wishes.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& [table, weight] : wishes) wishes_[table] += weight;
}

SearchTables::Wishes SearchTables::take_wishes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(wishes_, {});
}

}  // namespace antibase
