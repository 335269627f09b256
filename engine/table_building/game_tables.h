// Builds the tables that one game on a board with power-ups needs, within limits on memory and disk. It owns a scratch
// folder, which is removed with it. Not thread-safe.
#pragma once

#include <compare>
#include <set>

#include "engine/engine.h"
#include "generator/plan/game_needs.h"
#include "generator/schedule/progress.h"
#include "system/scratch_folder.h"

namespace antibase::engine {

class GameTables {
 public:
  // Creates the folder. Throws WriteError.
  explicit GameTables(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Takes in the game's new position and limits. It deletes the tables that can no longer arise, or that no longer fit
  // on the disk.
  void update_for(const TableRequest& request);

  // Builds the most useful missing tables, for a second or two. Returns false if there is nothing to build, or no room
  // for more. Throws what `generate` throws.
  bool build_more(const TableRequest& request, const generator::ProgressObserver& observer);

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

  generator::TableWeights weights_for(const TableRequest& request);
  bool is_too_large(const probe::TableId& table, int spawn_limit) const;
  void record_built_tables(const generator::Plan& plan, SearchTables& tables);
  void drop(const probe::TableId& table);
  std::uint64_t bytes_of(const probe::TableId& table) const;
  std::string build_status() const;

  system::ScratchFolder folder_;
  std::set<probe::TableId> built_;
  std::uint64_t bytes_ = 0;
  int spawn_limit_ = 0;

  // How useful each table would be: as forecast from the position, and as reported by the searches that lacked it.
  generator::TableWeights likely_;
  generator::TableWeights demand_;

  // What has not fitted within `limits_`: the sizes of table that need too much memory, and whether the disk is full.
  Limits limits_;
  std::set<TableSize> too_large_;
  bool is_full_ = false;
};

}  // namespace antibase::engine
