// Proves that the attacker cannot win, by finding a safe region: a set of positions that the defender can keep the game
// within. A draw needs one for each side.
//
// A depth-first search cannot show this, since such play goes round in cycles. Here each position is assumed to be safe
// until it is shown to be won, and then the positions that depended on it are examined again. Every position of the
// region must fit in memory, so this succeeds on small boards and where play is forced, but not for a quiet draw on the
// full board.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "engine/prover/claim_table.h"
#include "engine/prover/proof_search.h"

namespace antibase::engine {

class SafeRegion {
 public:
  // With kLeftAside, the defender may not rely on the fifty-move rule, and the goal must have no repeated positions.
  enum class Clock : std::uint8_t { kLeftAside, kCounted };

  enum class Finding : std::uint8_t { kSafe, kAttackerWins, kOpen };

  // The memory for one position, including its share of the map and of the links.
  static constexpr std::size_t kBytesForAPosition = 512;

  // `search` suggests the defender's moves. With kCounted, any wins that turn up are stored in `table`. All the
  // references must outlive it.
  SafeRegion(const ProofGoal& goal, Clock clock, ProofSearch& search, NodeTable& table)
      : goal_(goal), clock_(clock), search_(search), table_(table) {}

  // Call it once. `limits.nodes` limits the positions of the region, and the result is kOpen if a limit is met. Throws
  // MissingAnswer if a table's file cannot be used.
  Finding explore(const ProofSearchLimits& limits);

  // This and the next two are valid only after `explore` has returned kSafe.
  std::size_t positions() const { return nodes_.size(); }

  // The defender's move at the root, if the defender is to move there.
  Move safe_move() const { return nodes_.front().move; }

  // Adds a claim for each position that play can reach in the region. The clock must be kLeftAside.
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
  std::unordered_multimap<probe::PackedPosition, Node*, PackedPositionHash> by_position_;
  std::deque<Node*> queue_;
  std::size_t links_ = 0;
};

}  // namespace antibase::engine
