// Move ordering. The hash move comes first. The rest are ordered by the policy network, the history tables and the
// killer move.
#pragma once

#include <array>
#include <cstdint>

#include "core/legal_moves.h"
#include "engine/evaluation/evaluation.h"
#include "engine/search/correction_history.h"
#include "engine/search/hash_table.h"
#include "system/on_huge_pages.h"

namespace antibase::engine {

// An index made of a man's kind and the square that it moves to. A promotion counts as the new kind.
using PieceTo = std::uint16_t;
inline constexpr int kPieceToCount = 6 * kSquares;

inline PieceTo piece_to_of(const Position& position, Move move) {
  return static_cast<PieceTo>((move.promotion().value_or(position.kind_at(move.from())) * kSquares) + move.to());
}

// One search thread's history tables, which record the moves that have caused cutoffs.
struct MoveHistory : system::OnHugePages {
  static constexpr int kLargest = 8192;
  using PieceToHistory = std::array<std::int16_t, kPieceToCount>;

  struct Side {
    // The first index of `quiet` is the origin square, and that of `capture` is the victim's kind. Both are doubled, to
    // keep offers apart from other moves.
    std::array<PieceToHistory, std::size_t{2} * kSquares> quiet{};
    std::array<PieceToHistory, 2 * kKinds.size()> capture{};

    // Continuation history, indexed by the move one ply earlier, and by the move two plies earlier.
    std::array<std::array<PieceToHistory, kPieceToCount>, 2> continuation{};
  };

  std::array<Side, 2> sides{};

  CorrectionHistory corrections;
};

struct OrderedMove {
  Move move;
  PieceTo piece_to : 15;
  bool offer : 1;  // it lands on a square that the other side attacks

  // The move's policy cost, less bonuses for its history and for being the killer. The lowest is searched first, and a
  // high penalty leads to reduction or pruning.
  int penalty;
};

// Picks the moves of one node in order. The position, the moves and the history must outlive it.
class MoveOrder {
 public:
  // `earlier` holds the moves that were played one ply and two plies before.
  MoveOrder(const Position& position, const MoveList& moves, MoveHistory& history, std::array<PieceTo, 2> earlier,
            Move hash_move);

  // Whether `pick(number)` may be called yet. If not, call `rank_rest` first. The hash move often causes a cutoff by
  // itself, so the other moves are ranked only when they are needed.
  bool is_ranked(int number) const { return number < ranked_; }

  // `evaluator` must have evaluated this position. If it is null, the history and the killer alone rank the moves.
  void rank_rest(const Evaluator* evaluator, Move killer);

  // Returns the best move that is left. Successive calls must pass 0, 1, 2 and so on.
  const OrderedMove& pick(int number);

  // After a cutoff, gives a bonus to the move that was picked with this number, and a malus to those before it.
  void update_history(int number, int depth);

 private:
  std::array<std::int16_t*, 3> history_entries(const OrderedMove& move) const;
  bool is_offer(Move move) const;

  const Position& position_;
  const MoveList& legal_;
  MoveHistory::Side& history_;
  std::array<PieceTo, 2> earlier_;
  bool captures_;
  int ranked_ = 0;
  std::array<OrderedMove, MoveList::kCapacity> moves_;
};

}  // namespace antibase::engine
