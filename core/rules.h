// The rule sets, each a row of data. docs/rules.md defines them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/piece.h"

namespace antibase {

// A finished game's result, for the side to move.
enum class Result : std::int8_t { kLoss = -1, kDraw = 0, kWin = 1 };

// For the other side.
constexpr Result reversed(Result result) { return static_cast<Result>(-static_cast<int>(result)); }

// What happens to a side that has no move and is not in check.
enum class Stalemate : std::uint8_t { kWins, kFewerMenWins, kPasses };

// The most plies between zeroing moves that the fifty-move rule allows.
inline constexpr int kFiftyMovePlies = 100;

inline constexpr std::array<Kind, 5> kPromotionOrder{kQueen, kRook, kBishop, kKnight, kKing};

struct Rules {
  std::string_view name;
  bool royal_king;
  int promotion_choices;  // how many of kPromotionOrder
  bool castling;
  bool en_passant;
  Result checkmated;  // for the side that is mated
  Stalemate stalemate;
  std::string_view tables;  // the rule set whose tables hold this one's values

  constexpr std::span<const Kind> promotions() const { return std::span(kPromotionOrder).first(promotion_choices); }

  // A side with no more men than this has nothing left.
  constexpr int bare_men() const { return royal_king ? 1 : 0; }

  // The result for a side that has no move, is not in check, and does not pass.
  constexpr Result stalemated(int own_men, int other_men) const {
    if (stalemate == Stalemate::kWins || own_men < other_men) return Result::kWin;
    return own_men == other_men ? Result::kDraw : Result::kLoss;
  }
};

inline constexpr std::array<Rules, 7> kRuleSets{{
    {"antichess", false, 5, false, true, Result::kDraw, Stalemate::kWins, "antichess"},
    {"giveaway", false, 5, true, true, Result::kDraw, Stalemate::kWins, "antichess"},
    {"suicide", false, 5, false, true, Result::kDraw, Stalemate::kFewerMenWins, "suicide"},
    {"losers", true, 4, true, true, Result::kWin, Stalemate::kWins, "losers"},
    {"mit2002", true, 1, false, false, Result::kWin, Stalemate::kPasses, "mit2002"},
    {"mit2007", true, 1, true, true, Result::kLoss, Stalemate::kPasses, "mit2007"},
    {"mit2007-basic", true, 1, false, false, Result::kLoss, Stalemate::kPasses, "mit2007-basic"},
}};

inline constexpr const Rules& kAntichess = kRuleSets[0];

// By its name or another program's for it, such as "Suicide chess" or "Antichess960", in any letter case. Or null.
const Rules* rules_known_as(std::string_view name);

// The same, but it throws InputError, which lists the names.
const Rules& rules_named(std::string_view name);

// The rules for a text that may name its own.
struct RulesChoice {
  const Rules* rules = &kAntichess;
  bool insisted = false;  // they outrank the text's
};

}  // namespace antibase
