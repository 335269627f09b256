#include "engine/search/move_order.h"

#include <algorithm>

#include "engine/search/depth.h"

namespace antibase {
namespace {

constexpr int kOfferMerit = 1000;
constexpr int kKillerMerit = 8000;

Bitboard squares_attacked(const Position& position, Color color) {
  Bitboard attacked = pawn_attacks(color, position.men({color, kPawn}));
  for (const Square from : Squares(position.men(color) & ~position.men(kPawn))) {
    attacked |= attacks({color, position.kind_at(from)}, from, position.blockers());
  }
  return attacked;
}

}  // namespace

MoveOrder::MoveOrder(const Position& position, const MoveList& moves, MoveHistory& history,
                     std::array<Arrival, 2> earlier, Move hash_move, Move killer)
    : position_(position),
      history_(history),
      earlier_(earlier),
      captures_(position.is_capture(moves[0])),
      size_(moves.size()) {
  const Bitboard attacked = squares_attacked(position, opponent(position.turn()));
  for (int number = 0; number < size_; ++number) {
    const Move move = moves[number];
    OrderedMove& ordered = moves_[number] = {move, arrival_of(position, move), contains(attacked, move.to()), 0};
    ordered.merit =
        standing(ordered) + (ordered.offer && !captures_ ? kOfferMerit : 0) + (move == killer ? kKillerMerit : 0);
    if (move == hash_move) ordered.merit = 8 * MoveHistory::kLargest;
  }
}

const OrderedMove& MoveOrder::pick(int number) {
  OrderedMove* const rest = moves_.data() + number;
  std::iter_swap(rest, std::ranges::max_element(rest, moves_.data() + size_, {}, &OrderedMove::merit));
  return *rest;
}

std::array<std::int16_t*, 3> MoveOrder::counters(const OrderedMove& move) const {
  const int offer = move.offer ? 1 : 0;
  MoveHistory::ByArrival& own = captures_ ? history_.capture[(2 * position_.kind_at(move.move.to())) + offer]
                                          : history_.quiet[(2 * move.move.from()) + offer];
  return {&own[move.arrival], &history_.after[0][earlier_[0]][move.arrival],
          &history_.after[1][earlier_[1]][move.arrival]};
}

int MoveOrder::standing(const OrderedMove& move) const {
  const auto [own, after_one, after_two] = counters(move);
  return *own + *after_one + *after_two;
}

void MoveOrder::reward(int number, int depth) {
  const int bonus = std::clamp(60 + (150 * depth / kPly), 30, 1200);
  for (int tried = 0; tried <= number; ++tried) {
    const int change = tried == number ? bonus : -bonus;
    // The nearer a counter is to its limit, the less it moves that way.
    for (std::int16_t* const counter : counters(moves_[tried])) {
      *counter = static_cast<std::int16_t>(*counter + change - (*counter * bonus / MoveHistory::kLargest));
    }
  }
}

}  // namespace antibase
