// The tablebase that a search consults, with the messages that pass between the search and whoever builds its tables.
// Thread-safe.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "probe/tablebase.h"

namespace antibase {

class SearchTables : public Tables {
 public:
  using Tables::Tables;

  // Keeps a message for the user, unless the same was kept before.
  void add_notice(const std::string& notice);

  // What has been built, in place of any news that the user has not had yet.
  void set_build_status(std::string status);

  // These two never wait for another thread, and then have nothing.
  std::vector<std::string> take_notices();
  std::string take_build_status();

  // The tables that searches have lacked, with how much each would have helped.
  using TableDemand = std::map<TableId, double>;
  void add_demand(const TableDemand& demand);
  TableDemand take_demand();

 private:
  std::mutex mutex_;
  std::set<std::string> past_notices_;
  std::vector<std::string> notices_;
  std::string build_status_;
  TableDemand demand_;
};

}  // namespace antibase
