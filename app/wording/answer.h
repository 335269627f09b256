// The answer to a probe, as JSON in the shape of Lichess's tablebase API, or as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/output.h"
#include "app/settings.h"
#include "engine/evaluation/score.h"
#include "probe/tablebase.h"

namespace antibase::app {

// An answer, with what the user is to be told about it.
struct WordedAnswer : probe::Answer {
  WordedAnswer(const Settings& settings, const probe::TableStore& store, probe::Answer answer);

  // Why there is no category, or why the line or the building failed.
  std::string reason;

  std::string warning;

  // One warning for each stored proof that could not be used.
  std::vector<std::string> proof_warnings;

  // The engine's score for the first move in the list. It is set only if a search proved nothing.
  std::optional<engine::Score> estimate;

  void warn(const std::string& text);
};

Json to_json(const WordedAnswer& answer);
std::string to_text(const WordedAnswer& answer);

// As in "Black to move. Black wins in 32 plies (dtz 32, halfmove clock 0)."
std::string verdict_in_words(const Position& position, const probe::Verdict& verdict);

// Returns the moves from `start` as one game in PGN.
std::string to_pgn(const Position& start, const std::vector<Move>& moves);

}  // namespace antibase::app
