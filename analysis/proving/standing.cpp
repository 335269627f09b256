#include "analysis/proving/standing.h"

#include <cmath>

#include "core/legal_moves.h"

namespace antibase::analysis {
namespace {

constexpr std::size_t kMostPliesOfHardestLine = 24;
constexpr int kTablesForEachNumberOfMen = 5;

std::vector<ReplyStanding> replies_among(std::span<const Branch> branches, const SharedTree& tree) {
  std::vector<ReplyStanding> replies;
  for (const Branch& branch : branches) {
    const ReplyStanding::State open = tree.crowd_at(branch.key) > 0 ? ReplyStanding::kInHand : ReplyStanding::kOpen;
    replies.push_back({branch.move, branch.state == Branch::kWon ? ReplyStanding::kProved : open, branch.work,
                       branch.state == Branch::kWon ? 0 : branch.work + 1});
  }
  std::ranges::sort(replies, {}, [](const ReplyStanding& reply) {
    return std::tuple(reply.state == ReplyStanding::kProved, -reply.nodes, reply.move.code());
  });
  return replies;
}

}  // namespace

Standing standing_of(TreeView& view, const SharedTree& tree) {
  Standing standing{.root = view.goal().root(),
                    .attacker = view.goal().attacker(),
                    .nodes = view.work(),
                    .workers = tree.companions()};
  ProofLine line{standing.root};
  while (standing.hardest_line.size() < kMostPliesOfHardestLine && has_legal_move(line.back())) {
    std::vector<Branch> branches = view.branches_of(line);
    if (!view.attacks(line.back()) && branches.size() > 1 && standing.replies.empty()) {
      standing.plies_to_choice = standing.hardest_line.size();
      standing.replies = replies_among(branches, tree);
    }
    std::erase_if(branches, [](const Branch& branch) { return branch.state != Branch::kOpen; });
    const auto hardest = std::ranges::max_element(branches, {}, &Branch::work);
    if (hardest == branches.end() || hardest->work == 0) break;
    standing.hardest_line.push_back(hardest->move);
    line.push_back(line.back().after(hardest->move));
  }
  // Proof numbers say almost nothing of a long proof's cost, so what is open is expected to take as long again.
  double of_open_replies = 1;
  double not_proved = standing.nodes;
  for (const ReplyStanding& reply : standing.replies) {
    of_open_replies += reply.nodes_left;
    not_proved -= reply.state == ReplyStanding::kProved ? reply.nodes : 0;
  }
  standing.nodes_left = std::max(of_open_replies, not_proved);
  return standing;
}

std::vector<std::pair<probe::TableId, std::uint64_t>> tables_most_reached(const SharedTree& tree,
                                                                          probe::TableStore& store) {
  std::vector<std::pair<probe::TableId, std::uint64_t>> reached = tree.reached();
  std::ranges::sort(reached, {},
                    [](const auto& one) { return std::tuple(one.first.material.men(), ~one.second, one.first); });
  std::vector<std::pair<probe::TableId, std::uint64_t>> tables;
  std::map<int, int> tables_by_men;
  for (const auto& [table, positions] : reached) {
    int& listed = tables_by_men[table.material.men()];
    if (listed == kTablesForEachNumberOfMen || store.path_of({table, probe::Metric::kWdl})) continue;
    ++listed;
    tables.emplace_back(table, positions);
  }
  return tables;
}

Standing read_standing(const Position& root, probe::Tablebase& tables) {
  constexpr std::uint64_t kMemoryToRead = std::uint64_t{4} << 20;
  SharedTree tree(root, tables.folders());
  tree.look();
  engine::Prover prover(tables, /*threads=*/1, kMemoryToRead);
  TreeView white({root, kWhite}, prover, tree);
  TreeView black({root, kBlack}, prover, tree);
  Standing standing = standing_of(white.work() >= black.work() ? white : black, tree);
  standing.tables = tables_most_reached(tree, tables.store());
  return standing;
}

}  // namespace antibase::analysis
