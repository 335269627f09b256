// The tables that a user chooses, to build, copy, remove or search them.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/input_error.h"
#include "generator/folder/scope.h"
#include "generator/plan/choice.h"

namespace antibase::generator {

struct TableChoice {
  std::vector<Material> materials{};
  std::vector<MaterialPattern> patterns{};

  // Each stands for the tables that hold its value, by its own rules and board.
  std::vector<Position> positions{};

  // With patterns, the most men that they may match. Without, it adds every table of at most this many men.
  std::optional<int> men{};

  bool pawnless = false;

  // A choice that names no tables stands for every table in the folders.
  bool names_tables() const { return !materials.empty() || !patterns.empty() || !positions.empty() || men; }
};

// What the tables are chosen for. It matters in two ways. If the choice gives no number of men, each wildcard of a
// pattern stands for one man when building, but a * matches any number of men in stored tables. And for full tables,
// the spawns that are left on the board count as men.
enum class Purpose : std::uint8_t { kBuilding, kBuildingPartial, kStoredTables };

struct ChosenTables {
  // The tables named by a material or a position. It is an error if one of these is needed and is missing.
  std::set<probe::TableId> named;

  // The tables chosen by a pattern, by their number of men, or by being in a folder.
  std::set<probe::TableId> matched;

  std::vector<probe::TableId> all() const;
};

// Thrown if `pawnless` leaves out every table that was chosen.
class OnlyTablesWithPawns : public InputError {
 public:
  OnlyTablesWithPawns() : InputError("every table chosen has a pawn") {}
};

// A table file whose name or place is wrong goes to `on_stray_file`. Throws InputError, OutOfReach and FileError.
ChosenTables choose_tables(const FolderScope& scope, const TableChoice& choice, Purpose purpose,
                           const JobContext::ProblemObserver& on_stray_file);

}  // namespace antibase::generator
