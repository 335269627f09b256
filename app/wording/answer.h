// The answer to a probe, as JSON in the shape of Lichess's tablebase API, or as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/output.h"
#include "app/settings.h"
#include "core/outcome.h"
#include "engine/evaluation/score.h"
#include "engine/search/search_tables.h"
#include "probe/verdict.h"

namespace antibase {

struct ProbeAnswer {
  Position position;
  Analysis analysis;
  std::string reason{};  // why there is no category, or why the line or the building failed
  std::string warning{};
  std::optional<std::vector<Move>> line{};

  // Of the game that led here. The analysis is for the position, as if play went on.
  std::optional<Outcome> outcome{};

  // What `reason` tells of.
  Failure failure{};

  // Why some stored proofs could not be used.
  std::vector<std::string> passed_over{};

  // It has no category, and no file is at fault.
  bool is_worth_a_search = false;

  // The engine's, for the first move, where a search proved nothing.
  std::optional<Score> estimate{};

  void warn(const std::string& text);

  // A table that it needs is there, and cannot be used.
  bool has_file_fault() const { return is_file_fault(failure.fault); }
};

// For the game's last position, from the tables and the stored proofs, and from the claims of a search if there was
// one.
ProbeAnswer answer_probe(const Settings& settings, Tables& tables, std::span<const Position> game, bool with_line,
                         const ClaimFinder& searched = {});

// Which of the moves that add a man are looked at: none, or those that the position's own table follows.
enum class Spawns : std::uint8_t { kLeftOut, kWithinLimit };

// All that stands in the way of the three values of the position and of its moves.
std::vector<Failure> failures_of_probe(TableStore& store, const Position& position,
                                       Spawns spawns = Spawns::kWithinLimit);

Json to_json(const ProbeAnswer& answer);
std::string to_text(const ProbeAnswer& answer);

// As in "Black to move. Black wins in 32 plies (dtz 32, halfmove clock 0)."
std::string verdict_in_words(const Position& position, const Verdict& verdict);

// The moves from `start`, as one game.
std::string to_pgn(const Position& start, const std::vector<Move>& moves);

}  // namespace antibase
