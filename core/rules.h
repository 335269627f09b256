// The rule sets, each a row of data. docs/rules.md defines them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/piece.h"

namespace antibase::inline core {

// A finished game's result, for the side to move.
enum class Result : std::int8_t { kLoss = -1, kDraw = 0, kWin = 1 };

// The same result as the other side sees it.
constexpr Result reversed(Result result) { return static_cast<Result>(-static_cast<int>(result)); }

// What happens to a side that has no move and is not in check.
enum class Stalemate : std::uint8_t { kWins, kFewerMenWins, kPasses };

// The most plies between zeroing moves that the fifty-move rule allows.
inline constexpr int kFiftyMovePlies = 100;

inline constexpr std::array<Kind, 5> kPromotionOrder{kQueen, kRook, kBishop, kKnight, kKing};

struct Rules {
  std::string_view name;
  bool royal_king;        // the king can be in check, and is never captured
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
    {.name = "antichess",
     .royal_king = false,
     .promotion_choices = 5,
     .castling = false,
     .en_passant = true,
     .checkmated = Result::kDraw,
     .stalemate = Stalemate::kWins,
     .tables = "antichess"},
    {.name = "giveaway",
     .royal_king = false,
     .promotion_choices = 5,
     .castling = true,
     .en_passant = true,
     .checkmated = Result::kDraw,
     .stalemate = Stalemate::kWins,
     .tables = "antichess"},
    {.name = "suicide",
     .royal_king = false,
     .promotion_choices = 5,
     .castling = false,
     .en_passant = true,
     .checkmated = Result::kDraw,
     .stalemate = Stalemate::kFewerMenWins,
     .tables = "suicide"},
    {.name = "losers",
     .royal_king = true,
     .promotion_choices = 4,
     .castling = true,
     .en_passant = true,
     .checkmated = Result::kWin,
     .stalemate = Stalemate::kWins,
     .tables = "losers"},
    {.name = "mit2002",
     .royal_king = true,
     .promotion_choices = 1,
     .castling = false,
     .en_passant = false,
     .checkmated = Result::kWin,
     .stalemate = Stalemate::kPasses,
     .tables = "mit2002"},
    {.name = "mit2007",
     .royal_king = true,
     .promotion_choices = 1,
     .castling = true,
     .en_passant = true,
     .checkmated = Result::kLoss,
     .stalemate = Stalemate::kPasses,
     .tables = "mit2007"},
    {.name = "mit2007-basic",
     .royal_king = true,
     .promotion_choices = 1,
     .castling = false,
     .en_passant = false,
     .checkmated = Result::kLoss,
     .stalemate = Stalemate::kPasses,
     .tables = "mit2007-basic"},
}};

inline constexpr const Rules& kAntichess = kRuleSets[0];

// Finds a rule set by its name or by another program's, such as "Suicide chess" or "Antichess960", in any letter case.
// It returns null for an unknown name.
const Rules* rules_known_as(std::string_view name);

// Like rules_known_as, but for an unknown name it throws InputError, which lists the known ones.
const Rules& rules_named(std::string_view name);

// Which rules to use for a text that may name its own.
struct RulesChoice {
  const Rules* rules = &kAntichess;
  bool overrides_text = false;  // if true they are used even when the text names others
};

}  // namespace antibase::inline core
