// The order in which a search tries moves, learnt from those that have refuted others.
#pragma once

#include <array>
#include <cstdint>

#include "core/legal_moves.h"
#include "engine/search/hash_table.h"

namespace antibase {

// A man and the square that it moves to.
using Arrival = std::uint16_t;
inline constexpr int kArrivals = 2 * 6 * kSquares;

inline Arrival arrival_of(const Position& position, Move move) {
  const Kind kind = move.promotion().value_or(position.kind_at(move.from()));
  return static_cast<Arrival>((((position.turn() * 6) + kind) * kSquares) + move.to());
}

// One thread's memory of which moves did well.
struct MoveHistory {
  static constexpr int kLargest = 8192;
  using ByArrival = std::array<std::int16_t, kArrivals>;

  // For a quiet move, by its origin and whether it is an offer. For a capture, by its victim.
  std::array<ByArrival, std::size_t{2} * kSquares> quiet{};
  std::array<ByArrival, 2 * kKinds.size()> capture{};

  // By the move one ply earlier, and two.
  std::array<std::array<ByArrival, kArrivals>, 2> after{};
};

struct OrderedMove {
  Move move;
  Arrival arrival;
  bool offer;  // it lands where the other side attacks
  int merit;
};

class MoveOrder {
 public:
  // `earlier` holds the moves one ply and two plies before.
  MoveOrder(const Position& position, const MoveList& moves, MoveHistory& history, std::array<Arrival, 2> earlier,
            Move hash_move, Move killer);

  // Each call must ask for the next number, from 0.
  const OrderedMove& pick(int number);

  // Credits the move picked with this number, and debits those before it.
  void reward(int number, int depth);

  // Of the history alone, from about -3 to 3 times MoveHistory::kLargest.
  int standing(const OrderedMove& move) const;

 private:
  std::array<std::int16_t*, 3> counters(const OrderedMove& move) const;

  const Position& position_;
  MoveHistory& history_;
  std::array<Arrival, 2> earlier_;
  bool captures_;
  int size_;
  std::array<OrderedMove, MoveList::kCapacity> moves_;
};

}  // namespace antibase
