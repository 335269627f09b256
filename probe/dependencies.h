// The tables that a table's zeroing moves lead to.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "probe/format/table_id.h"

namespace antibase {

// One side to move of a table, as `orient` gives it.
struct TableSide {
  TableId table;
  Color turn = kWhite;

  auto operator<=>(const TableSide&) const = default;
};

// A man has just taken the power-up on `square`, and stands there. The board and the men are as they then are.
struct Landing {
  TableId after;
  Piece man;
  Square square = kNoSquare;

  Orientation orientation() const { return orient(*after.rules, after.board, after.material, opponent(man.color)); }
  auto operator<=>(const Landing&) const = default;
};

// The result for the side to move, if the men on the board are enough to tell it.
std::optional<Result> result_by_material(const Rules& rules, Material material, Color turn);

// Each list is sorted, holds nothing twice, and leaves out what `result_by_material` answers.
// It may hold a table that no move reaches on a cramped board.

// Where the captures of `mover` lead, en passant aside.
std::vector<TableSide> capture_targets(const TableId& table, Color mover);

// Where the moves of both sides lead, other than to the table itself or past the spawn limit.
std::vector<TableSide> exit_targets(const TableId& table, int spawn_limit = kNoSpawnLimit);

struct SplitTargets {
  std::vector<Landing> landings;
  std::vector<TableSide> others;
};

// The same, with the chosen landings apart.
SplitTargets split_exit_targets(const TableId& table, int spawn_limit, bool (*is_apart)(const Landing&));

// The tables that must be in the folder before this one is solved.
std::vector<TableId> dependencies(const TableId& table, int spawn_limit = kNoSpawnLimit);

// The files without which this one cannot answer for all its positions.
std::vector<FileId> files_needed_by(const FileId& file, int spawn_limit);

// A power-up can leave a royal king attacked. No table stores that, and its result can turn on the next one's dtz.
inline bool results_need_dtz(const TableId& table) {
  return table.rules->royal_king && table.board.all_power_ups() != 0;
}

// A table comes after all that it depends on.
inline auto build_order(const TableId& table) {
  return std::tuple(table.material.men() + count(table.board.power_ups[kSpawn]), count(table.board.all_power_ups()),
                    table.material.pawns(), table);
}

inline constexpr std::size_t kMostRelatedTables = 50'000;

// The tables needed are too many or too large. The message gives their size and the cause.
class OutOfReach : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each subset of a board's power-ups has its own tables. Throws OutOfReach if that, or `tables`, is too many.
void check_table_count(const Board& board, std::size_t tables);

struct Dependencies {
  int spawn_limit = kNoSpawnLimit;  // none if no spawn could pass it
  std::vector<TableId> tables{};
};
using DependencyMap = std::map<TableId, Dependencies>;

// The least spawn limit that is wanted of a table.
using SpawnLimits = std::function<int(const TableId&)>;

// Adds `root` and all that it leads to. A table's spawn limit is also at least its men, and that of any table that
// leads to it. With no `limits`, all are full. Throws OutOfReach.
void add_dependencies(const TableId& root, DependencyMap& tables, const SpawnLimits& limits = {});

}  // namespace antibase
