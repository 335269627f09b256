// All that the tables know of a position and of each of its moves, at its halfmove clock. The functions are
// thread-safe, and report a missing or damaged file as a Failure in their result.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/legal_moves.h"
#include "probe/prober.h"

namespace antibase::probe {

enum class Source : std::uint8_t { kTable, kPartial, kProof, kSearch };

// What is known of one position. A value that is not known is left empty.
struct [[nodiscard]] Verdict {
  std::optional<GameEnd> end{};
  bool dead = false;
  std::optional<Wdl> category{};  // at the position's clock
  std::optional<Wdl> wdl{};       // at clock 0
  std::optional<Dtz> dtz{};
  std::optional<Dtw> dtw{};

  // Where the values came from, if the game is not over. Partial tables and proofs give upper bounds in place of
  // distances. A proof also gives its size, as in Claim::size.
  Source source = Source::kTable;
  std::optional<Dtz> dtz_at_most{};
  std::optional<Dtw> dtw_at_most{};
  int proof_size = 0;

  // Why there is no category. A file that cannot be used is named here too, even if the category did not need it.
  Failure failure{};

  std::optional<Dtz> dtz_or_bound() const { return dtz ? dtz : dtz_at_most; }
  std::optional<Dtw> dtw_or_bound() const { return dtw ? dtw : dtw_at_most; }
  bool is_by_rules() const { return end || dead; }

  // One of rules, table, partial, proof and search.
  std::string_view source_name() const {
    return is_by_rules() ? "rules" : std::array{"table", "partial", "proof", "search"}[static_cast<int>(source)];
  }

  bool is_undecided() const { return !wdl && failure.fault == Fault::kUndecided; }

  // Sets the category and its source. It clears the failure, unless that names an unusable file, which is still worth
  // reporting.
  void settle(Wdl at_clock, Source by);
};

struct RankedMove {
  Move move = Move::pass();
  bool zeroing = false;
  bool conversion = false;  // it changes the material or the board

  // How often the position after it has occurred.
  int repetitions = 0;

  // Set if the move repeats a position for the third time, or if it would win but the opponent can answer with such a
  // repetition.
  bool drawn_by_repetition = false;

  // The verdict after the move, for the side that is then to move, ignoring repetition. If the clock has already
  // reached 100, no move wins in time.
  Verdict after{};

  // The move's result and distances, for the side that makes it.
  std::optional<Wdl> outcome() const;
  std::optional<Dtz> dtz() const;

  // The exact distances if they are known, and otherwise their upper bounds.
  std::optional<Dtz> dtz_at_most() const;
  std::optional<Dtw> dtw_at_most() const;

  // Whether the move wins and has a dtz or a bound on it. Only such a win is sure to make progress.
  bool is_measured_win() const { return outcome() == Wdl::kWin && dtz_at_most(); }
};

struct [[nodiscard]] Analysis {
  Verdict verdict;

  // The legal moves, best first. If the dtz files are there, always playing the first achieves the category.
  std::vector<RankedMove> moves;
};

// The category that `judge` would give. It is quicker, since it seldom needs a dtz.
std::optional<Wdl> category_of(TableStore& store, const Position& position);

// The verdict on a position, without its moves.
Verdict judge(TableStore& store, const Position& position);

// The verdict and the ranked moves. The verdict is given only if some move supports it. So if the table of the position
// or of a move is missing, there is a category only if the known moves decide it. `history` holds the game's earlier
// positions, in any order.
Analysis analyse(TableStore& store, const Position& position, std::span<const Position> history = {});

// The move that `analyse` would rank first, in a game that is not over and has this result. It is quicker, since it
// finds only the distances that can tell the best move from the others.
Expected<Move> best_move(TableStore& store, const Position& position, Result result);

// Sorts the moves, best first.
void rank_moves(std::vector<RankedMove>& moves, int halfmove_clock);

// Sets the verdict from the moves, if one of them has the best possible result or if all of them are known. It never
// concludes a draw from partial tables. The distances that it sets are upper bounds, unless they come from full tables
// and no missing value could change them.
void conclude_from_moves(Analysis& analysis, int halfmove_clock, Source source);

// Explains why a move that partial tables do not leave undecided has neither a dtz nor a bound on it. While that is so,
// the first move may make no progress. There is no fault if every such move has one.
Failure dtz_failure(TableStore& store, const Position& position, const Analysis& analysis);

struct [[nodiscard]] Line {
  std::vector<Move> moves;
  Failure failure;  // why the line stops early, if it does
};

// Best play to the end of the game: by dtw if that keeps the category on every move, and else by the first ranked
// moves. It is empty for a draw, and stops where the fifty-move rule does.
Line best_line(TableStore& store, const Position& position);

}  // namespace antibase::probe
