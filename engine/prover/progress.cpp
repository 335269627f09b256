#include "engine/prover/progress.h"

#include "core/legal_moves.h"

namespace antibase::engine {

ProofProgress progress_of(const ProofGoal& goal, ProofSearch& search) {
  constexpr std::size_t kMostPliesShown = 16;
  ProofProgress progress{goal.attacker()};
  Position position = goal.root();
  while (progress.hardest_line.size() < kMostPliesShown && has_legal_move(position)) {
    std::vector<Child> open = search.children_of(goal, position);
    const auto moves = static_cast<int>(open.size());
    const auto proved = std::erase_if(open, [](const Child& child) { return child.state.wins_at(0); });
    if (position.turn() != goal.attacker() && moves > 1 && progress.replies == 0) {
      progress.plies_to_choice = progress.hardest_line.size();
      progress.replies = moves;
      progress.replies_proved = static_cast<int>(proved);
    }
    if (open.empty()) break;
    const Child& hardest = *std::ranges::max_element(open, {}, [](const Child& child) { return child.state.work; });
    if (hardest.state.work == 0) break;
    progress.hardest_line.push_back(hardest.move);
    position = position.after(hardest.move);
  }
  return progress;
}

}  // namespace antibase::engine
