#include "engine/prover/expansion.h"

#include "core/legal_moves.h"

namespace antibase::engine {
namespace {

// Plays the capture if there is exactly one, and returns whether it did. `attacked` must include the squares of all the
// men that can be taken.
bool play_forced_capture(Position& position, Bitboard attacked) {
  const bool may_capture = (attacked & position.men(opponent(position.turn()))) != 0;
  if ((!may_capture && position.en_passant() == kNoSquare) || position.ended_by_material()) return false;
  const MoveList captures = legal_captures(position, attacked);
  if (captures.size() == 1) position = position.after(captures[0]);
  return captures.size() == 1;
}

// Two hashes that similar positions share. The first covers the attacker's men and the number of the defender's. The
// second also covers the squares of the defender's men other than pawns.
std::array<std::uint32_t, 2> patterns_of(const Position& position, Color attacker) {
  const Bitboard own = position.men(attacker);
  const Bitboard other = position.men(opponent(attacker));
  const Bitboard some_kinds = position.men(kRook) | position.men(kKing) | position.men(kKnight);
  const std::uint64_t hash = folded_product(own ^ 0x9E3779B97F4A7C15, (own & some_kinds) ^ 0xD6E8FEB86659FD93) +
                             static_cast<std::uint64_t>(position.turn() + (2 * count(other)));
  return {static_cast<std::uint32_t>(folded_product(hash, 0xC2B2AE3D27D4EB4F)),
          static_cast<std::uint32_t>(folded_product(hash, (other & ~position.men(kPawn)) ^ 0x6A09E667F3BCC909))};
}

}  // namespace

Position Expander::position_after(const Position& position, Move move) {
  Position after = position.after(move);
  while (play_forced_capture(after, kAllSquares)) continue;
  return after;
}

template <int kVectorBytes>
NodeState Expander::estimate(const Task& task, const Position& position, const CostFeatures& features,
                             CostWeights::Output output) {
  const float log_cost = CostNetwork<kVectorBytes>(*weights_, base_)
                             .output(CostFeatures::contents_of(position, task.goal.attacker()), features, output);
  return {rough_exp2(std::min(std::max(log_cost, 0.0F), 60.0F))};
}

template <int kVectorBytes>
void Expander::make_pending_children(const Task& task) {
  const Position& position = task.position;
  const MoveList legal = legal_moves(position);
  Bitboard targets = kAllSquares;
  Bitboard attacked = 0;
  if (!position.is_capture(legal[0])) {
    AttackMap map;
    map.fill_in(position);
    attacked = map.attacked_by(opponent(position.turn()));
    const auto is_safe = [attacked](Move move) { return !contains(attacked, move.to()); };
    if ((attacked & position.men(position.turn())) != 0) {
      // One of the mover's men is already attacked, so nearly every move allows a capture, and none counts as safe.
      attacked = 0;
    } else if (task.moves == Moves::kSafeOnly) {
      targets = ~attacked;
    } else if (task.moves == Moves::kOffersFirst && position.turn() == task.goal.attacker() &&
               std::ranges::any_of(legal, is_safe)) {
      targets = attacked;
      CostFeatures features;
      features.fill_in(position, map, task.goal.attacker());
      task.children.push_back({.state = estimate<kVectorBytes>(task, position, features, CostWeights::kSafeMove),
                               .type = Child::kSafeMoves});
    }
  }
  pending_.clear();
  for (const Move move : legal) {
    if (!contains(targets, move.to())) continue;
    const PendingChild& pending = pending_.emplace_back(position, move, task.children.size());
    task.children.push_back(
        {.move = move, .plies_to_zeroing = static_cast<std::uint8_t>(pending.position.halfmove_clock() == 0 ? 1 : 0)});
  }
  // A shortcut for the first forced capture. After an offer, the offered man is taken to be the only one that can be
  // captured. That may be false after a power-up or a castling.
  if (position.board().all_power_ups() != 0 || position.castling_rooks() != 0) return;
  for (PendingChild& pending : pending_) {
    const Bitboard offered = attacked & bit(task.children[pending.child].move.to());
    if (offered != 0) play_forced_capture(pending.position, offered);
  }
}

inline bool Expander::settle_as_leaf(const ProofGoal& goal, const PendingChild& pending, Child& child) {
  const Position& position = pending.position;
  const bool may_be_over =
      pending.features.mobility == 0 || position.rules().royal_king || position.ended_by_material();
  std::optional<Leaf> leaf = may_be_over ? leaves_.find(goal, position) : leaves_.find_in_tables(goal, position);
  if (goal.is_drawn_by_history(position)) leaf = Leaf{};
  if (!leaf) return false;
  child.type = Child::kLeaf;
  child.state = {.proof_number = NodeState::kDisproved};
  // A win that is too slow for this clock keeps its dtz, and does not count as disproved.
  if (leaf->wins || leaf->dtz > 0) child.state = {.dtz = static_cast<std::uint8_t>(leaf->dtz)};
  return true;
}

template <int kVectorBytes>
void Expander::expand(const Task& task) {
  const ProofGoal& goal = task.goal;
  CostNetwork<kVectorBytes>(*weights_, base_).move_to(CostFeatures::contents_of(task.position, goal.attacker()));
  make_pending_children<kVectorBytes>(task);
  for (PendingChild& pending : pending_) pending.map.fill_in(pending.position);
  for (PendingChild& pending : pending_) {
    Position& position = pending.position;
    while (play_forced_capture(position, pending.map.attacked_by(position.turn()))) pending.map.fill_in(position);
    Child& child = task.children[pending.child];
    if (child.plies_to_zeroing == 0 && position.halfmove_clock() == 0) child.plies_to_zeroing = 2;
    child.key = goal.key_of(position);
    table_.prefetch(child.key);
  }
  for (PendingChild& pending : pending_) pending.features.fill_in(pending.position, pending.map, goal.attacker());
  for (const PendingChild& pending : pending_) {
    Child& child = task.children[pending.child];
    if (settle_as_leaf(goal, pending, child)) continue;
    child.state = estimate<kVectorBytes>(task, pending.position, pending.features, CostWeights::kAnyMove);
    child.initial_log_cost = rough_log2(child.state.proof_number);
    child.patterns = patterns_of(pending.position, goal.attacker());
  }
}

[[gnu::flatten]] void Expander::add_children_portably(const Task& task) { expand<16>(task); }

#ifdef __x86_64__
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,lzcnt,popcnt")]] void Expander::add_children_with_avx2(const Task& task) {
  expand<32>(task);
}

[[gnu::flatten, gnu::target("avx512bw,avx512vl,avx512dq,avx512vpopcntdq,bmi,bmi2,lzcnt,popcnt")]] void
Expander::add_children_with_avx512(const Task& task) {
  expand<64>(task);
}
#endif

void Expander::add_children(const ProofGoal& goal, const Position& position, Moves moves,
                            std::vector<Child>& children) {
  if (std::exchange(rules_, &position.rules()) != &position.rules()) {
    weights_ = own_weights_ != nullptr ? own_weights_ : &standard_cost_weights(position.rules());
    base_ = {};
  }
  const Task task{goal, position, moves, children};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512bw")) {
    add_children_with_avx512(task);
    return;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    add_children_with_avx2(task);
    return;
  }
#endif
  add_children_portably(task);
}

}  // namespace antibase::engine
