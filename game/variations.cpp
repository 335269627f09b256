#include "game/variations.h"

namespace antibase::game {
namespace {

std::size_t shared_plies(std::span<const PlayedMove> moves, std::span<const Move> line) {
  return std::ranges::mismatch(moves, line, {}, &PlayedMove::move).in1 - moves.begin();
}

void add_among(std::vector<Variation>& variations, std::span<const Move> line) {
  const auto alike = std::ranges::find_if(variations, [line](const Variation& variation) {
    return variation.unread.empty() && shared_plies(variation.moves, line) > 0;
  });
  std::vector<PlayedMove>& moves = (alike == variations.end() ? variations.emplace_back() : *alike).moves;
  const std::size_t shared = shared_plies(moves, line);
  if (shared == moves.size()) {
    for (const Move move : line.subspan(shared)) moves.push_back({move});
  } else if (shared < line.size()) {
    add_among(moves[shared].annotation.variations, line.subspan(shared));
  }
}

}  // namespace

std::size_t plies_in(std::span<const PlayedMove> moves) {
  std::size_t plies = moves.size();
  for (const PlayedMove& played : moves) {
    for (const Variation& variation : played.annotation.variations) plies += plies_in(variation.moves);
  }
  return plies;
}

void add_variation(Game& game, std::span<const Move> line) {
  const std::size_t shared = shared_plies(game.moves(), line);
  if (shared == line.size()) return;
  // PGN has no variation after the last move, so one that goes on from the end starts with that move.
  const std::size_t ply = std::min(shared, game.moves().size() - 1);
  add_among(game.annotation_of(ply).variations, line.subspan(ply));
}

}  // namespace antibase::game
