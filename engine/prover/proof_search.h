// One thread's depth-first proof-number search. docs/proofs.md explains how it differs from the textbook's.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/prover/cost_corrections.h"
#include "system/deadline.h"

namespace antibase {

// How many threads are below each node, by a few bits of its key. It steers them apart.
class BusyNodes {
 public:
  std::atomic<std::uint16_t>& operator[](std::uint64_t key) { return threads_[key >> (64 - kBits)]; }

 private:
  static constexpr int kBits = 14;

  std::array<std::atomic<std::uint16_t>, 1 << kBits> threads_{};
};

struct ProofSearchLimits {
  std::uint64_t nodes = UINT64_MAX;
  Deadline deadline = Deadline::max();
  const std::atomic<bool>* stop = nullptr;

  bool is_out_of_time() const { return (stop != nullptr && *stop) || SteadyClock::now() >= deadline; }
};

struct ProofSearchResult {
  NodeState state;
  std::optional<Move> winning_move{};  // the quickest to a zeroing move, if the attacker is to move
};

class ProofSearch {
 public:
  // Each may be null: `busy` if no other thread searches, and `weights` for those of the rules.
  struct Resources {
    Tables* tables = nullptr;
    CostCorrections* corrections = nullptr;
    BusyNodes* busy = nullptr;
    const CostWeights* weights = nullptr;
  };

  ProofSearch(NodeTable& table, const Resources& resources);

  // Searches a position that the goal's root leads to, until it is won, disproved or hopeless, or a limit is met. Its
  // game must not be over. Throws MissingAnswer if a table's file cannot be used.
  ProofSearchResult search(const ProofGoal& goal, const Position& position, const ProofSearchLimits& limits);

  // All of them, with what the table knows.
  std::vector<Child> children_of(const ProofGoal& goal, const Position& position);

  // Since it was made: all expansions, and those of positions that the table did not have.
  std::uint64_t nodes() const { return nodes_; }
  std::uint64_t new_nodes() const { return new_nodes_; }

  Leaves& leaves() { return expander_.leaves(); }

 private:
  struct Ply {
    std::uint64_t key = 0;
    int halfmove_clock = 0;
    std::vector<Child> children;
    CostCorrections::RecentMoves recent_moves;
  };

  // The child to search, until its proof number reaches the limit.
  struct Choice {
    Child* child = nullptr;
    float threshold = 0;
  };

  void visit(const Position& position, int ply, std::uint64_t key, NodeState& state, float threshold);
  void add_children(const Position& position, Ply& here, Expander::Moves moves);
  void search_child(const Position& position, int ply, const Choice& choice);

  // Both bring the node's state up to date. They choose nothing if it is won, or has reached its limit.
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

  // Of the search in hand.
  const ProofGoal* goal_ = nullptr;
  ProofSearchLimits limits_;
  std::uint64_t last_node_ = 0;

  // The nodes at this ply and deeper are to be left at once.
  int unwind_from_ = 0;
};

}  // namespace antibase
