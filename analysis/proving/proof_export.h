// Writes the top of a stored proof as a game with variations.
#pragma once

#include "game/game.h"
#include "probe/proofs/proof_store.h"

namespace antibase::analysis {

// The game's moves, and then the proof of its last position. The winner plays the proof's moves; in a draw, the side to
// move does. Wherever the other side has any move shown, it has them all, with the hardest first. Positions that are
// near the top and have large proofs are shown first, up to about `most_moves`. Throws what `stored_result` in
// proof_merge.h does.
game::Game proof_as_game(probe::ProofStore& proofs, std::span<const Position> game, std::size_t most_moves);

}  // namespace antibase::analysis
