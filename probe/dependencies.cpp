#include "probe/dependencies.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

namespace antibase::probe {
namespace {

template <class Item>
std::vector<Item> sorted_and_distinct(std::vector<Item> items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

// Lists the tables that one side's moves lead to.
class TargetList {
 public:
  TargetList(const TableId& table, Color mover, SplitTargets& targets, bool (*is_apart)(const Landing&) = nullptr)
      : table_(table), rules_(*table.rules), pawn_{mover, kPawn}, targets_(targets), is_apart_(is_apart) {}

  void add_captures() {
    const Bitboard promotion_squares = table_.board.promotion_squares(pawn_.color);
    for (const Kind kind : kKinds) {
      const Piece victim{opponent(pawn_.color), kind};
      if (!has(victim) || (kind == kKing && rules_.royal_king)) continue;
      const Material rest = table_.material.without(victim);
      add(table_.board, rest);
      if (has(pawn_) && (promotion_squares & table_.board.squares_for(victim)) != 0) add_promotions(rest);
    }
  }

  void add_other_exits() {
    if (has(pawn_)) add_promotions(table_.material);
    for (const Square square : Squares(table_.board.all_power_ups())) {
      for (const Kind kind : kKinds) {
        if (kind != kPawn && has({pawn_.color, kind})) add_power_up({pawn_.color, kind}, square, table_.material);
      }
      if (has(pawn_)) add_pawn_landings(square);
    }
  }

 private:
  bool has(Piece piece) const { return table_.material.count(piece) > 0; }

  void add(const Board& board, Material material) {
    const Color turn = opponent(pawn_.color);
    if (result_by_material(rules_, material, turn)) return;
    const Orientation orientation = orient(rules_, board, material, turn);
    targets_.others.push_back({orientation.table, orientation.turn});
  }

  void add_landing(const Board& board, Material material, Piece man, Square square) {
    const Landing landing{{&rules_, board, material}, man, square};
    if (is_apart_ != nullptr && !result_by_material(rules_, material, opponent(man.color)) && is_apart_(landing)) {
      targets_.landings.push_back(landing);
    } else {
      add(board, material);
    }
  }

  void add_promotions(Material material) {
    for (const Kind kind : rules_.promotions()) add(table_.board, material.without(pawn_).with({pawn_.color, kind}));
  }

  void add_pawn_landings(Square square) {
    const int rank = relative_rank(pawn_.color, rank_of(square));
    if (rank < 2) return;
    if (contains(table_.board.promotion_squares(pawn_.color), square)) {
      for (const Kind kind : rules_.promotions()) {
        const Piece promoted{pawn_.color, kind};
        add_power_up(promoted, square, table_.material.without(pawn_).with(promoted));
      }
    } else {
      add_power_up(pawn_, square, table_.material);
    }
    // An en passant capture that lands on an upgrade takes nothing, which the lines above cover.
    const Piece victim{opponent(pawn_.color), kPawn};
    if (rank == 5 && rules_.en_passant && has(victim) && table_.board.power_up_at(square) != kUpgrade) {
      add_power_up(pawn_, square, table_.material.without(victim));
    }
  }

  // `material` counts `piece`, which has just landed on `square`.
  void add_power_up(Piece piece, Square square, Material material) {
    const Board board = table_.board.without_power_ups(bit(square));
    const std::optional<PowerUp> power_up = table_.board.power_up_at(square);
    if (piece.kind == kKing) {
      add_landing(board, material, piece, square);
    } else if (power_up == kUpgrade) {
      const Piece queen{piece.color, kQueen};
      add_landing(board, material.without(piece).with(queen), queen, square);
    } else if (power_up == kDestroy) {
      add(board, material.without(piece));
    } else {
      // The new man appears on a later site only if other men block all the earlier sites.
      int others = material.men() - 1;
      for (const SpawnSite site : board.spawn_sites(piece, square)) {
        if (others-- >= 0) add_landing(board, material.with({piece.color, site.kind}), piece, square);
      }
      if (others >= 0) add_landing(board, material, piece, square);
    }
  }

  const TableId& table_;
  const Rules& rules_;
  Piece pawn_;  // of the side that moves
  SplitTargets& targets_;
  bool (*is_apart_)(const Landing&);
};

}  // namespace

std::optional<Result> result_by_material(const Rules& rules, Material material, Color turn) {
  const bool other_is_bare = material.men(opponent(turn)) <= rules.bare_men();
  if (material.men(turn) > rules.bare_men()) return other_is_bare ? std::optional(Result::kLoss) : std::nullopt;
  const bool may_lose_by_mate = rules.checkmated == Result::kLoss && !other_is_bare;
  return may_lose_by_mate ? std::nullopt : std::optional(Result::kWin);
}

std::vector<TableSide> capture_targets(const TableId& table, Color mover) {
  SplitTargets targets;
  if (!table.finished()) TargetList(table, mover, targets).add_captures();
  return sorted_and_distinct(std::move(targets.others));
}

std::vector<TableSide> exit_targets(const TableId& table, int spawn_limit) {
  return split_exit_targets(table, spawn_limit, nullptr).others;
}

SplitTargets split_exit_targets(const TableId& table, int spawn_limit, bool (*is_apart)(const Landing&)) {
  SplitTargets targets;
  if (table.finished()) return targets;
  for (const Color mover : kColors) {
    TargetList list(table, mover, targets, is_apart);
    list.add_captures();
    list.add_other_exits();
  }
  std::erase_if(targets.landings, [&](const Landing& landing) { return landing.after.material.men() > spawn_limit; });
  std::erase_if(targets.others, [&](const TableSide& target) { return target.table.material.men() > spawn_limit; });
  return {sorted_and_distinct(std::move(targets.landings)), sorted_and_distinct(std::move(targets.others))};
}

std::vector<TableId> dependencies(const TableId& table, int spawn_limit) {
  std::vector<TableId> tables;
  for (const TableSide& target : exit_targets(table, spawn_limit)) {
    if (!target.table.finished()) tables.push_back(target.table);
  }
  return sorted_and_distinct(std::move(tables));
}

std::vector<FileId> files_needed_by(const FileId& file, int spawn_limit) {
  std::vector<FileId> needed;
  if (file.metric != Metric::kWdl) needed.push_back({file.table, Metric::kWdl});
  for (const TableId& below : dependencies(file.table, spawn_limit)) {
    needed.push_back({below, file.metric == Metric::kDtw ? Metric::kDtw : Metric::kWdl});
    if (results_need_dtz(file.table)) needed.push_back({below, Metric::kDtz});
  }
  return needed;
}

void check_table_count(const Board& board, std::size_t tables) {
  const int power_ups = count(board.all_power_ups());
  if (tables <= kMostRelatedTables && std::cmp_less(power_ups, std::bit_width(kMostRelatedTables))) return;
  throw OutOfReach("this needs more than " + std::to_string(kMostRelatedTables) +
                   " tables, because each subset of the board's " + std::to_string(power_ups) +
                   " power-ups has its own; use fewer power-ups or fewer men");
}

void add_dependencies(const TableId& root, DependencyMap& tables, const SpawnLimits& limits) {
  for (std::vector<std::pair<TableId, int>> unseen{{root, limits ? 0 : kNoSpawnLimit}}; !unseen.empty();) {
    auto [table, limit] = unseen.back();
    unseen.pop_back();
    const auto known = tables.find(table);
    if (known != tables.end() && known->second.spawn_limit >= limit) continue;
    limit = std::max(limit, table.material.men());
    if (table.may_spawn_past(limit) && limits) limit = std::max(limit, limits(table));
    if (table.material.men() > kMostMen) {
      throw OutOfReach("through the board's spawns, " + root.material.name() + " leads to " + table.material.name() +
                       ", and a table holds at most " + std::to_string(kMostMen) +
                       " men; use fewer spawns or fewer men");
    }
    if (!table.finished()) check_table_count(root.board, tables.size() + 1);
    if (!table.may_spawn_past(limit)) limit = kNoSpawnLimit;
    const Dependencies& needs = tables[table] = {limit, dependencies(table, limit)};
    for (const TableId& below : needs.tables) unseen.emplace_back(below, limit);
  }
}

}  // namespace antibase::probe
