// The order in which a search tries moves: by the network's guess, and by which have refuted others.
#pragma once

#include <array>
#include <cstdint>

#include "core/legal_moves.h"
#include "engine/evaluation/evaluation.h"
#include "engine/search/correction_history.h"
#include "engine/search/hash_table.h"
#include "system/on_huge_pages.h"

namespace antibase {

// The kind of a man and the square that it moves to.
using PieceTo = std::uint16_t;
inline constexpr int kPieceToCount = 6 * kSquares;

inline PieceTo piece_to_of(const Position& position, Move move) {
  return static_cast<PieceTo>((move.promotion().value_or(position.kind_at(move.from())) * kSquares) + move.to());
}

// One thread's memory of which moves did well.
struct MoveHistory : OnHugePages {
  static constexpr int kLargest = 8192;
  using PieceToHistory = std::array<std::int16_t, kPieceToCount>;

  struct Side {
    // For a quiet move, by its origin and whether it is an offer. For a capture, by its victim.
    std::array<PieceToHistory, std::size_t{2} * kSquares> quiet{};
    std::array<PieceToHistory, 2 * kKinds.size()> capture{};

    // By the move one ply earlier, and two.
    std::array<std::array<PieceToHistory, kPieceToCount>, 2> continuation{};
  };

  std::array<Side, 2> sides{};

  CorrectionHistory corrections;
};

struct OrderedMove {
  Move move;
  PieceTo piece_to : 15;
  bool offer : 1;  // it lands where the other side attacks

  // The network's surprise, less what the history says for the move. The least comes first.
  int penalty;
};

class MoveOrder {
 public:
  // `earlier` holds the moves one ply and two plies before.
  MoveOrder(const Position& position, const MoveList& moves, MoveHistory& history, std::array<PieceTo, 2> earlier,
            Move hash_move);

  // The hash move often refutes a node alone, so the others are ranked only once they are needed.
  bool is_ranked(int number) const { return number < ranked_; }

  // `evaluator` has evaluated the position, or is null if the history alone is to rank them.
  void rank_rest(const Evaluator* evaluator, Move killer);

  // Each call must ask for the next number, from 0.
  const OrderedMove& pick(int number);

  // Credits the move picked with this number, and debits those before it.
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

}  // namespace antibase
