#include "engine/prover/search_team.h"

#include "system/parallel.h"

namespace antibase::engine {
namespace {

constexpr std::chrono::nanoseconds kUsualNodeTime{2000};

}  // namespace

SearchTeam::SearchTeam(probe::Tablebase& tables, int threads, std::uint64_t table_bytes,
                       std::uint64_t corrections_bytes)
    : table_(table_bytes),
      corrections_(corrections_bytes),
      busy_(threads > 1 ? std::make_unique<BusyNodes>() : nullptr) {
  while (std::ssize(searches_) < threads)
    searches_.emplace_back(table_, ProofSearch::Resources{&tables, &corrections_, busy_.get()});
}

template <class Search>
NodeState SearchTeam::run(const ProofSearchLimits& limits, bool is_alone, const Search& search) {
  table_.grow_to_hold(entries() + (searches_.size() * limits.nodes));
  if (is_alone || searches_.size() == 1) return search(first(), limits);

  // The threads share a deadline, so that they end together and none waits for another.
  ProofSearchLimits shared = limits;
  shared.deadline =
      std::min(limits.deadline, system::SteadyClock::now() + (kUsualNodeTime * static_cast<int>(limits.nodes)));
  shared.nodes = 4 * limits.nodes;
  std::vector<NodeState> states(searches_.size());
  system::parallel_for(searches_.size(), threads(),
                       [&](std::size_t number, int /*thread*/) { states[number] = search(searches_[number], shared); });
  return *std::ranges::min_element(states, {},
                                   [](const NodeState& state) { return std::pair(state.dtz, state.proof_number); });
}

NodeState SearchTeam::search(const ProofGoal& goal, const ProofSearchLimits& limits) {
  return run(limits, nodes() < kNodesBeforeThreads, [&goal](ProofSearch& search, const ProofSearchLimits& own) {
    return search.search(goal, goal.root(), own).state;
  });
}

NodeState SearchTeam::search_below(const ProofGoal& goal, std::span<const Position> line, float threshold,
                                   const ProofSearchLimits& limits, std::uint64_t nodes_so_far) {
  return run(limits, nodes_so_far < kNodesBeforeThreads, [&](ProofSearch& search, const ProofSearchLimits& own) {
    return search.search_below(goal, line, threshold, own);
  });
}

void SearchTeam::make_room_for(std::uint64_t entries) {
  added_entries_ += entries;
  table_.grow_to_hold(this->entries());
}

std::uint64_t SearchTeam::entries() const {
  std::uint64_t entries = added_entries_;
  for (const ProofSearch& search : searches_) entries += search.new_nodes();
  return entries;
}

std::uint64_t SearchTeam::nodes() const {
  std::uint64_t nodes = 0;
  for (const ProofSearch& search : searches_) nodes += search.nodes();
  return nodes;
}

int SearchTeam::most_table_men() {
  int men = 0;
  for (ProofSearch& search : searches_) men = std::max(men, search.leaves().most_men_seen());
  return men;
}

std::map<probe::TableId, std::uint64_t> SearchTeam::take_tables_reached() {
  std::map<probe::TableId, std::uint64_t> all;
  for (ProofSearch& search : searches_) {
    for (const auto& [table, positions] : search.take_tables_reached()) all[table] += positions;
  }
  return all;
}

}  // namespace antibase::engine
