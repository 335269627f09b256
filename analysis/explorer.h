// Explorer answers probes for a long-running program, and notices tables and proofs that are added to its folders while
// it runs. It owns its tablebase, and is thread-safe.
#pragma once

#include <map>

#include "probe/tablebase.h"

namespace antibase::analysis {

// Best play by dtz, up to the end of the game or until the fifty-move rule ends it.
struct Mainline {
  struct Step {
    Move move;
    probe::Dtz dtz_after;
  };

  probe::Dtz dtz{};
  std::vector<Step> steps{};
  std::optional<Color> winner{};

  // If a position on the line has no exact dtz, the line stops early and this holds the answer for that position.
  std::optional<probe::Answer> unmeasured{};
};

struct MovedMan {
  Position position;
  probe::Verdict verdict;
};

class Explorer {
 public:
  Explorer(std::vector<std::filesystem::path> folders, std::size_t cache_bytes)
      : tables_(std::move(folders), cache_bytes) {}

  probe::Tablebase& tables() { return tables_; }

  // Like Tablebase::answer, but if any value is unknown it looks for new files and tries again.
  probe::Answer answer(std::span<const Position> game, const probe::AnswerOptions& options = {});

  // Returns the best line from the answer's position. The line is empty if some move would draw by repetition, because
  // best lines do not take repetition into account.
  std::vector<Move> best_play(const probe::Answer& answer);

  Mainline mainline(const Position& start);

  // Moves the man on `origin` to each square in turn, and returns the verdict for each square. It leaves out the
  // squares where the position is illegal. Throws InputError if no man stands on `origin`.
  std::map<Square, MovedMan> verdicts_with_man_moved(const Position& position, Square origin);

 private:
  probe::Tablebase tables_;
};

}  // namespace antibase::analysis
