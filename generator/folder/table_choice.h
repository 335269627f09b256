// The tables that the words of `generate`, `copy` and `remove` choose.
#pragma once

#include <set>
#include <vector>

#include "app/commands/commands.h"

namespace antibase {

struct ChosenTables {
  std::set<TableId> named;    // as a material or by a position
  std::set<TableId> matched;  // by a pattern, by their men, or by lying in the folder
  bool has_position = false;

  std::vector<TableId> all() const;
};

// Without --men, a pattern for tables that are still to be built has one man for each wildcard. For partial
// tables, --men counts no spawns.
enum class Purpose : std::uint8_t { kBuilding, kBuildingPartial, kFinding };

// A choice that names no table takes all that lie in `folders`. Throws InputError, OutOfReach and FileError.
ChosenTables choose_tables(const Settings& settings, const TableChoice& choice, Purpose purpose,
                           const std::vector<std::filesystem::path>& folders);

}  // namespace antibase
