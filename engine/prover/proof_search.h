// The depth-first proof-number search (df-pn) of one thread. It differs from the textbook's in these ways:
// - A network sets the initial proof numbers (cost_network.h), and the search corrects them as it goes
//   (cost_corrections.h).
// - There are no disproof numbers, since almost no line is ever disproved. At the defender's nodes it searches the
//   reply whose proof number is greatest relative to the work spent on it, which takes fewer nodes than choosing by
//   disproof number.
// - Forced captures are not nodes, and the attacker's safe moves count as one child until that is chosen (expansion.h).
// - A repetition or the fifty-move rule never disproves a node, since both depend on the path. The move only gets a
//   large proof number.
//
// Threads share one node table, and spread out by taking different replies at the defender's nodes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <vector>

#include "engine/prover/cost_corrections.h"
#include "system/deadline.h"

namespace antibase::engine {

// Counts the threads that are searching below each node, indexed by a few bits of its key. Like a virtual loss, it
// steers threads to different nodes. Thread-safe.
class BusyNodes {
 public:
  std::atomic<std::uint16_t>& operator[](std::uint64_t key) { return threads_[key >> (64 - kBits)]; }

 private:
  static constexpr int kBits = 14;

  std::array<std::atomic<std::uint16_t>, 1 << kBits> threads_{};
};

struct ProofSearchLimits {
  std::uint64_t nodes = UINT64_MAX;
  system::Deadline deadline = system::Deadline::max();
  const std::atomic<bool>* stop = nullptr;

  bool is_out_of_time() const { return (stop != nullptr && *stop) || system::SteadyClock::now() >= deadline; }
};

struct ProofSearchResult {
  NodeState state;
  std::optional<Move> winning_move{};  // the quickest to a zeroing move, if the attacker is to move
};

// Not thread-safe: each thread has its own.
class ProofSearch {
 public:
  // None of these is owned, and any may be null. `busy` is needed only if other threads search too. If `weights` is
  // null, the built-in ones are used.
  struct Resources {
    probe::Tablebase* tables = nullptr;
    CostCorrections* corrections = nullptr;
    BusyNodes* busy = nullptr;
    const CostWeights* weights = nullptr;
  };

  ProofSearch(NodeTable& table, const Resources& resources);

  // Searches the goal's root, or a position that follows from it, whose game must not be over. It returns when the
  // position is won or disproved, its proof number reaches the maximum, or a limit is met. Throws MissingAnswer if a
  // table's file cannot be used.
  ProofSearchResult search(const ProofGoal& goal, const Position& position, const ProofSearchLimits& limits);

  // Searches the last position of a line from the goal's root, without repeating the line's other positions. It returns
  // at the same events as `search`, or when the proof number reaches `threshold`.
  NodeState search_below(const ProofGoal& goal, std::span<const Position> line, float threshold,
                         const ProofSearchLimits& limits);

  // Returns a child for every legal move, with its state from the node table if that has one.
  std::vector<Child> children_of(const ProofGoal& goal, const Position& position);

  // Totals over all its searches: every expansion, and the expansions of positions that were not in the node table.
  std::uint64_t nodes() const { return nodes_; }
  std::uint64_t new_nodes() const { return new_nodes_; }

  // Returns roughly how many new positions it has expanded since the last call, for each table that could hold them.
  std::map<probe::TableId, std::uint64_t> take_tables_reached() { return std::exchange(tables_reached_, {}); }

  Leaves& leaves() { return expander_.leaves(); }

 private:
  struct Ply {
    std::uint64_t key = 0;
    int halfmove_clock = 0;
    std::vector<Child> children;
    CostCorrections::RecentMoves recent_moves;
  };

  // The child to search next, and the proof number at which to come back from it.
  struct Choice {
    Child* child = nullptr;
    float threshold = 0;
  };

  void start(const ProofGoal& goal, const ProofSearchLimits& limits);
  void count_new_node(const Position& position, std::uint64_t key);
  void visit(const Position& position, int ply, std::uint64_t key, NodeState& state, float threshold);
  void add_children(const Position& position, Ply& here, Expander::Moves moves);
  void search_child(const Position& position, int ply, const Choice& choice);

  // Both update the node's state from its children. They choose no child if the node is settled, or has reached its
  // threshold.
  Choice choose_attack(int ply, NodeState& state, float threshold);
  Choice choose_defence(int ply, NodeState& state, float threshold);
  bool is_blocked(int ply, const Child& child) const;
  float busy_factor(const Child& child, float penalty) const;
  void look_up(std::span<Child> children) const;
  void check_limits(int ply);

  Expander expander_;
  NodeTable& table_;
  CostCorrections* corrections_;
  BusyNodes* busy_;
  std::vector<Ply> plies_;
  std::uint64_t nodes_ = 0;
  std::uint64_t new_nodes_ = 0;
  std::map<probe::TableId, std::uint64_t> tables_reached_;

  // These describe the current call of `search`.
  const ProofGoal* goal_ = nullptr;
  ProofSearchLimits limits_;
  std::uint64_t last_node_ = 0;

  // The search returns at once from all nodes at this ply and deeper.
  int unwind_from_ = 0;
};

}  // namespace antibase::engine
