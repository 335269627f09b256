// The two colours, the six kinds of man, and their letters.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace antibase::inline core {

enum Color : std::uint8_t { kWhite, kBlack };

// In the order in which a material's name lists them.
enum Kind : std::uint8_t { kKing, kQueen, kRook, kBishop, kKnight, kPawn };

inline constexpr std::array<Color, 2> kColors{kWhite, kBlack};
inline constexpr std::array<Kind, 6> kKinds{kKing, kQueen, kRook, kBishop, kKnight, kPawn};
inline constexpr std::string_view kKindLetters = "KQRBNP";

constexpr Color opponent(Color color) { return static_cast<Color>(color ^ 1); }
constexpr std::string_view color_name(Color color) { return color == kWhite ? "White" : "Black"; }

// The change of square index when a pawn steps once.
constexpr int pawn_step(Color color) { return color == kWhite ? 8 : -8; }

// A rank as `color` counts it: 0 is its own first rank.
constexpr int relative_rank(Color color, int rank) { return color == kWhite ? rank : 7 - rank; }

constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Accepts either letter case.
constexpr std::optional<Kind> kind_of_letter(char letter) {
  for (const Kind kind : kKinds) {
    if (lower_case(kKindLetters[kind]) == lower_case(letter)) return kind;
  }
  return std::nullopt;
}

struct Piece {
  Color color = kWhite;
  Kind kind = kKing;

  // As in a FEN: capitals are White.
  constexpr char letter() const { return color == kWhite ? kKindLetters[kind] : lower_case(kKindLetters[kind]); }
  constexpr auto operator<=>(const Piece&) const = default;
};

}  // namespace antibase::inline core
