#include "engine/prover/safe_region.h"

#include <compare>
#include <unordered_set>

#include "core/legal_moves.h"

namespace antibase::engine {
namespace {

// A short search of this many nodes tells a sound defence from one that loses at once.
constexpr std::uint64_t kNodesForADefence = 20;

constexpr std::size_t kLinksForAPosition = 16;

// How good a move is for the defender. The fields are compared in order, and greater is better. Staying among known
// positions keeps the region small, so only a move that is known to be safe is preferred to that.
struct DefenceMerit {
  bool is_safe_leaf = false;
  bool is_disproved = false;
  bool is_in_region = false;
  float proof_number = 0;

  auto operator<=>(const DefenceMerit&) const = default;
};

Position at_clock_zero(const Position& position) {
  Setup setup = position.setup();
  setup.halfmove_clock = 0;
  return {position.rules(), setup};
}

}  // namespace

Position SafeRegion::after(const Position& position, Move move) const {
  return clock_ == Clock::kCounted ? position.after(move) : at_clock_zero(position.after(move));
}

SafeRegion::Finding SafeRegion::explore(const ProofSearchLimits& limits) {
  Node& root = nodes_.emplace_back(Node{clock_ == Clock::kCounted ? goal_.root() : at_clock_zero(goal_.root())});
  by_position_.emplace(probe::PackedPosition::of(root.position), &root);
  for (queue_.push_back(&root); !queue_.empty() && !root.is_won();) {
    if (std::max(nodes_.size(), links_ / kLinksForAPosition) > limits.nodes || limits.is_out_of_time())
      return Finding::kOpen;
    Node& node = *queue_.front();
    queue_.pop_front();
    node.is_queued = false;
    node.is_examined = &node == &root || !std::ranges::all_of(node.dependents, &Node::is_won);
    if (!node.is_examined) continue;
    if (node.position.turn() == goal_.attacker()) {
      examine_attack(node);
    } else {
      examine_defence(node);
    }
  }
  return root.is_won() ? Finding::kAttackerWins : Finding::kSafe;
}

SafeRegion::Target SafeRegion::target_of(const Position& position, Move move) {
  const Position next = after(position, move);
  const auto won = [&](int dtz) { return Target{Target::kWon, nullptr, next.halfmove_clock() == 0 ? 1 : dtz + 1}; };
  if (goal_.is_drawn_by_history(next)) return {Target::kSafeLeaf};
  if (const std::optional<Leaf> leaf = search_.leaves().find(goal_, next)) {
    const bool wins = clock_ == Clock::kCounted ? leaf->wins : leaf->wins_without_clock;
    return wins ? won(leaf->dtz) : Target{Target::kSafeLeaf};
  }
  if (next.halfmove_clock() >= kFiftyMovePlies) return {Target::kSafeLeaf};
  if (const NodeState known = table_.find(goal_.key_of(next)).value_or(NodeState{});
      known.wins_at(next.halfmove_clock())) {
    return won(known.dtz);
  }
  // A position that is safe at one clock is also safe at any later clock. A win holds at any clock that its dtz fits.
  Target target;
  const auto [first, last] = by_position_.equal_range(probe::PackedPosition::of(next));
  for (auto entry = first; entry != last; ++entry) {
    Node& node = *entry->second;
    if (node.dtz + next.halfmove_clock() <= kFiftyMovePlies) return won(node.dtz);
    if (!node.is_won() && node.position.halfmove_clock() <= next.halfmove_clock()) target = {Target::kNode, &node};
  }
  return target;
}

void SafeRegion::add_dependency(Node& node, Move move, Node* next) {
  if (next == nullptr) {
    next = &nodes_.emplace_back(Node{after(node.position, move)});
    by_position_.emplace(probe::PackedPosition::of(next->position), next);
  }
  next->dependents.push_back(&node);
  ++links_;
  if (!next->is_examined && !std::exchange(next->is_queued, true)) queue_.push_back(next);
}

void SafeRegion::examine_attack(Node& node) {
  std::vector<std::pair<Move, Node*>> open;
  for (const Move move : legal_moves(node.position)) {
    const Target target = target_of(node.position, move);
    if (target.type == Target::kWon) {
      mark_won(node, target.dtz);
      return;
    }
    if (target.type != Target::kSafeLeaf) open.emplace_back(move, target.node);
  }
  for (const auto& [move, next] : open) add_dependency(node, move, next);
}

void SafeRegion::examine_defence(Node& node) {
  const Position& position = node.position;
  if (legal_moves(position).size() > 1) search_.search(goal_, position, {.nodes = kNodesForADefence});
  std::optional<Target> best;
  DefenceMerit best_merit;
  int longest = 0;
  for (const Child& child : search_.children_of(goal_, position)) {
    const Target target = target_of(position, child.move);
    longest = std::max(longest, target.dtz);
    if (target.type == Target::kWon) continue;
    const float proof_number = child.state.wins_at(0) ? 0 : child.state.proof_number;
    const DefenceMerit merit{.is_safe_leaf = target.type == Target::kSafeLeaf,
                             .is_disproved = proof_number == NodeState::kDisproved,
                             .is_in_region = target.type == Target::kNode,
                             .proof_number = proof_number};
    if (best && merit <= best_merit) continue;
    best = target;
    best_merit = merit;
    node.move = child.move;
  }
  if (!best) {
    mark_won(node, longest);
  } else if (best->type != Target::kSafeLeaf) {
    add_dependency(node, node.move, best->node);
  }
}

void SafeRegion::mark_won(Node& node, int dtz) {
  node.dtz = static_cast<std::uint8_t>(dtz);
  if (clock_ == Clock::kCounted)
    table_.store(goal_.key_of(node.position), {.work = 1, .dtz = node.dtz, .widened = true});
  links_ -= node.dependents.size();
  for (Node* const dependent : std::exchange(node.dependents, {})) {
    if (!dependent->is_won() && !std::exchange(dependent->is_queued, true)) queue_.push_front(dependent);
  }
}

void SafeRegion::add_claims(ClaimTable& claims) {
  std::unordered_set<const Node*> reached{&nodes_.front()};
  for (std::vector<const Node*> waiting{&nodes_.front()}; !waiting.empty();) {
    const Node& node = *waiting.back();
    waiting.pop_back();
    const bool attacks = node.position.turn() == goal_.attacker();
    claims.add(node.position,
               attacks ? probe::Claim{.most = Result::kDraw} : probe::Claim{.least = Result::kDraw, .move = node.move});
    for (const Move move : legal_moves(node.position)) {
      const Node* const next = attacks || move == node.move ? target_of(node.position, move).node : nullptr;
      if (next != nullptr && reached.insert(next).second) waiting.push_back(next);
    }
  }
}

}  // namespace antibase::engine
