// The alpha-beta search of one thread: a principal variation search with a hash table, late move reductions, futility
// pruning, and probes of the tables. tuning.h has its parameters.
//
// The policy network and the history tables give each move a penalty, which decides its place in the order, how much it
// is reduced, and whether it is pruned. An offer is a move to a square that the other side attacks.
//
// A win or loss score is always a true proof. Two rules keep it so:
// - No move of a node is pruned until another has been found not to lose.
// - A hash entry records its halfmove clock. A proof from it is used only if the clock leaves time for it, and only
//   while no position that could recur has occurred twice.
#pragma once

#include <atomic>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/evaluation/evaluation.h"
#include "engine/search/move_order.h"
#include "engine/search/repetitions.h"
#include "engine/search/search_tables.h"

namespace antibase::engine {

// What the threads of one search have in common. It owns nothing: all that it points to must outlive the searchers.
struct SearchSetup {
  std::span<const Position> game;  // the root comes last
  const Weights* weights = nullptr;
  HashTable* hash = nullptr;
  SearchTables* tables = nullptr;           // may be null
  const std::atomic<bool>* stop = nullptr;  // may be null
  std::uint64_t most_nodes = std::numeric_limits<std::uint64_t>::max();

  // The search records its demand for missing tables of up to this many men.
  int most_men_to_request = 0;

  // How much less than an even position a draw is worth to the side to move at the root.
  Score contempt = 0;
  bool power_up_evaluation = true;

  // If false, every move is searched to the full depth, and the hash table only orders moves. The result is then
  // exactly that of negamax, which is how the tests check the search.
  bool pruning = true;
};

// Written only by the thread that searches. Any thread may read them.
struct alignas(64) SearchCounters {
  std::atomic<std::uint64_t> nodes = 0;
  std::atomic<std::uint64_t> table_hits = 0;
  std::atomic<int> selective_depth = 0;
};

// Not thread-safe. `history` and `counters` must outlive it.
class Searcher {
 public:
  Searcher(const SearchSetup& setup, MoveHistory& history, SearchCounters& counters);

  const Position& root() const { return setup_.game.back(); }
  bool prunes() const { return setup_.pruning; }
  std::uint64_t nodes() const { return counters_.nodes; }

  // The score of a move at the root, with `depth` left after it. A score outside the window is only a bound.
  Score search_move(Move move, int depth, Score alpha, Score beta);

  // The policy cost of each of the root's legal moves. All are 0 if the root is in check or has only one move.
  std::vector<int> root_policy_costs(const MoveList& moves) const;

  // The principal variation after the move last given to `search_move`, if its score was inside the window.
  std::span<const Move> replies() const { return std::span(plies_[1].pv).first(plies_[1].pv_length); }

  // Whether it has met the node limit or the stop flag. Scores are meaningless after that.
  bool stopped() const { return stopped_; }

  // The failure of the first table file that could not be used. The search goes on without that table.
  const probe::Failure& file_failure() const { return file_failure_; }

  // Returns the demand for missing tables since the last call.
  SearchTables::TableDemand take_demand();

 private:
  struct Ply {
    PieceTo piece_to = 0;  // of the move that led to this ply
    Move killer = kNoMove;
    int pv_length = 0;
    std::array<Move, kMaxPly> pv;

    // NOLINTNEXTLINE(modernize-use-equals-default): a defaulted constructor would have a vector clear every line.
    Ply() {}
  };

  struct Node {
    const Position& position;
    int ply;
    int depth;
    Score alpha;
    Score beta;
    bool is_pv;          // the window is wider than a null window
    bool is_cut_node;    // it is expected to fail high
    bool quiet = false;  // it has no capture, and is not in check
    std::uint64_t key = 0;
    HashEntry hash_entry{};

    // These are set only at nodes that use the network. `raw_eval` may come from the hash table, so `is_evaluated` says
    // whether the network has really run here.
    Evaluator* evaluator = nullptr;
    bool is_evaluated = false;
    Score raw_eval = kNoEval;
    Score static_eval = kNoEval;  // with the correction history, and scaled for the halfmove clock
  };

  Score search(const Position& position, int ply, int depth, Score alpha, Score beta, bool is_cut_node);
  Score search_choices(Node& node, const MoveList& captures);
  Score search_with_network(Node& node, const MoveList& captures);
  Score search_moves(Node& node, const MoveList& moves);
  Score search_child(const Node& node, const OrderedMove& move, int depth, int number);
  int extension(const Node& node, const OrderedMove& move, int legal_moves) const;
  Score search_only_move(const Node& node, Move move);
  void set_static_eval(Node& node) const;
  static void evaluate_once(Node& node);
  static std::optional<Score> futility_score(const Node& node);
  static int reduction(const Node& node, const OrderedMove& move, int number);
  static int penalty_of(const Node& node, const OrderedMove& move);
  static bool should_prune(const Node& node, const OrderedMove& move);
  void record_result(const Node& node, Move best_move, Score best);

  bool enter(int ply);
  void probe_hash(Node& node) const;
  static bool is_hash_cutoff(const Node& node);
  void store_hash(const Node& node, Move move, Score score, Bound bound) const;
  std::optional<Score> probe_tables(const Node& node);
  void request_table(const Node& node);
  void update_pv(int ply, Move move);
  Score score_of_draw(int ply) const { return ply % 2 == 0 ? -setup_.contempt : setup_.contempt; }
  Score score_of_end(const Position& position, int ply) const;

  const SearchSetup setup_;
  MoveHistory& history_;
  SearchCounters& counters_;
  Repetitions repetitions_;
  std::uint64_t salt_;
  bool stopped_ = false;
  std::vector<Ply> plies_;
  std::map<Board, int> table_men_;  // the most men in any table of each board
  probe::Failure file_failure_;
  std::map<std::pair<Material, Board>, double> demand_;
};

}  // namespace antibase::engine
