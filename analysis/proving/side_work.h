// One worker's jobs in the search for one side's win: it runs them, and enters their results in the tree.
#pragma once

#include "analysis/proving/job_choice.h"

namespace antibase::analysis {

// The engine's search of a position gets this share of the position's work. Its nodes take about a quarter of the time.
inline constexpr double kEngineNodesForANode = 0.4;

// Not thread-safe. The functions that search or read the tree throw MissingAnswer if a table's file cannot be used.
class SideWork {
 public:
  struct Setting {
    // A leaf becomes an inner node once it has had this much work, and a job has at most a few times as much.
    double leaf_nodes = 0;

    // Whether `save_wins` will be called. Otherwise the wins are not listed, since the list would only grow.
    bool saves = false;

    // Returns the best of the job's moves after a search of that many nodes, or nothing if there is no time for it.
    std::function<std::optional<Move>(const Job& job, double nodes)> advise;
  };

  // All the references must outlive it.
  SideWork(const engine::ProofGoal& goal, engine::Prover& prover, SharedTree& tree, const Hints& hints)
      : prover_(prover), tree_(tree), hints_(hints), view_(goal, prover, tree) {}

  TreeView& view() { return view_; }

  // Works for about `limits.nodes`, and returns the root's state. A job may last for many calls.
  engine::NodeState search(const engine::ProofSearchLimits& limits, const Setting& setting);

  // Ends the job in hand, and enters what it has found so far.
  void end_job();

  // Call it after reading the others' logs. It ends the job if another worker has taken it.
  void reconsider();

  // Enters the top of the search in the tree, however little work it has had, so that others can tell how it stands.
  void enter_replies();

  // Stores the wins that the jobs have found, as one part in the first folder, and returns its path if there were any.
  // Throws WriteError, and then keeps the wins for the next call.
  std::optional<std::filesystem::path> save_wins();

 private:
  void start_job(const Setting& setting);
  void ask_engine(const Job& job, const Setting& setting);
  void continue_job(const engine::ProofSearchLimits& limits);
  void back_up(ProofLine line, double work, std::optional<engine::NodeState> state);
  void expand(ProofLine& line);
  void enter(const Position& position, const Branch& branch);
  void keep_win(const Position& position, double work);

  struct JobInHand {
    ProofLine line;
    float threshold = 0;
    std::uint64_t nodes = 0;
    engine::NodeState state{};
  };

  engine::Prover& prover_;
  SharedTree& tree_;
  const Hints& hints_;
  TreeView view_;
  double leaf_nodes_ = 0;
  bool saves_ = false;
  std::optional<JobInHand> job_;
  bool has_just_backed_up_ = false;
  engine::NodeState root_;

  // Set when the tree has no line left to try. The proof search then takes over at the root, since it can tell a draw.
  bool is_exhausted_ = false;

  std::vector<Position> wins_;
  double work_of_wins_ = 0;
};

}  // namespace antibase::analysis
