#include "core/notation.h"

#include <algorithm>
#include <optional>

#include "core/fen.h"
#include "core/illegal_move.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/words.h"

namespace antibase::inline core {
namespace {

// SAN's disambiguation: the file, rank or square that tells this man from others of its kind that can reach the target.
std::string origin_hint(const Position& position, Move move) {
  Bitboard rivals = 0;
  for (const Move other : legal_moves(position)) {
    if (other.to() == move.to() && other.type() != Move::kCastling) rivals |= bit(other.from());
  }
  rivals &= position.men(position.kind_at(move.from())) & ~bit(move.from());
  if (rivals == 0) return "";
  std::string origin = square_name(move.from());
  if ((rivals & (kFileA << file_of(move.from()))) == 0) return origin.substr(0, 1);
  if ((rivals & rank_squares(rank_of(move.from()))) == 0) return origin.substr(1);
  return origin;
}

std::string san_without_mark(const Position& position, Move move) {
  if (move.type() == Move::kPass) return "--";
  if (move.type() == Move::kCastling) return move.to() > move.from() ? "O-O" : "O-O-O";
  const Kind kind = position.kind_at(move.from());
  std::string san;
  if (kind != kPawn) {
    san = kKindLetters[kind] + origin_hint(position, move);
  } else if (position.is_capture(move)) {
    san = square_name(move.from()).substr(0, 1);
  }
  if (position.is_capture(move)) san += 'x';
  san += square_name(move.to());
  if (const std::optional<Kind> promotion = move.promotion()) san += {'=', kKindLetters[*promotion]};
  return san;
}

// Drops the signs that people add or leave out at will, and reads a zero as the letter O.
std::string essentials(std::string_view text) {
  std::string kept;
  for (const char letter : text) {
    if (std::string_view("x:-=/()+#!? \t\r\n").find(letter) == std::string_view::npos)
      kept += letter == '0' ? 'O' : letter;
  }
  return kept;
}

bool names_move(const Position& position, std::string_view text, Move move) {
  if (move.type() == Move::kPass) return names_pass(text);
  const std::string word = essentials(text);
  if (equals_ignoring_case(word, to_uci(move)) || word == essentials(san_without_mark(position, move))) return true;
  if (move.promotion()) {
    // A text that names no promotion matches every one.
    const std::string san = essentials(san_without_mark(position, move));
    return word == san.substr(0, san.size() - 1) || equals_ignoring_case(word, to_uci(move).substr(0, 4));
  }
  // SAN that gives more of the origin than it must.
  const std::string from = square_name(move.from());
  const Kind kind = position.kind_at(move.from());
  return kind != kPawn && move.type() != Move::kCastling &&
         std::ranges::any_of(std::array{from, from.substr(0, 1), from.substr(1)}, [&](const std::string& origin) {
           return word == kKindLetters[kind] + origin + square_name(move.to());
         });
}

// Says why a text is not a legal move. It is empty unless the text tells which man is meant, and where it is to go.
std::string obstacle_to(const Position& position, std::string_view text) {
  std::string word = essentials(text);
  if (word.size() > 2 && kind_of_letter(word.back())) word.pop_back();
  const std::optional<Square> to = word.size() >= 2 ? square_named(word.substr(word.size() - 2)) : std::nullopt;
  if (!to) return "";
  word.resize(word.size() - 2);
  if (const std::optional<Square> from = square_named(word)) return obstacle_to_move(position, *from, *to);
  if (word.empty()) word = square_name(*to).substr(0, 1);
  Bitboard men = 0;
  if (const std::size_t kind = kKindLetters.find(word); word.size() == 1 && kind != std::string_view::npos) {
    men = position.men({position.turn(), static_cast<Kind>(kind)});
  } else if (const std::optional<Square> foot = square_named(word + '1')) {
    men = position.men({position.turn(), kPawn}) & (kFileA << file_of(*foot));
  }
  return count(men) == 1 ? obstacle_to_move(position, first_square(men), *to) : "";
}

}  // namespace

bool names_pass(std::string_view text) {
  const std::string word = essentials(text);
  const bool one_square_twice = word.size() == 4 && word.substr(0, 2) == word.substr(2) && square_named(word.substr(2));
  return (word.empty() && text.find("--") != std::string_view::npos) || word == "OOOO" || word == "@@@@" ||
         one_square_twice;
}

std::string to_uci(Move move) {
  if (move.type() == Move::kPass) return "0000";
  std::string uci = square_name(move.from()) + square_name(move.to());
  if (const std::optional<Kind> promotion = move.promotion()) uci += lower_case(kKindLetters[*promotion]);
  return uci;
}

std::string to_san(const Position& position, Move move) {
  const std::string san = san_without_mark(position, move);
  const Position next = position.after(move);
  const std::optional<GameEnd> end = game_end(next);
  if (end && (next.rules().royal_king ? end->ending == Ending::kCheckmate : end->result != Result::kDraw))
    return san + '#';
  return next.in_check(next.turn()) ? san + '+' : san;
}

Move parse_move(const Position& position, std::string_view text) {
  const MoveList moves = legal_moves(position);
  MoveList named;
  for (const Move move : moves) {
    if (names_move(position, text, move)) named.add(move);
  }
  if (named.size() == 1) return named[0];
  // B2xc3 is a bishop's move, though b2c3 in any letter case is a pawn's.
  for (const Move move : named) {
    if (essentials(text) == essentials(san_without_mark(position, move))) return move;
  }
  // Letter case is ignored only as a last resort, and never for a b, which may be a pawn's file.
  for (const Move move : named.empty() && !text.starts_with('b') ? moves : MoveList()) {
    if (equals_ignoring_case(essentials(text), essentials(san_without_mark(position, move)))) return move;
  }
  if (moves.empty()) throw InputError(quote(text) + " is not a legal move: the game is over");

  const auto list = [&position](const MoveList& choices) {
    std::string sans;
    for (const Move move : choices) sans += (sans.empty() ? "" : ", ") + san_without_mark(position, move);
    return sans;
  };
  if (!named.empty()) throw InputError(quote(text) + " may mean any of " + list(named));
  if (const std::string obstacle = obstacle_to(position, text); !obstacle.empty())
    throw InputError(quote(text) + " is not legal; " + obstacle);
  if (position.is_capture(moves[0])) throw InputError(quote(text) + " is not legal; you must capture: " + list(moves));
  if (position.in_check(position.turn())) {
    throw InputError(quote(text) + " is not legal; you are in check, and the moves are " + list(moves));
  }
  throw InputError(quote(text) + " is not legal; the moves are " + list(moves));
}

bool looks_like_move(std::string_view word) {
  std::string rest = essentials(word);
  if (rest.starts_with("OO"))
    return rest.find_first_not_of('O') == std::string::npos && word.find('-') != std::string_view::npos;
  if (rest.size() > 2 && kind_of_letter(rest.back())) rest.pop_back();
  if (rest.size() < 2 || rest.size() > 5) return false;
  const std::string_view target = std::string_view(rest).substr(rest.size() - 2);
  return square_named(target) && target[0] == lower_case(target[0]) &&
         rest.find_first_not_of("abcdefgh12345678", rest.size() > 2 && kind_of_letter(rest[0]) ? 1 : 0) ==
             std::string::npos;
}

std::string_view without_move_number(std::string_view word) {
  const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  if (digits == word.size() ? word != "0000" : word.find_first_of(".)") == digits) word.remove_prefix(digits);
  return word.substr(std::min(word.find_first_not_of(".)"), word.size()));
}

}  // namespace antibase::inline core
