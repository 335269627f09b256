#include "core/attacks.h"

namespace antibase::inline core {
namespace {

constexpr int magnitude(int number) { return number < 0 ? -number : number; }

constexpr SquareLines lines_of(Square from) {
  SquareLines lines;
  for (const Square to : Squares(~bit(from))) {
    const int east = file_of(to) - file_of(from);
    const int north = rank_of(to) - rank_of(from);
    if (east == 0) lines.file |= bit(to);
    if (east == north) lines.diagonal |= bit(to);
    if (east == -north) lines.antidiagonal |= bit(to);
    if (magnitude(east) <= 1 && magnitude(north) <= 1) lines.king_steps |= bit(to);
    if (magnitude(east * north) == 2) lines.knight_jumps |= bit(to);
    if (magnitude(east * north) == 1) lines.pawn_captures[north > 0 ? kWhite : kBlack] |= bit(to);
  }
  return lines;
}

constexpr std::uint8_t rank_attacks_of(int from, int blocked_files) {
  int files = 0;
  for (const int step : {-1, 1}) {
    for (int file = from + step; on_board(file, 0); file += step) {
      files |= 1 << file;
      if (((blocked_files >> file) & 1) != 0) break;
    }
  }
  return static_cast<std::uint8_t>(files);
}

constexpr std::array<Bitboard, kSquares> paths_from(Square from) {
  std::array<Bitboard, kSquares> paths{};
  for (const Square neighbour : Squares(lines_of(from).king_steps)) {
    const int east = file_of(neighbour) - file_of(from);
    const int north = rank_of(neighbour) - rank_of(from);
    Bitboard path = 0;
    for (int file = file_of(neighbour), rank = rank_of(neighbour); on_board(file, rank); file += east, rank += north) {
      paths[square_at(file, rank)] = path;
      path |= bit(square_at(file, rank));
    }
  }
  return paths;
}

template <class Entry>
constexpr std::array<Entry, kSquares> for_each_square(Entry (*entry_of)(Square)) {
  std::array<Entry, kSquares> table{};
  for (const Square square : Squares(kAllSquares)) table[square] = entry_of(square);
  return table;
}

}  // namespace

constexpr std::array<SquareLines, kSquares> kSquareLines = for_each_square(lines_of);
constexpr std::array<std::array<Bitboard, kSquares>, kSquares> kSquaresBetween = for_each_square(paths_from);

constexpr std::array<std::array<std::uint8_t, 64>, 8> kRankAttacks = [] {
  std::array<std::array<std::uint8_t, 64>, 8> table{};
  for (int file = 0; file < 8; ++file) {
    for (int inner = 0; inner < 64; ++inner) table[file][inner] = rank_attacks_of(file, inner << 1);
  }
  return table;
}();

}  // namespace antibase::inline core
