// The tables that a user chooses, to build, copy, remove or search them.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/input_error.h"
#include "generator/folder/scope.h"
#include "generator/plan/choice.h"

namespace antibase {

struct TableChoice {
  std::vector<Material> materials{};
  std::vector<MaterialPattern> patterns{};

  // Each stands for the tables that hold its value, by its own rules and board.
  std::vector<Position> positions{};

  // With patterns, the most men that they may match. Without, it adds every table of at most this many men.
  std::optional<int> men{};

  bool pawnless = false;

  // If not, it stands for all that the folders hold.
  bool names_tables() const { return !materials.empty() || !patterns.empty() || !positions.empty() || men; }
};

// If the choice gives no number of men, a pattern for building has one man for each wildcard, and one for stored tables
// has any number. For full tables, the spawns that are left on the board count as men.
enum class Purpose : std::uint8_t { kBuilding, kBuildingPartial, kStoredTables };

struct ChosenTables {
  // By a material or a position. It is an error if one of these is needed, and is missing.
  std::set<TableId> named;

  // By a pattern, by their men, or by lying in a folder.
  std::set<TableId> matched;

  std::vector<TableId> all() const;
};

// Thrown if `pawnless` leaves out every table that was chosen.
class OnlyTablesWithPawns : public InputError {
 public:
  OnlyTablesWithPawns() : InputError("every table chosen has a pawn") {}
};

// A table file whose name or place is wrong goes to `on_stray_file`. Throws InputError, OutOfReach and FileError.
ChosenTables choose_tables(const FolderScope& scope, const TableChoice& choice, Purpose purpose,
                           const JobContext::ProblemObserver& on_stray_file);

}  // namespace antibase
