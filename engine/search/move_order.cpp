#include "engine/search/move_order.h"

#include <algorithm>
#include <limits>

#include "engine/search/depth.h"

namespace antibase::engine {

MoveOrder::MoveOrder(const Position& position, const MoveList& moves, MoveHistory& history,
                     std::array<PieceTo, 2> earlier, Move hash_move)
    : position_(position),
      legal_(moves),
      history_(history.sides[position.turn()]),
      earlier_(earlier),
      captures_(position.is_capture(moves[0])) {
  if (hash_move != kNoMove && moves.contains(hash_move))
    moves_[ranked_++] = {hash_move, piece_to_of(position, hash_move), is_offer(hash_move), 0};
}

bool MoveOrder::is_offer(Move move) const {
  return position_.attackers(opponent(position_.turn()), move.to(), position_.blockers()) != 0;
}

void MoveOrder::rank_rest(const Evaluator* evaluator, Move killer) {
  std::array<int, MoveList::kCapacity> policy_costs;
  if (evaluator != nullptr) evaluator->compute_policy(position_, {legal_.begin(), legal_.end()}, policy_costs);
  const Move first = ranked_ > 0 ? moves_[0].move : kNoMove;
  for (int number = 0; number < legal_.size(); ++number) {
    const Move move = legal_[number];
    if (move == first) continue;
    OrderedMove ordered{move, piece_to_of(position_, move),
                        evaluator != nullptr ? evaluator->is_offer(position_, move) : is_offer(move), 0};
    const auto [own, after_one, after_two] = history_entries(ordered);
    ordered.penalty = (evaluator != nullptr ? policy_costs[number] : 0) -
                      ((*own + *after_one + *after_two) * tuning::kHistoryWeight / 4096) -
                      (move == killer ? tuning::kKillerBonus : 0);
    moves_[ranked_++] = ordered;
  }
}

const OrderedMove& MoveOrder::pick(int number) {
  // The index goes in the low bits of the penalty, so that the minimum is found without a branch.
  constexpr int kPlaces = 1024;
  static_assert(MoveList::kCapacity <= kPlaces);
  int least = std::numeric_limits<int>::max();
  for (int place = number; place < ranked_; ++place) least = std::min(least, (moves_[place].penalty * kPlaces) + place);
  std::swap(moves_[number], moves_[least & (kPlaces - 1)]);
  return moves_[number];
}

std::array<std::int16_t*, 3> MoveOrder::history_entries(const OrderedMove& move) const {
  const int offer = move.offer ? 1 : 0;
  MoveHistory::PieceToHistory& own = captures_ ? history_.capture[(2 * position_.kind_at(move.move.to())) + offer]
                                               : history_.quiet[(2 * move.move.from()) + offer];
  return {&own[move.piece_to], &history_.continuation[0][earlier_[0]][move.piece_to],
          &history_.continuation[1][earlier_[1]][move.piece_to]};
}

void MoveOrder::update_history(int number, int depth) {
  const int bonus =
      std::clamp(tuning::kHistoryBonus + (tuning::kHistoryBonusPerPly * depth / kPly), 30, tuning::kMaxHistoryBonus);
  for (int tried = 0; tried <= number; ++tried) {
    const int change = tried == number ? bonus : -bonus;
    // History gravity: the nearer an entry is to its limit, the less it moves in that direction.
    for (std::int16_t* const entry : history_entries(moves_[tried])) {
      *entry = static_cast<std::int16_t>(*entry + change - (*entry * bonus / MoveHistory::kLargest));
    }
  }
}

}  // namespace antibase::engine
