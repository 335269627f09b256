#include "engine/prover/proof_search.h"

#include <algorithm>

#include "core/dead_position.h"
#include "probe/format/numbering.h"

namespace antibase::engine {
namespace {

constexpr int kMostProofPlies = 1000;
constexpr int kNoUnwinding = kMostProofPlies + 1;
constexpr std::uint64_t kNodesBetweenChecks = 64;
constexpr std::uint64_t kNodesForASample = 16;

// At an attacker's node, a child is searched until its proof number exceeds the second best by this factor. This is the
// 1 + epsilon trick, which reduces switching between children.
constexpr float kThresholdOverSecondBest = 1.25F;

// At a defender's node, a child is searched until its proof number has grown by a factor between these two.
constexpr float kLeastGrowth = 1.2F;
constexpr float kMostGrowth = 1.35F;

// The proof number of a move that is blocked on the current path, as a multiple of its node's threshold.
constexpr float kCostOfBlockedMove = 16;

constexpr std::uint64_t kNodesBeforeRefresh = 150;
constexpr float kLeastWorkToLearnFrom = 3;

// Each thread below a child makes it look more costly by about this factor. All of the defender's moves must be proved,
// so threads spread out there. Only one of the attacker's must be, so there they mostly stay together.
constexpr float kBusyFactorOfAttack = 1.03F;
constexpr float kBusyFactorOfDefence = 1000;

// Tracks the cheapest child and the second lowest cost.
struct Cheapest {
  Child* child = nullptr;
  float cost = NodeState::kDisproved;
  float next_cost = NodeState::kDisproved;

  void consider(Child& other, float other_cost) {
    next_cost = std::min(next_cost, std::max(cost, other_cost));
    child = other_cost < cost ? &other : child;
    cost = std::min(cost, other_cost);
  }
};

void note_dtz(NodeState& state, int dtz) {
  if (dtz <= std::min<int>(kFiftyMovePlies, state.dtz)) state.dtz = static_cast<std::uint8_t>(dtz);
}

}  // namespace

ProofSearch::ProofSearch(NodeTable& table, const Resources& resources)
    : expander_(resources.tables, table, resources.weights),
      table_(table),
      corrections_(resources.corrections),
      busy_(resources.busy),
      plies_(kMostProofPlies) {}

void ProofSearch::start(const ProofGoal& goal, const ProofSearchLimits& limits) {
  goal_ = &goal;
  limits_ = limits;
  last_node_ = nodes_ + std::min(limits.nodes, UINT64_MAX - nodes_);
}

ProofSearchResult ProofSearch::search(const ProofGoal& goal, const Position& position,
                                      const ProofSearchLimits& limits) {
  start(goal, limits);
  const std::uint64_t key = goal.key_of(position);
  // Ignore any stored win for the root. It must be found again from the children, since only they can give a move.
  NodeState state = table_.find(key).value_or(NodeState{});
  state.dtz = NodeState::kNoWin;
  do {
    unwind_from_ = kNoUnwinding;
    visit(position, 0, key, state, std::min(2 * state.proof_number, NodeState::kMaxProofNumber));
  } while (unwind_from_ > 0 && !state.wins_at(position.halfmove_clock()) &&
           state.proof_number < NodeState::kMaxProofNumber);
  if (position.turn() != goal.attacker() || !state.wins_at(position.halfmove_clock())) return {state};
  const auto length = [](const Child& child) { return std::pair(child.dtz_of_move(), child.state.work); };
  return {state, std::ranges::min_element(plies_[0].children, {}, length)->move};
}

NodeState ProofSearch::search_below(const ProofGoal& goal, std::span<const Position> line, float threshold,
                                    const ProofSearchLimits& limits) {
  start(goal, limits);
  const Position& position = line.back();
  // Only the positions since the last zeroing move can recur.
  const int ply = std::min(position.halfmove_clock(), static_cast<int>(line.size()) - 1);
  for (int earlier = 0; earlier <= ply; ++earlier) {
    plies_[earlier].key = goal.key_of(line.last(ply + 1)[earlier]);
    plies_[earlier].halfmove_clock = position.halfmove_clock() - ply + earlier;
  }
  plies_[ply].recent_moves = {};
  NodeState state = table_.find(plies_[ply].key).value_or(NodeState{});
  unwind_from_ = kNoUnwinding;
  if (!state.wins_at(position.halfmove_clock())) visit(position, ply, plies_[ply].key, state, threshold);
  return state;
}

std::vector<Child> ProofSearch::children_of(const ProofGoal& goal, const Position& position) {
  std::vector<Child> children;
  expander_.add_children(goal, position, Expander::Moves::kAll, children);
  look_up(children);
  return children;
}

void ProofSearch::look_up(std::span<Child> children) const {
  for (Child& child : children) {
    if (child.type != Child::kNode) continue;
    const std::optional<NodeState> known = table_.find(child.key);
    if (known && known->dtz <= child.state.dtz) child.state = *known;
  }
}

void ProofSearch::check_limits(int ply) {
  if (nodes_ >= last_node_) unwind_from_ = 0;
  if (nodes_ % kNodesBetweenChecks != 0) return;
  if (limits_.is_out_of_time()) unwind_from_ = 0;
  // Another thread may have settled a node on the way here.
  for (int earlier = 1; busy_ != nullptr && earlier < std::min(ply, unwind_from_); ++earlier) {
    const std::optional<NodeState> known = table_.find(plies_[earlier].key);
    if (known && (known->wins_at(plies_[earlier].halfmove_clock) || known->is_disproved())) unwind_from_ = earlier;
  }
}

inline void ProofSearch::count_new_node(const Position& position, std::uint64_t key) {
  ++new_nodes_;
  if (key % kNodesForASample == 0 && count(position.men()) <= probe::kMostMen)
    tables_reached_[probe::table_of(position)] += kNodesForASample;
}

void ProofSearch::visit(const Position& position, int ply, std::uint64_t key, NodeState& state, float threshold) {
  const std::uint64_t first_node = nodes_++;
  if (state.work == 0) count_new_node(position, key);
  check_limits(ply);
  if (is_dead(position)) {
    state = table_.store(key, {.proof_number = NodeState::kDisproved, .work = 1});
    return;
  }
  Ply& here = plies_[ply];
  here.key = key;
  here.halfmove_clock = position.halfmove_clock();
  here.children.clear();
  add_children(position, here, state.widened ? Expander::Moves::kAll : Expander::Moves::kOffersFirst);
  const bool attacks = position.turn() == goal_->attacker();

  const bool is_marked = busy_ != nullptr && state.work > 0;
  if (is_marked) (*busy_)[key].fetch_add(1, std::memory_order_relaxed);
  while (true) {
    const Choice choice = attacks ? choose_attack(ply, state, threshold) : choose_defence(ply, state, threshold);
    if (choice.child == nullptr || ply >= unwind_from_) break;
    if (choice.child->type == Child::kSafeMoves) {
      state.widened = true;
      here.children.erase(here.children.begin());
      add_children(position, here, Expander::Moves::kSafeOnly);
    } else {
      search_child(position, ply, choice);
    }
  }
  if (is_marked) (*busy_)[key].fetch_sub(1, std::memory_order_relaxed);
  state.work += static_cast<float>(nodes_ - first_node);
  if (corrections_ != nullptr && attacks && state.wins_at(here.halfmove_clock) && state.work >= kLeastWorkToLearnFrom) {
    corrections_->learn_moves(here.children, here.recent_moves);
  }
  const NodeState stored = table_.store(key, state);
  if (ply > 0) state = stored;
}

void ProofSearch::add_children(const Position& position, Ply& here, Expander::Moves moves) {
  const std::size_t earlier = here.children.size();
  expander_.add_children(*goal_, position, moves, here.children);
  const std::span<Child> added = std::span(here.children).subspan(earlier);
  look_up(added);
  if (corrections_ != nullptr)
    corrections_->correct(added, position.turn() == goal_->attacker() ? &here.recent_moves : nullptr);
}

void ProofSearch::search_child(const Position& position, int ply, const Choice& choice) {
  Child& child = *choice.child;
  const std::uint64_t before = nodes_;
  const CostCorrections::RecentMoves recent_moves = plies_[ply].recent_moves;
  plies_[ply + 1].recent_moves = position.turn() == goal_->attacker() ? recent_moves.after(child.move) : recent_moves;
  visit(Expander::position_after(position, child.move), ply + 1, child.key, child.state, choice.threshold);
  if (corrections_ != nullptr) corrections_->learn_cost(child);
  if (unwind_from_ == ply + 1) unwind_from_ = kNoUnwinding;
  // After a long search, transpositions and other threads may have changed the states of the other children.
  if (nodes_ - before >= kNodesBeforeRefresh) look_up(plies_[ply].children);
}

// Whether a child that is not won in time cannot be searched on the current path, as when the clock runs out or it
// repeats a position. That depends on the path, so it does not disprove the child.
inline bool ProofSearch::is_blocked(int ply, const Child& child) const {
  const int clock = plies_[ply].halfmove_clock;
  if (child.type == Child::kLeaf || ply + 1 == kMostProofPlies) return true;
  if (child.type == Child::kSafeMoves) return false;
  if (child.plies_to_zeroing != 0) return clock + child.plies_to_zeroing > kFiftyMovePlies;
  if (clock + 1 >= kFiftyMovePlies) return true;
  for (int earlier = ply - 1; earlier >= std::max(0, ply - clock); earlier -= 2) {
    if (plies_[earlier].key == child.key) return true;
  }
  return false;
}

inline float ProofSearch::busy_factor(const Child& child, float penalty) const {
  if (busy_ == nullptr || child.state.work == 0) return 1;
  return 1 + ((penalty - 1) * static_cast<float>((*busy_)[child.key].load(std::memory_order_relaxed)));
}

ProofSearch::Choice ProofSearch::choose_attack(int ply, NodeState& state, float threshold) {
  Ply& here = plies_[ply];
  Cheapest cheapest;
  float least = NodeState::kDisproved;
  for (Child& child : here.children) {
    note_dtz(state, child.dtz_of_move());
    if (child.state.is_disproved()) continue;
    if (is_blocked(ply, child)) {
      least = std::min({least, kCostOfBlockedMove * threshold, NodeState::kMaxProofNumber});
    } else {
      cheapest.consider(child, child.state.proof_number * busy_factor(child, kBusyFactorOfAttack));
    }
  }
  if (state.wins_at(here.halfmove_clock)) return {};
  state.proof_number = cheapest.child != nullptr ? cheapest.child->state.proof_number : least;
  if (state.proof_number >= threshold) return {};
  return {cheapest.child,
          std::min(threshold, state.proof_number * kThresholdOverSecondBest * (cheapest.next_cost / cheapest.cost))};
}

// Every reply must be proved in the end, so the order matters only if one of them cannot be. Such a reply is found
// soonest by choosing the one whose proof number is greatest relative to the work spent on it.
ProofSearch::Choice ProofSearch::choose_defence(int ply, NodeState& state, float threshold) {
  Ply& here = plies_[ply];
  Cheapest cheapest;
  float sum = 0;
  int longest = 0;
  for (Child& child : here.children) {
    const int dtz = child.dtz_of_move();
    longest = std::max(longest, dtz);
    if (dtz + here.halfmove_clock <= kFiftyMovePlies) continue;
    if (child.state.is_disproved()) {
      state.proof_number = NodeState::kDisproved;
      return {};
    }
    if (is_blocked(ply, child)) {
      sum += kCostOfBlockedMove * threshold;
    } else {
      sum += child.state.proof_number;
      cheapest.consider(child,
                        (child.state.work + 1) / child.state.proof_number * busy_factor(child, kBusyFactorOfDefence));
    }
  }
  note_dtz(state, longest);
  if (state.wins_at(here.halfmove_clock)) return {};
  state.proof_number = std::min(sum, NodeState::kMaxProofNumber);
  if (state.proof_number >= threshold) return {};
  const float proof = cheapest.child->state.proof_number;
  return {cheapest.child, std::min(std::clamp(threshold - sum + proof, kLeastGrowth * proof, kMostGrowth * proof),
                                   NodeState::kMaxProofNumber)};
}

}  // namespace antibase::engine
