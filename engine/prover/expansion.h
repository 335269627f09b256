// Makes a node's children, with their first numbers. For one thread.
//
// A child lies past any run of forced captures, so such positions cost no node. The attacker's safe moves start as one
// child, since most nodes are left before any of them is tried.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/prover/cost_network.h"
#include "engine/prover/leaves.h"
#include "engine/prover/node_table.h"

namespace antibase {

struct Child {
  enum Type : std::uint8_t { kNode, kLeaf, kSafeMoves };

  std::uint64_t key = 0;
  NodeState state{};

  // Of a node: the logarithm of its first proof number, and two hashes that positions like it share.
  float initial_log_cost = 0;
  std::array<std::uint32_t, 2> patterns{};

  Move move = Move::pass();
  Type type = kNode;

  // Counted from the parent, if a zeroing move lies between the two. Otherwise 0.
  std::uint8_t plies_to_zeroing = 0;

  // The parent's dtz by this move, which is over 100 if no win is known.
  int dtz_of_move() const { return plies_to_zeroing != 0 && state.wins_at(0) ? plies_to_zeroing : state.dtz + 1; }
};

class Expander {
 public:
  enum class Moves : std::uint8_t { kOffersFirst, kAll, kSafeOnly };

  // `tables` and `weights` may be null. `table` is only warned of the keys that will be asked for.
  Expander(Tables* tables, const NodeTable& table, const CostWeights* weights)
      : own_weights_(weights), leaves_(tables), table_(table) {}

  // Appends them. The game must not be over.
  void add_children(const ProofGoal& goal, const Position& position, Moves moves, std::vector<Child>& children);

  // The position of a child that is a node.
  static Position position_after(const Position& position, Move move);

  Leaves& leaves() { return leaves_; }

 private:
  // A child that is being made. They go through each step together, which lets the processor overlap their work.
  struct PendingChild {
    Position position;
    std::size_t child;
    AttackMap map;
    CostFeatures features;

    // Leaves the rest unset.
    PendingChild(const Position& parent, Move move, std::size_t number) : position(parent.after(move)), child(number) {}
  };

  struct Task {
    const ProofGoal& goal;
    const Position& position;
    Moves moves;
    std::vector<Child>& children;
  };

  void add_children_portably(const Task& task);
  void add_children_with_avx2(const Task& task);
  void add_children_with_avx512(const Task& task);
  template <int kVectorBytes>
  void expand(const Task& task);
  template <int kVectorBytes>
  void make_pending_children(const Task& task);
  template <int kVectorBytes>
  NodeState estimate(const Task& task, const Position& position, const CostFeatures& features,
                     CostWeights::Output output);
  bool settle_as_leaf(const ProofGoal& goal, const PendingChild& pending, Child& child);

  std::vector<PendingChild> pending_;
  SquareSums base_;
  const CostWeights* own_weights_;
  const CostWeights* weights_ = nullptr;
  const Rules* rules_ = nullptr;
  Leaves leaves_;
  const NodeTable& table_;
};

}  // namespace antibase
