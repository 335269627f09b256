// One thread's principal variation search.
//
// A proven score is always a proof: no move is pruned at a node until another has been found not to lose, and a proof
// from the hash table is used only at a halfmove clock and after a history that cannot undo it.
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

namespace antibase {

// What the threads of one search have in common.
struct SearchSetup {
  std::span<const Position> game;  // the root comes last
  const Weights* weights = nullptr;
  HashTable* hash = nullptr;
  SearchTables* tables = nullptr;           // may be null
  const std::atomic<bool>* stop = nullptr;  // may be null
  std::uint64_t most_nodes = std::numeric_limits<std::uint64_t>::max();

  // It notes the missing tables of up to this many men.
  int most_men_to_request = 0;

  // How much less than an even position a draw is worth to the side to move at the root.
  Score contempt = 0;
  bool power_up_evaluation = true;

  // Without it every move is searched to the full depth, and the hash table only orders them.
  bool pruning = true;
};

// Only the thread that searches writes these.
struct alignas(64) SearchCounters {
  std::atomic<std::uint64_t> nodes = 0;
  std::atomic<std::uint64_t> table_hits = 0;
  std::atomic<int> selective_depth = 0;
};

class Searcher {
 public:
  Searcher(const SearchSetup& setup, MoveHistory& history, SearchCounters& counters);

  const Position& root() const { return setup_.game.back(); }
  bool prunes() const { return setup_.pruning; }
  std::uint64_t nodes() const { return counters_.nodes; }

  // The score of a move at the root, with `depth` left after it. A score outside the window is only a bound.
  Score search_move(Move move, int depth, Score alpha, Score beta);

  // The network's, for each of the root's legal moves. They are all 0 if it is in check.
  std::vector<int> root_policy_costs(const MoveList& moves) const;

  // The best play after that move, if its score was inside the window.
  std::span<const Move> replies() const { return std::span(plies_[1].pv).first(plies_[1].pv_length); }

  // Once it is, scores mean nothing.
  bool stopped() const { return stopped_; }

  // The first table file that could not be used.
  const Failure& file_failure() const { return file_failure_; }

  // Those since the last call.
  SearchTables::TableDemand take_demand();

 private:
  struct Ply {
    PieceTo piece_to = 0;  // of the move that led here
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
    bool is_pv;  // the window is open
    bool is_cut_node;
    bool quiet = false;  // it has no capture, and is not in check
    std::uint64_t key = 0;
    HashEntry hash_entry{};

    // These are set only if the network has a say here. The hash table may spare it the evaluation.
    Evaluator* evaluator = nullptr;
    bool is_evaluated = false;
    Score raw_eval = kNoEval;
    Score static_eval = kNoEval;  // with its corrections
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
  std::map<Board, int> table_men_;
  Failure file_failure_;
  std::map<std::pair<Material, Board>, double> demand_;
};

}  // namespace antibase
