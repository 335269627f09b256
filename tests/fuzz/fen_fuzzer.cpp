// Any text is either refused with InputError, or is a position whose FEN and moves read back as themselves.
#include <cstdlib>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/notation.h"

using namespace antibase;

namespace {

void check_round_trips(const Position& position) {
  if (parse_fen(to_fen(position), position.rules()).setup() != position.setup()) std::abort();
  const MoveList moves = legal_moves(position);
  if (moves.empty() != game_end(position).has_value()) std::abort();
  if (moves.empty()) return;
  const Move move = moves[static_cast<int>(position.hash() % moves.size())];
  if (parse_move(position, to_san(position, move)) != move || parse_move(position, to_uci(move)) != move) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  std::optional<Position> position;
  try {
    position = parse_fen(text, kRuleSets[size % kRuleSets.size()]);
  } catch (const InputError&) {
    return 0;
  }
  check_round_trips(*position);
  return 0;
}
