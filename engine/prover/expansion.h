// Expands a node of the proof search: it generates the children, and gives them their initial proof numbers.
//
// A child is the position after a move and any forced captures that follow, so those captures cost no nodes. The
// attacker's safe moves start as a single placeholder child, since most nodes are left before any safe move is tried.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/prover/cost_network.h"
#include "engine/prover/leaves.h"
#include "engine/prover/node_table.h"

namespace antibase::engine {

struct Child {
  // kLeaf has a known result, and needs no search. kSafeMoves is the placeholder for all the attacker's safe moves.
  enum Type : std::uint8_t { kNode, kLeaf, kSafeMoves };

  std::uint64_t key = 0;
  NodeState state{};

  // Set only for kNode: the logarithm of its initial proof number, and two hashes that similar positions share.
  // CostCorrections uses both.
  float initial_log_cost = 0;
  std::array<std::uint32_t, 2> patterns{};

  Move move = Move::pass();
  Type type = kNode;

  // The plies from the parent to the first zeroing move on the way to this child, or 0 if there is none.
  std::uint8_t plies_to_zeroing = 0;

  // The parent's dtz if it plays this move. It is over 100 if no win is known.
  int dtz_of_move() const { return plies_to_zeroing != 0 && state.wins_at(0) ? plies_to_zeroing : state.dtz + 1; }
};

// Not thread-safe: each search thread has its own.
class Expander {
 public:
  // kOffersFirst replaces the attacker's safe moves by the placeholder, and kSafeOnly generates those moves later.
  enum class Moves : std::uint8_t { kOffersFirst, kAll, kSafeOnly };

  // `tables` may be null. If `weights` is null, the built-in ones are used. `table` is used only for prefetching. All
  // three must outlive it.
  Expander(probe::Tablebase* tables, const NodeTable& table, const CostWeights* weights)
      : own_weights_(weights), leaves_(tables), table_(table) {}

  // Appends the children of a position whose game is not over. Throws MissingAnswer if a table's file cannot be used.
  void add_children(const ProofGoal& goal, const Position& position, Moves moves, std::vector<Child>& children);

  // The position after a move and any forced captures, which is the position of a kNode child.
  static Position position_after(const Position& position, Move move);

  Leaves& leaves() { return leaves_; }

 private:
  // A child that is being made. All of them pass through each stage together, so the processor can overlap their work.
  struct PendingChild {
    Position position;
    std::size_t child;
    AttackMap map;
    CostFeatures features;

    // Leaves `map` and `features` uninitialised, for speed.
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

}  // namespace antibase::engine
