#include "generator/plan/game_needs.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "generator/plan/costs.h"
#include "probe/dependencies.h"

namespace antibase::generator {
namespace {

// For each kind of power-up, the fraction still on the board at the end of a game. It is measured in the engine's own
// games that reach six men.
constexpr std::array<double, kPowerUps.size()> kChanceToStay{0.14, 0.44, 0.17};

// Even an endgame is assumed to have this fraction of a whole game's moves still to come.
constexpr double kLeastShareToCome = 0.15;

constexpr std::size_t kMostLikelyBoards = 256;
constexpr std::size_t kMostLikelyMaterials = 32;

template <class Item>
struct Chance {
  double weight = 0;
  Item item{};
  auto operator<=>(const Chance&) const = default;
};

template <class Item>
using Chances = std::vector<Chance<Item>>;

template <class Item>
void keep_likeliest(Chances<Item>& chances, std::size_t most) {
  std::ranges::sort(chances, std::greater());
  if (chances.size() > most) chances.resize(most);
}

bool side_may_become(Material later, Color color, const Position& position, const Board& board) {
  const Material now = position.material();
  const auto taken = [&](PowerUp power_up) {
    return count(position.board().power_ups[power_up] & ~board.power_ups[power_up]);
  };
  const auto may_have = [&](Kind kind) {
    const std::span<const Kind> promotions = position.rules().promotions();
    return now.count({color, kind}) > 0 || (kind == kQueen && taken(kUpgrade) > 0) ||
           (now.count({color, kPawn}) > 0 && std::ranges::find(promotions, kind) != promotions.end());
  };
  return later.men(color) <= now.men(color) + taken(kSpawn) &&
         std::ranges::all_of(kKinds, [&](Kind kind) { return later.count({color, kind}) == 0 || may_have(kind); });
}

// Assumes that every set of the present men is equally likely to be the one that survives.
Chances<Material> likely_materials(const Position& position, int men) {
  const Material now = position.material();
  const bool is_royal = position.rules().royal_king;
  std::map<Material, double> ways{{is_royal ? Material().with({kWhite, kKing}).with({kBlack, kKing}) : Material(), 1}};
  while (!ways.empty() && ways.begin()->first.men() < men) {
    std::map<Material, double> longer;
    for (const auto& [material, orders] : ways) {
      for (const Color color : kColors) {
        for (const Kind kind : kKinds) {
          const int others = now.count({color, kind}) - material.count({color, kind});
          if (others > 0) longer[material.with({color, kind})] += orders * others;
        }
      }
    }
    ways = std::move(longer);
  }
  Chances<Material> chances;
  double all = 0;
  for (const auto& [material, orders] : ways) {
    if (probe::TableId{&position.rules(), {}, material}.finished()) continue;
    chances.push_back({orders, material});
    all += orders;
  }
  keep_likeliest(chances, kMostLikelyMaterials);
  for (auto& [chance, material] : chances) chance /= all;
  return chances;
}

Chances<Board> likely_boards(const Position& position, int men) {
  constexpr double kMenOfAGame = 32;
  const int captures = count(position.men()) - men;
  const double share_to_come = std::clamp(captures / (kMenOfAGame - men), kLeastShareToCome, 1.0);
  Chances<Board> chances{{1, position.board()}};
  for (const PowerUp power_up : kPowerUps) {
    const double stays = std::pow(kChanceToStay[power_up], share_to_come);
    for (const Square square : Squares(position.board().power_ups[power_up])) {
      for (std::size_t place = chances.size(); place-- > 0;) {
        const auto [chance, board] = chances[place];
        chances[place].weight = chance * stays;
        chances.push_back({chance * (1 - stays), board.without_power_ups(bit(square))});
      }
      keep_likeliest(chances, kMostLikelyBoards);
    }
  }
  return chances;
}

// Ranks the unbuilt tables by weight over cost, the best first. A table depends on its own material with every subset
// of its power-ups, so its cost is estimated from how many of those are missing.
Chances<probe::TableId> worth_for_cost(const TableWeights& weights, const std::set<probe::TableId>& built) {
  std::map<Material, std::vector<Bitboard>> built_subsets;
  for (const probe::TableId& table : built) built_subsets[table.material].push_back(table.board.all_power_ups());
  Chances<probe::TableId> ranked;
  for (const auto& [table, weight] : weights) {
    if (built.contains(table)) continue;
    const Bitboard own = table.board.all_power_ups();
    const auto there =
        std::ranges::count_if(built_subsets[table.material], [own](Bitboard subset) { return (subset & ~own) == 0; });
    const double missing = std::max(std::ldexp(1, count(own)) - static_cast<double>(there), 1.0);
    ranked.push_back({weight / (missing * std::pow(kSquares, table.material.men())), table});
  }
  std::ranges::sort(ranked, std::greater());
  return ranked;
}

class NextTables {
 public:
  NextTables(const std::set<probe::TableId>& built, int spawn_limit, double seconds)
      : built_(built), spawn_limit_(spawn_limit), seconds_left_(seconds) {}

  // Returns whether there is time for more.
  bool add(const probe::TableId& table) {
    if (built_.contains(table) || !seen_.insert(table).second) return true;
    for (const probe::TableId& below : probe::dependencies(table, std::max(spawn_limit_, table.material.men()))) {
      if (!add(below)) return false;
    }
    tables_.push_back(table);
    seconds_left_ -= seconds_to_solve(table, probe::Metric::kDtz);
    return seconds_left_ > 0;
  }

  const std::vector<probe::TableId>& tables() const { return tables_; }

 private:
  const std::set<probe::TableId>& built_;
  int spawn_limit_;
  double seconds_left_;
  std::set<probe::TableId> seen_;
  std::vector<probe::TableId> tables_;
};

}  // namespace

bool may_arise(const probe::TableId& table, const Position& position) {
  const auto may_become = [&](Material later) {
    return std::ranges::all_of(kColors,
                               [&](Color color) { return side_may_become(later, color, position, table.board); });
  };
  return table.rules->name == position.rules().tables && position.board().may_become(table.board) &&
         (may_become(table.material) || may_become(table.material.colors_swapped()));
}

TableWeights likely_tables(const Position& position, int men) {
  men = std::min(men, count(position.men()));
  const Chances<Material> materials = likely_materials(position, men);
  TableWeights weights;
  for (const auto& [chance_of_board, board] : likely_boards(position, men)) {
    for (const auto& [chance, material] : materials)
      weights[probe::table_of(position.rules(), board, material)] += chance_of_board * chance;
  }
  return weights;
}

std::vector<probe::TableId> next_tables(const TableWeights& weights, const std::set<probe::TableId>& built,
                                        int spawn_limit, double seconds) {
  NextTables next(built, spawn_limit, seconds);
  for (const auto& [worth, table] : worth_for_cost(weights, built)) {
    if (!next.add(table)) break;
  }
  return next.tables();
}

}  // namespace antibase::generator
