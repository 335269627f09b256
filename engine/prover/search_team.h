// The threads of a proof search, with the node table and the corrections that they share.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "engine/prover/proof_search.h"

namespace antibase::engine {

// Not thread-safe: only one thread at a time may call it. It starts its own threads within each search.
class SearchTeam {
 public:
  // A search that has had fewer nodes than this is not worth starting threads for.
  static constexpr std::uint64_t kNodesBeforeThreads = 4000;

  // `tables` must outlive it. Throws std::bad_alloc.
  SearchTeam(probe::Tablebase& tables, int threads, std::uint64_t table_bytes, std::uint64_t corrections_bytes);

  // These are ProofSearch's functions of the same names. `limits.nodes` is for each thread, and should be small, since
  // the node table grows only between searches. `nodes_so_far` is what this search has had in earlier calls.
  NodeState search(const ProofGoal& goal, const ProofSearchLimits& limits);
  NodeState search_below(const ProofGoal& goal, std::span<const Position> line, float threshold,
                         const ProofSearchLimits& limits, std::uint64_t nodes_so_far);

  // For work that needs only one thread.
  ProofSearch& first() { return searches_.front(); }

  NodeTable& table() { return table_; }

  // Call it before putting this many entries into the table from outside the search.
  void make_room_for(std::uint64_t entries);

  int threads() const { return static_cast<int>(searches_.size()); }
  std::uint64_t nodes() const;

  // The most men in a table that any thread may have used.
  int most_table_men();

  // Returns what ProofSearch::take_tables_reached does, for all the threads.
  std::map<probe::TableId, std::uint64_t> take_tables_reached();

 private:
  template <class Search>
  NodeState run(const ProofSearchLimits& limits, bool is_alone, const Search& search);
  std::uint64_t entries() const;

  NodeTable table_;
  CostCorrections corrections_;
  std::unique_ptr<BusyNodes> busy_;
  std::deque<ProofSearch> searches_;
  std::uint64_t added_entries_ = 0;
};

}  // namespace antibase::engine
