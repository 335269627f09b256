#include "jungle/notation.h"

#include <algorithm>
#include <optional>

#include "core/input_error.h"
#include "core/words.h"

namespace antibase::jungle {
namespace {

std::optional<Square> read_square(std::string_view text) {
  if (text.size() != 2 || text[0] < 'a' || text[0] > 'g' || text[1] < '1' || text[1] > '9') return std::nullopt;
  return square_at(text[0] - 'a', text[1] - '1');
}

void put_checked(Position& position, Piece piece, std::string_view name) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(piece_name(piece) + " cannot be on " + quote(name) + ", " + cause);
  };
  const std::optional<Square> square = read_square(name);
  if (!square) throw refusal("since the squares are a1 to g9, and xx is for a piece that is gone");
  const Side side = side_of(piece);
  if (*square == kDens[side]) throw refusal("which is its own den");
  if (*square == kDens[other(side)] && side == position.turn())
    throw refusal("since the game would have ended before this side's turn");
  if (has_bit(kWater, *square) && gait_of(piece) != kSwims) throw refusal("which is water");
  if (const Piece there = position.piece_on(*square); there != kNoPiece)
    throw refusal("where " + piece_name(there) + " is");
  position.put(piece, *square);
}

Position read_position(std::string_view typed) {
  const std::string text = lower_cased(typed);
  if (text == "startpos") return Position::start();
  if (text.size() != 1 + (2 * kPieces) || (text[0] != '0' && text[0] != '1')) {
    throw InputError(quote(typed) +
                     " is not a position, which is startpos or has 33 characters: 0 or 1 for the side to move, and "
                     "then each piece's square, or xx");
  }
  Position position(text[0] == '0' ? kWhite : kBlack);
  for (Piece piece = 0; piece < kPieces; ++piece) {
    const std::string_view name = std::string_view(text).substr(1 + (2 * piece), 2);
    if (name != "xx") put_checked(position, piece, name);
  }
  if (position.occupied(other(position.turn())) == 0)
    throw InputError("the side that has just moved has no piece in " + quote(typed));
  return position;
}

std::string why_illegal(const Position& position, Piece piece, Square to) {
  const Square from = position.square(piece);
  if (from == kGone) return piece_name(piece) + " is gone";
  if (to == kDens[position.turn()]) return "no piece enters its own den";
  if (has_bit(kWater, to) && gait_of(piece) != kSwims) return "only a rat enters the water";
  const Steps& steps = kSteps[gait_of(piece)][from];
  const Step* const step = std::ranges::find(steps, to, &Step::to);
  if (step == steps.end()) return piece_name(piece) + " cannot get there from " + square_name(from);
  if ((step->over & (position.occupied(kWhite) | position.occupied(kBlack))) != 0) return "a rat is in the way";
  const Piece there = position.piece_on(to);
  if (side_of(there) == position.turn()) return piece_name(there) + " is there";
  return piece_name(piece) + " cannot take " + piece_name(there) + (outranks(piece, there) ? " from the water" : "");
}

}  // namespace

std::string square_name(Square square) {
  if (square == kGone) return "xx";
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

std::string piece_name(Piece piece) {
  constexpr std::array kNames{"rat", "cat", "wolf", "dog", "panther", "tiger", "lion", "elephant"};
  return std::string(side_of(piece) == kWhite ? "White's " : "Black's ") + kNames[animal_of(piece)];
}

std::string to_text(Move move) { return kPieceLetters[move.piece] + square_name(move.to); }

std::string to_text(const Position& position) {
  std::string text(1 + (2 * kPieces), 'x');
  text[0] = position.turn() == kWhite ? '0' : '1';
  for (const Piece piece : position.material().pieces())
    text.replace(1 + (2 * piece), 2, square_name(position.square(piece)));
  return text;
}

std::string to_text(const Game& game) {
  const Position& start = game.positions().front();
  std::string text = start == Position::start() ? "startpos" : to_text(start);
  if (!game.moves().empty()) text += " moves";
  for (const Move move : game.moves()) text += " " + to_text(move);
  return text;
}

Move read_move(const Position& position, std::string_view typed) {
  const std::string text = lower_cased(trimmed(typed));
  const std::size_t animal = text.empty() ? std::string::npos : kPieceLetters.substr(kAnimals).find(text[0]);
  const std::optional<Square> to = animal == std::string::npos ? std::nullopt : read_square(text.substr(1));
  if (!to) throw InputError(quote(typed) + " is not a move, which is a piece's letter and its new square, as in Re8");
  const Piece piece = piece_of(position.turn(), static_cast<int>(animal));
  const MoveList moves = position.moves();
  for (const Move move : moves) {
    if (move.piece == piece && move.to == *to) return move;
  }
  throw InputError(quote(typed) +
                   " is not legal: " + (moves.empty() ? "the game is over" : why_illegal(position, piece, *to)));
}

Game read_game(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  Game game(read_position(words.empty() ? "" : words[0]));
  if (words.size() > 1 && !equals_ignoring_case(words[1], "moves"))
    throw InputError("only the word 'moves' may follow a position, and here " + quote(words[1]) + " does");
  for (std::size_t place = 2; place < words.size(); ++place) {
    try {
      game.play(read_move(game.position(), words[place]));
    } catch (const InputError& error) {
      throw InputError("ply " + std::to_string(place - 1) + ": " + error.what());
    }
  }
  return game;
}

}  // namespace antibase::jungle
