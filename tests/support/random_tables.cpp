#include "tests/support/random_tables.h"

#include <cmath>

#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/random_position.h"
#include "generator/plan/plan.h"

namespace antibase {
namespace {

Material random_material(const Rules& rules, int men, std::mt19937_64& random) {
  Material material;
  for (int man = 0; man < men; ++man) {
    const Color color = kColors[man < 2 * (rules.bare_men() + 1) ? man % 2 : random() % 2];
    Kind kind = random() % 3 == 0 ? kPawn : kKinds[random() % kKinds.size()];
    if (rules.royal_king && (man < 2) != (kind == kKing)) kind = man < 2 ? kKing : kPawn;
    material = material.with({color, kind});
  }
  return material;
}

bool is_quick_to_prove(const probe::TableId& wanted, double most_placements = 1'500'000) {
  probe::DependencyMap tables;
  probe::add_dependencies(wanted, tables);
  double placements = 0;
  for (const auto& [table, needs] : tables)
    placements += 10'000 + std::pow(count(table.board.floor()), table.material.men());
  return placements < most_placements;
}

}  // namespace

Board random_board(std::mt19937_64& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const int files = 2 + below(3);
  const int ranks = 3 + below(6);
  const bool centred = below(2) == 0;
  const int first_file = centred ? (8 - files) / 2 : below(9 - files);
  const int first_rank = centred ? (8 - ranks) / 2 : below(9 - ranks);
  Bitboard floor = 0;
  for (int square = 0; square < files * ranks; ++square) {
    if (below(8) != 0) floor |= bit(square_at(first_file + (square % files), first_rank + (square / files)));
  }
  const Symmetry symmetry = centred ? static_cast<Symmetry>(below(kSymmetries)) : kIdentity;
  floor |= image_of_set(floor, symmetry);
  Board board{.holes = ~floor};
  for (int left = below(3); left > 0 && count(board.floor()) > 2; --left) {
    const Square square = nth_square(board.floor(), below(count(board.floor())));
    const PowerUp power_up = kPowerUps[below(3)];
    const bool paired = left == 2 && below(2) == 0;
    board.power_ups[power_up] |= bit(square) | (paired ? bit(image(square, symmetry)) & board.floor() : 0);
    if (paired) break;
  }
  return board;
}

probe::TableId random_table(const Rules& rules, std::mt19937_64& random) {
  while (true) {
    const Board board = random_board(random);
    for (int men = 5; men >= 2 * (rules.bare_men() + 1); --men) {
      const probe::TableId table = probe::table_of(rules, board, random_material(rules, men, random));
      if (is_quick_to_prove(table)) return table;
    }
  }
}

probe::TableId random_table_to_stream(const Rules& rules, int men, bool has_pawns, std::mt19937_64& random) {
  while (true) {
    Board board = random_board(random);
    if (men > 5) board.power_ups = {};
    const probe::TableId table = probe::table_of(rules, board, random_material(rules, men, random));
    const int squares = count(board.floor());
    if (!generator::is_streamed({table, probe::Metric::kDtz}, 0) || (table.material.pawns() > 0) != has_pawns ||
        squares <= men || std::pow(squares, men - 2) > 40'000)
      continue;
    probe::DependencyMap tables;
    probe::add_dependencies(table, tables, generator::same_spawn_limit(men));
    double slabs = 0;
    for (const auto& [below, needs] : tables) slabs += 100 + generator::estimated_slabs(below);
    if (slabs < 30'000) return table;
  }
}

std::optional<Position> random_position_of(const probe::TableId& table, const Rules& rules, Random& random) try {
  Setup setup{.board = table.board, .turn = kColors[random() % 2]};
  for (const Color color : kColors) {
    for (const Kind kind : kKinds) {
      for (int left = table.material.count({color, kind}); left > 0; --left) {
        const Bitboard free = table.board.squares_for({color, kind}) & ~setup.colors[kWhite] & ~setup.colors[kBlack];
        if (free == 0) return std::nullopt;
        setup.put({color, kind}, nth_square(free, random_between(random, 0, count(free) - 1)));
      }
    }
  }
  const Position position(rules, setup);
  return has_legal_move(position) && !position.in_check(opponent(position.turn())) ? std::optional(position)
                                                                                   : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

probe::TableId random_table_with_spawns(const Rules& rules, std::mt19937_64& random) {
  while (true) {
    Board board = random_board(random);
    const Bitboard empty = board.floor() & ~board.all_power_ups();
    if (count(empty) < 8 || count(empty) > 14) continue;
    board.power_ups[kSpawn] |= bit(nth_square(empty, static_cast<int>(random() % count(empty))));
    const int men = rules.royal_king ? 4 : 3;
    if (men + count(board.power_ups[kSpawn]) > 5) continue;
    const probe::TableId table = probe::table_of(rules, board, random_material(rules, men, random));
    if (table.may_spawn() && is_quick_to_prove(table, 4'000'000)) return table;
  }
}

}  // namespace antibase
