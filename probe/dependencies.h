// A table's dependencies: the other tables that its captures, promotions and power-ups lead to. Such a move is an exit.
// These functions read no files.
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

namespace antibase::probe {

// One side to move of a table, as `orient` gives it.
struct TableSide {
  TableId table;
  Color turn = kWhite;

  auto operator<=>(const TableSide&) const = default;
};

// The state just after `man` has taken the power-up on `square`, where he now stands. `after` has the new board and
// material.
struct Landing {
  TableId after;
  Piece man;
  Square square = kNoSquare;

  Orientation orientation() const { return orient(*after.rules, after.board, after.material, opponent(man.color)); }
  auto operator<=>(const Landing&) const = default;
};

// The result for the side to move, if the men on the board are enough to tell it.
std::optional<Result> result_by_material(const Rules& rules, Material material, Color turn);

// Each list below is sorted, has no duplicates, and leaves out the tables that `result_by_material` answers. On a board
// with many holes, it may include a table that no move can really reach.

// The tables that the captures of `mover` lead to, not counting en passant.
std::vector<TableSide> capture_targets(const TableId& table, Color mover);

// The other tables that the moves of either side lead to, except those with more men than the spawn limit.
std::vector<TableSide> exit_targets(const TableId& table, int spawn_limit = kNoSpawnLimit);

struct SplitTargets {
  std::vector<Landing> landings;
  std::vector<TableSide> others;
};

// Like `exit_targets`, but the landings for which `is_apart` returns true are listed as landings, in place of their
// tables. `is_apart` may be null.
SplitTargets split_exit_targets(const TableId& table, int spawn_limit, bool (*is_apart)(const Landing&));

// The tables that must be in the folder before this one is solved.
std::vector<TableId> dependencies(const TableId& table, int spawn_limit = kNoSpawnLimit);

// The files without which this one cannot answer for all its positions.
std::vector<FileId> files_needed_by(const FileId& file, int spawn_limit);

// Whether finding this table's results may need dtz files. A power-up can leave a royal king attacked. No table stores
// such a position, and its result can depend on the dtz after the next move.
inline bool results_need_dtz(const TableId& table) {
  return table.rules->royal_king && table.board.all_power_ups() != 0;
}

// A sort key that puts each table after all its dependencies.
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

// Each subset of a board's power-ups has its own tables. Throws OutOfReach if the number of subsets, or `tables`, is
// above kMostRelatedTables.
void check_table_count(const Board& board, std::size_t tables);

struct Dependencies {
  int spawn_limit = kNoSpawnLimit;  // kNoSpawnLimit if no spawn could pass the limit
  std::vector<TableId> tables{};
};
using DependencyMap = std::map<TableId, Dependencies>;

// Gives the least spawn limit that the caller wants for a table.
using SpawnLimits = std::function<int(const TableId&)>;

// Adds `root` and every table that it leads to. A table's spawn limit is at least its number of men, and at least the
// limit of any table that leads to it. If `limits` is empty, every table is full. Throws OutOfReach.
void add_dependencies(const TableId& root, DependencyMap& tables, const SpawnLimits& limits = {});

}  // namespace antibase::probe
