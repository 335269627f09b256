#include "engine/search/search_tables.h"

#include <utility>

namespace antibase::engine {

void SearchTables::add_notice(const std::string& notice) {
  const std::scoped_lock lock(mutex_);
  if (past_notices_.insert(notice).second) notices_.push_back(notice);
}

std::vector<std::string> SearchTables::take_notices() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(notices_, {}) : std::vector<std::string>();
}

void SearchTables::set_build_status(std::string status) {
  const std::scoped_lock lock(mutex_);
  build_status_.swap(status);
}

std::string SearchTables::take_build_status() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(build_status_, {}) : std::string();
}

void SearchTables::add_demand(const TableDemand& demand) {
  if (demand.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& [table, weight] : demand) demand_[table] += weight;
}

SearchTables::TableDemand SearchTables::take_demand() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(demand_, {});
}

}  // namespace antibase::engine
