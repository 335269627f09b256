// The answer to a probe, as JSON in the shape of Lichess's tablebase API, or as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/output.h"
#include "probe/analysis.h"

namespace antibase {

struct ProbeAnswer {
  Position position;
  Analysis analysis;
  std::string reason;  // why there is no category, or why the line or the building failed
  std::string warning;
  std::optional<std::vector<Move>> line;
};

Json to_json(const ProbeAnswer& answer);
std::string to_text(const ProbeAnswer& answer);

// As in "Black to move. Black wins in 32 plies (dtz 32, halfmove clock 0)."
std::string verdict_in_words(const Position& position, const Verdict& verdict);

// The moves from `start`, as one game.
std::string to_pgn(const Position& start, const std::vector<Move>& moves);

}  // namespace antibase
