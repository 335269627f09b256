// Random positions and games of Dou Shou Qi, for the tests and the benchmark.
#pragma once

#include <functional>
#include <random>

#include "jungle/engine/engine.h"

namespace antibase::jungle {

// Any position of the material is as likely as any other.
Position random_position(Material material, std::mt19937_64& random);

using Player = std::function<Move(const Game&)>;

// It takes the tables' first move, which makes a lost game last longest.
Player table_player(Tables& tables);

// Returns 1 if White wins, -1 if Black does, and 0 for a draw or after `most_plies` more.
int play_out(Game& game, const std::array<Player, 2>& players, int most_plies = 400);

// Plays each of some random openings with both colours. Returns the first player's wins, draws and losses.
std::array<int, 3> play_match(const Player& first, const Player& second, int openings, std::uint64_t seed);

}  // namespace antibase::jungle
