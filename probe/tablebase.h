// The one object that answers a position, from the rules, the tables and the stored proofs of some folders.
//
// The commands, the server, the C library, Python and the engine all ask it. Any number of threads may share one.
// A missing or unusable file never makes it throw: the answer says what is not known, and why.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/outcome.h"
#include "probe/proofs/proof_store.h"
#include "probe/verdict.h"

namespace antibase::probe {

struct AnswerOptions {
  bool with_line = false;

  // By default the verdict is for the position alone, and only the moves take account of the game's history. With this,
  // the verdict does too.
  bool counts_repetition = false;

  // What a search has just proved. It must already allow for the game's history.
  ClaimFinder searched{};
};

// All that is certain about a game's last position.
struct [[nodiscard]] Answer {
  enum class Repetition : std::uint8_t {
    kHarmless,
    kChangesResult,  // a move at hand repeats a position, and the verdict allows for that
    kUnforeseen,     // a position has occurred twice, and the tables cannot tell whether it must come again
  };

  Position position;

  // The verdict and the ranked moves. They are for the position as if play went on, even if `outcome` is set.
  Analysis analysis;

  // How the game has ended, if it has. For a game of one position it is left empty, unless `counts_repetition` finds
  // that the fifty-move rule has ended it.
  std::optional<Outcome> outcome{};

  // Best play from here, if it was asked for.
  std::optional<std::vector<Move>> line{};

  // A move that a stored proof shows not to lose, if that proof does not show a win.
  std::optional<Move> drawing_move{};

  // Why the verdict has no category, or why the line stops short.
  Failure failure{};

  // Set if the position is won, but a missing distance means that always playing the first move may never end the game.
  std::optional<Failure> progress_failure{};

  // The stored proofs of these rules and holes that could not be used.
  std::vector<FileError> unusable_proofs{};

  // Only `counts_repetition` sets it.
  Repetition repetition = Repetition::kHarmless;

  // Whether a table that the answer needs is there, but cannot be used.
  bool has_file_fault() const { return is_file_fault(failure.fault); }

  // Whether the result is unknown with no file to blame, so that a search could add to the answer.
  bool is_worth_a_search() const { return !analysis.verdict.category && !has_file_fault(); }
};

struct StoredProof {
  // For the side to move, at the position's halfmove clock.
  Result result = Result::kDraw;

  // It has at least one move.
  std::vector<Move> line{};
};

class Tablebase {
 public:
  // The folders are searched in order, and nothing is read until it is needed. `cache_bytes` bounds the decoded blocks
  // of the tables. Those of the proofs may take a sixteenth as much again.
  //
  // Every file is read through `file_system`, which must outlive this object.
  Tablebase(std::vector<std::filesystem::path> folders, std::size_t cache_bytes,
            const FileSystem& file_system = real_file_system());

  // `game` holds the positions in order, at least since the last zeroing move, and ends with the one to be answered.
  Answer answer(std::span<const Position> game, const AnswerOptions& options = {});

  // Empty unless a stored proof holds this very position. It does not look at the position's moves, as `answer` does.
  std::optional<StoredProof> stored_proof(const Position& position);

  // The stored claims that still hold after this game's history, for its last position and those that follow.
  ClaimFinder stored_claims(std::span<const Position> game);

  // Best play from the game's last position, starting with a given move.
  std::vector<Move> line_starting_with(Move first, std::span<const Position> game);

  // The number of men in the largest table of this board, or 0 if it has none.
  int most_men(const Rules& rules, const Board& board);

  // Looks again for files that were missing, damaged or partial.
  void rescan();

  const std::vector<std::filesystem::path>& folders() const { return store_.folders(); }

  // For a search, which wants single values as quickly as possible. See prober.h.
  TableStore& store() { return store_; }
  ProofStore& proofs() { return proofs_; }

 private:
  TableStore store_;
  ProofStore proofs_;

  // Guards the map below.
  std::mutex mutex_;
  std::map<std::pair<const Rules*, Board>, int> most_men_;
};

}  // namespace antibase::probe
