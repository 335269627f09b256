// Shows that the attacker cannot win, by finding a set of positions that the defender can keep the game within.
//
// A depth-first search cannot do that, since such play goes round in cycles. Here every position counts as safe until
// it is shown to be won, and is then taken out, which has the positions that relied on it looked at again.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "engine/prover/claim_table.h"
#include "engine/prover/proof_search.h"

namespace antibase {

class SafeRegion {
 public:
  // Without the clock, the defender may not count on the fifty-move rule, and the goal must have no history.
  enum class Clock : std::uint8_t { kLeftAside, kCounted };

  enum class Finding : std::uint8_t { kSafe, kAttackerWins, kOpen };

  // With its share of the map and of the links.
  static constexpr std::size_t kBytesForAPosition = 512;

  // The search suggests the defender's moves. With the clock counted, the table is told of the wins that turn up.
  SafeRegion(const ProofGoal& goal, Clock clock, ProofSearch& search, NodeTable& table)
      : goal_(goal), clock_(clock), search_(search), table_(table) {}

  // The limit on nodes is one on its own positions.
  Finding explore(const ProofSearchLimits& limits);

  // The rest is for a root that is safe.
  std::size_t positions() const { return nodes_.size(); }

  // For a root where the defender is to move.
  Move safe_move() const { return nodes_.front().move; }

  // For a region with the clock left aside.
  void add_claims(ClaimTable& claims);

 private:
  struct Node {
    Position position;
    std::vector<Node*> dependents{};
    Move move = Move::pass();  // the defender's
    std::uint8_t dtz = NodeState::kNoWin;
    bool is_examined = false;
    bool is_queued = false;

    bool is_won() const { return dtz != NodeState::kNoWin; }
  };

  // What a move is known to lead to.
  struct Target {
    enum Type : std::uint8_t { kSafeLeaf, kNode, kNew, kWon };

    Type type = kNew;
    Node* node = nullptr;
    int dtz = 0;  // of the move, if it is won
  };

  Position after(const Position& position, Move move) const;
  Target target_of(const Position& position, Move move);
  void add_dependency(Node& node, Move move, Node* next);
  void examine_attack(Node& node);
  void examine_defence(Node& node);
  void mark_won(Node& node, int dtz);

  const ProofGoal& goal_;
  Clock clock_;
  ProofSearch& search_;
  NodeTable& table_;
  std::deque<Node> nodes_;
  std::unordered_multimap<PackedPosition, Node*, PackedPositionHash> by_position_;
  std::deque<Node*> queue_;
  std::size_t links_ = 0;
};

}  // namespace antibase
