#include "generator/plan/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/dead_position.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/words.h"
#include "probe/dependencies.h"
#include "probe/format/numbering.h"

namespace antibase::generator {
namespace {

// Every material that White may have with fewer than `men` men, indexed by its number of men.
std::vector<std::set<Material>> white_materials(int men, const Rules& rules) {
  std::vector<std::set<Material>> sides(men);
  sides[0].insert(Material());
  for (int size = 1; size < men; ++size) {
    for (const Material smaller : sides[size - 1]) {
      for (const Kind kind : kKinds) {
        if (!rules.royal_king || (kind == kKing) == (size == 1)) sides[size].insert(smaller.with({kWhite, kind}));
      }
    }
  }
  return sides;
}

}  // namespace

std::vector<probe::TableId> tables_for(const Position& position) {
  if (game_end(position) || is_dead(position)) return {};
  const int men = count(position.men());
  if (men > probe::kMostMen) {
    throw probe::OutOfReach(
        fmt::format("a table holds at most {} men, and this position has {}", probe::kMostMen, men));
  }
  if (position.castling_rooks() != 0) throw probe::OutOfReach("tables hold no castling rights");
  std::set<probe::TableId> tables;
  const MoveList captures = legal_captures(position);
  if (captures.empty()) tables.insert(probe::table_of(position));
  for (const Move capture : captures) {
    for (const probe::TableId& table : tables_for(position.after(capture))) tables.insert(table);
  }
  return {tables.begin(), tables.end()};
}

std::vector<probe::TableId> tables_up_to(int men, const Rules& rules, const Board& board, Counting counting) {
  const std::vector<std::set<Material>> sides = white_materials(men, rules);
  std::set<probe::TableId> tables;
  probe::check_table_count(board, 0);
  const Bitboard power_ups = board.all_power_ups();
  Bitboard taken = 0;
  do {
    const Board rest = board.without_power_ups(taken);
    const int most = men - (counting == Counting::kMenAlone ? 0 : count(rest.power_ups[kSpawn]));
    for (int white = 1; white < most; ++white) {
      for (int black = 1; white + black <= most; ++black) {
        for (const Material whites : sides[white]) {
          for (const Material blacks : sides[black])
            tables.insert(probe::table_of(rules, rest, whites.with(blacks.colors_swapped())));
        }
        probe::check_table_count(board, tables.size());
      }
    }
    taken = (taken - power_ups) & power_ups;
  } while (taken != 0);
  return {tables.begin(), tables.end()};
}

MaterialPattern::MaterialPattern(std::string_view text) : text_(text) {
  const auto refuse = [text](const std::string& cause) {
    return InputError("unknown pattern " + quote(text) + ": " + cause +
                      "; write a material with ? for one man and * for any men, as in K*vKR");
  };
  Color color = kWhite;
  for (const char letter : text) {
    if (lower_case(letter) == 'v') {
      if (std::exchange(color, kBlack) == kBlack) throw refuse("it has more than one v");
    } else if (has_wildcard({&letter, 1})) {
      ++(letter == '*' ? stars_ : single_men_)[color];
    } else if (const std::optional<Kind> kind = kind_of_letter(letter)) {
      named_ = named_.with({color, *kind});
    } else if (!trimmed({&letter, 1}).empty()) {
      throw refuse(quote({&letter, 1}) + " is not one of K, Q, R, B, N, P, ? and *");
    }
    if (named_.men() + single_men_[kWhite] + single_men_[kBlack] > probe::kMostMen)
      throw refuse(fmt::format("a table holds at most {} men", probe::kMostMen));
  }
  if (color == kWhite) throw refuse("it has no v");
  for (const Color side : kColors) {
    if (named_.men(side) + single_men_[side] + stars_[side] == 0)
      throw refuse(std::string(color_name(side)) + " has no men");
  }
}

int MaterialPattern::men() const {
  return std::min(named_.men() + single_men_[kWhite] + single_men_[kBlack] + stars_[kWhite] + stars_[kBlack],
                  probe::kMostMen);
}

std::vector<probe::TableId> MaterialPattern::tables(int most_men, const Rules& rules, const Board& board) const {
  const std::vector<std::set<Material>> sides = white_materials(most_men, rules);
  std::array<std::vector<Material>, 2> matching;
  for (int men = 1; men < most_men; ++men) {
    for (const Material side : sides[men]) {
      if (matches(side, kWhite)) matching[kWhite].push_back(side);
      if (matches(side.colors_swapped(), kBlack)) matching[kBlack].push_back(side.colors_swapped());
    }
  }
  std::set<probe::TableId> tables;
  for (const Material whites : matching[kWhite]) {
    for (const Material blacks : matching[kBlack]) {
      if (whites.men() + blacks.men() <= most_men) tables.insert(probe::table_of(rules, board, whites.with(blacks)));
    }
  }
  return {tables.begin(), tables.end()};
}

bool MaterialPattern::matches(Material material, Color color) const {
  const int more = material.men(color) - named_.men(color) - single_men_[color];
  return (more == 0 || (more > 0 && stars_[color] > 0)) && std::ranges::all_of(kKinds, [&](Kind kind) {
           return material.count({color, kind}) >= named_.count({color, kind});
         });
}

}  // namespace antibase::generator
