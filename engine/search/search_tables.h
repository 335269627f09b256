// The tables that a search probes, together with the messages that pass between the searches, the table builder and the
// user. Thread-safe.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "probe/tablebase.h"

namespace antibase::engine {

class SearchTables : public probe::Tablebase {
 public:
  using probe::Tablebase::Tablebase;

  // Queues a warning for the user. Each distinct text is shown only once.
  void add_notice(const std::string& notice);

  // Describes the tables built so far. It replaces any status that has not been taken yet.
  void set_build_status(std::string status);

  // These two never block, so that they cannot delay an answer. If another thread holds the lock, they return nothing,
  // and the messages stay for the next call.
  std::vector<std::string> take_notices();
  std::string take_build_status();

  // The tables that searches have lacked, each with a weight for how much it would have helped.
  using TableDemand = std::map<probe::TableId, double>;
  void add_demand(const TableDemand& demand);
  TableDemand take_demand();

 private:
  std::mutex mutex_;
  std::set<std::string> past_notices_;
  std::vector<std::string> notices_;
  std::string build_status_;
  TableDemand demand_;
};

}  // namespace antibase::engine
