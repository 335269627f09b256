// Answers for a program that runs for long, while tables and proofs are added to its folders. Thread-safe.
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

  // If some position on the way has no exact dtz, this is its answer, and the line is incomplete.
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

  // As the tablebase's own, but if anything is unknown it first looks for new files.
  probe::Answer answer(std::span<const Position> game, const probe::AnswerOptions& options = {});

  // Best play from an answer's position. It is empty if a repetition is at hand, since best play does not allow for
  // one.
  std::vector<Move> best_play(const probe::Answer& answer);

  Mainline mainline(const Position& start);

  // The verdict with the man of `origin` on each square where the position is legal and its result is known. Throws
  // InputError if no man stands there.
  std::map<Square, MovedMan> verdicts_with_man_moved(const Position& position, Square origin);

 private:
  probe::Tablebase tables_;
};

}  // namespace antibase::analysis
