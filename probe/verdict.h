// All that the tables know of a position and of each of its moves, at its halfmove clock.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/legal_moves.h"
#include "probe/prober.h"

namespace antibase {

enum class Source : std::uint8_t { kTable, kPartial, kProof, kSearch };

// What is not stored is left empty.
struct [[nodiscard]] Verdict {
  std::optional<GameEnd> end{};
  bool dead = false;
  std::optional<Wdl> category{};  // at the position's clock
  std::optional<Wdl> wdl{};       // at clock 0
  std::optional<Dtz> dtz{};
  std::optional<Dtw> dtw{};

  // Of a game that goes on. Partial tables and proofs give bounds in place of distances, and a proof a Claim's size.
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

  // A failure in a file that is there is still worth telling, so that is kept.
  void settle(Wdl at_clock, Source by);
};

struct RankedMove {
  Move move = Move::pass();
  bool zeroing = false;
  bool conversion = false;  // it changes the material or the board

  // How often the position after it has occurred.
  int repetitions = 0;

  // It is the third occurrence, or the side that it would defeat can answer with one.
  bool drawn_by_repetition = false;

  // For the side that is then to move, with repetition left aside. Once the clock has reached 100, no move wins in
  // time.
  Verdict after{};

  // For the side that makes it.
  std::optional<Wdl> outcome() const;
  std::optional<Dtz> dtz() const;

  // The distances themselves, where those are known.
  std::optional<Dtz> dtz_at_most() const;
  std::optional<Dtw> dtw_at_most() const;

  // Only such a win is sure to make progress.
  bool is_measured_win() const { return outcome() == Wdl::kWin && dtz_at_most(); }
};

struct [[nodiscard]] Analysis {
  Verdict verdict;

  // The best first. Playing the first every time realises the category, given the dtz files.
  std::vector<RankedMove> moves;
};

// The verdict's category alone, which seldom needs a dtz.
std::optional<Wdl> category_of(TableStore& store, const Position& position);

Verdict judge(TableStore& store, const Position& position);

// The verdict always has a move to bear it out. So where a table is missing, the position's own or that of a move, it
// has a category only if the known moves give one. `history` holds the game's earlier positions in any order.
Analysis analyse(TableStore& store, const Position& position, std::span<const Position> history = {});

// The first of those moves, in a game that goes on and has this result. It is quicker, since it measures no move that
// changes the result.
Expected<Move> best_move(TableStore& store, const Position& position, Result result);

void rank_moves(std::vector<RankedMove>& moves, int halfmove_clock);

// A known move may decide the position before it, and so may the last of them to be known. It sets no draw from a
// partial source. Its distances are bounds, unless they come from full tables and no missing value could change them.
void conclude_from_moves(Analysis& analysis, int halfmove_clock, Source source);

// Why some decided move has no dtz, nor a bound. Without them all, the first move may make no progress.
Failure dtz_failure(TableStore& store, const Position& position, const Analysis& analysis);

struct [[nodiscard]] Line {
  std::vector<Move> moves;
  Failure failure;  // what cut it short
};

// Best play to the end of the game: by dtw if that keeps the category on every move, and else by the first ranked
// moves. It is empty for a draw, and stops where the fifty-move rule does.
Line best_line(TableStore& store, const Position& position);

}  // namespace antibase
