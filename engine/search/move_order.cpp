#include "engine/search/move_order.h"

#include <algorithm>
#include <limits>

#include "engine/search/depth.h"

namespace antibase {

MoveOrder::MoveOrder(const Position& position, const MoveList& moves, MoveHistory& history,
                     std::array<Arrival, 2> earlier, Move hash_move)
    : position_(position),
      legal_(moves),
      history_(history.sides[position.turn()]),
      earlier_(earlier),
      captures_(position.is_capture(moves[0])) {
  if (hash_move != kNoMove && moves.contains(hash_move))
    moves_[ranked_++] = {hash_move, arrival_of(position, hash_move), is_offer(hash_move), 0};
}

bool MoveOrder::is_offer(Move move) const {
  return position_.attackers(opponent(position_.turn()), move.to(), position_.blockers()) != 0;
}

void MoveOrder::rank_rest(const Evaluator* evaluator, Move killer) {
  std::array<int, MoveList::kCapacity> surprises;
  if (evaluator != nullptr) evaluator->rate(position_, {legal_.begin(), legal_.end()}, surprises);
  const Move first = ranked_ > 0 ? moves_[0].move : kNoMove;
  for (int number = 0; number < legal_.size(); ++number) {
    const Move move = legal_[number];
    if (move == first) continue;
    OrderedMove ordered{move, arrival_of(position_, move),
                        evaluator != nullptr ? evaluator->is_offer(position_, move) : is_offer(move), 0};
    const auto [own, after_one, after_two] = counters(ordered);
    ordered.doubt = (evaluator != nullptr ? surprises[number] : 0) -
                    ((*own + *after_one + *after_two) * tuning::kDoubtOfHistory / 4096) -
                    (move == killer ? tuning::kDoubtOfKiller : 0);
    moves_[ranked_++] = ordered;
  }
}

const OrderedMove& MoveOrder::pick(int number) {
  // The place is kept in the low bits, so that the least is found with no branch.
  constexpr int kPlaces = 1024;
  static_assert(MoveList::kCapacity <= kPlaces);
  int least = std::numeric_limits<int>::max();
  for (int place = number; place < ranked_; ++place) least = std::min(least, (moves_[place].doubt * kPlaces) + place);
  std::swap(moves_[number], moves_[least & (kPlaces - 1)]);
  return moves_[number];
}

std::array<std::int16_t*, 3> MoveOrder::counters(const OrderedMove& move) const {
  const int offer = move.offer ? 1 : 0;
  MoveHistory::ByArrival& own = captures_ ? history_.capture[(2 * position_.kind_at(move.move.to())) + offer]
                                          : history_.quiet[(2 * move.move.from()) + offer];
  return {&own[move.arrival], &history_.after[0][earlier_[0]][move.arrival],
          &history_.after[1][earlier_[1]][move.arrival]};
}

void MoveOrder::reward(int number, int depth) {
  const int bonus = std::clamp(tuning::kBonus + (tuning::kBonusPerPly * depth / kPly), 30, tuning::kMostBonus);
  for (int tried = 0; tried <= number; ++tried) {
    const int change = tried == number ? bonus : -bonus;
    // The nearer a counter is to its limit, the less it moves that way.
    for (std::int16_t* const counter : counters(moves_[tried])) {
      *counter = static_cast<std::int16_t>(*counter + change - (*counter * bonus / MoveHistory::kLargest));
    }
  }
}

}  // namespace antibase
