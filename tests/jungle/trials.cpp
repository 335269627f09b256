#include "tests/jungle/trials.h"

namespace antibase::jungle {

Position random_position(Material material, std::mt19937_64& random) {
  Position position(kSides[random() % 2]);
  for (const Piece piece : material.pieces()) {
    const auto square = static_cast<Square>(random() % kGone);
    if (!has_bit(squares_for(piece), square) || position.piece_on(square) != kNoPiece)
      return random_position(material, random);
    position.put(piece, square);
  }
  return position;
}

Player table_player(Tables& tables) {
  return [&tables](const Game& game) { return tables.verdict(game.position()).moves.at(0).move; };
}

int play_out(Game& game, const std::array<Player, 2>& players, int most_plies) {
  for (int ply = 0; ply < most_plies && !game.ending(); ++ply) game.play(players[game.position().turn()](game));
  if (!game.position().is_lost()) return 0;
  return game.position().turn() == kBlack ? 1 : -1;
}

std::array<int, 3> play_match(const Player& first, const Player& second, int openings, std::uint64_t seed) {
  constexpr int kRandomPlies = 6;
  std::mt19937_64 random(seed);
  const Player at_random = [&random](const Game& game) {
    MoveList moves = game.position().moves();
    return moves[static_cast<int>(random() % moves.size())];
  };
  std::array<int, 3> results{};
  for (int opening = 0; opening < openings; ++opening) {
    Game game;
    play_out(game, {at_random, at_random}, kRandomPlies);
    Game return_game = game;
    ++results[1 - play_out(game, {first, second})];
    ++results[1 + play_out(return_game, {second, first})];
  }
  return results;
}

}  // namespace antibase::jungle
