// The tables of one game on a board with power-ups, in a scratch folder and within a budget. For one thread.
#pragma once

#include <compare>
#include <set>

#include "engine/engine.h"
#include "generator/plan/game_needs.h"
#include "generator/schedule/progress.h"
#include "system/scratch_folder.h"

namespace antibase {

class GameTables {
 public:
  // Throws WriteError.
  explicit GameTables(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Drops the tables that can no longer arise, or that the budget has no room for.
  void update_for(const TableRequest& request);

  // Builds for a second or two, and returns false if there is nothing to build. It throws what `generate` does.
  bool build_more(const TableRequest& request, const ProgressObserver& observer);

 private:
  struct Limits {
    std::uint64_t memory_bytes = 0;
    std::uint64_t disk_bytes = 0;

    bool operator==(const Limits&) const = default;
  };

  // What the memory for building a table mostly depends on.
  struct TableSize {
    int men = 0;
    int power_ups = 0;

    auto operator<=>(const TableSize&) const = default;
  };

  TableWeights weights_for(const TableRequest& request);
  bool is_too_large(const TableId& table, int spawn_limit) const;
  void record_built_tables(const Plan& plan, SearchTables& tables);
  void drop(const TableId& table);
  std::uint64_t bytes_of(const TableId& table) const;
  std::string build_status() const;

  ScratchFolder folder_;
  std::set<TableId> built_;
  std::uint64_t bytes_ = 0;
  int spawn_limit_ = 0;

  // By the position, and by the searches.
  TableWeights likely_;
  TableWeights demand_;

  // What has not fitted these limits: the men and the power-ups of tables, and any more bytes.
  Limits limits_;
  std::set<TableSize> too_large_;
  bool is_full_ = false;
};

}  // namespace antibase
