#include "analysis/proving/tree_view.h"

namespace antibase::analysis {
namespace {

using engine::NodeState;

constexpr std::size_t kMostClaimsRemembered = 50'000;

// A blocked branch may be open on another line, so it does not disprove its node. It costs this many times what the
// root or the node did before.
constexpr float kCostOfBlockedBranch = 16;

}  // namespace

double TreeView::work() const {
  const TreeNode* const root = tree_.find(goal_.key_of(goal_.root()));
  return root != nullptr ? root->work : 0;
}

std::vector<Branch> TreeView::branches_of(const ProofLine& line) {
  const Position& position = line.back();
  std::vector<Branch> branches;
  for (engine::Child& child : prover_.team().first().children_of(goal_, position)) {
    NodeState& state = child.state;
    const bool is_node = child.type == engine::Child::kNode;
    if (is_node && !state.is_stored && prover_.tables().proofs().has_files_for(position))
      look_in_proofs(engine::Expander::position_after(position, child.move), child.key, state);
    Branch branch{child.move, Branch::kOpen, child.key, state.proof_number, state.work, child.dtz_of_move()};
    if (const TreeNode* const node = is_node ? tree_.find(child.key) : nullptr;
        node != nullptr && !state.is_disproved() && (node->is_inner || node->work > state.work || state.is_stored)) {
      branch.proof_number = node->proof_number;
      branch.work = node->work;
    }
    if (branch.dtz + position.halfmove_clock() <= kFiftyMovePlies) {
      branch.state = Branch::kWon;
      branch.is_unsaved = is_node && !state.is_stored;
    } else if (branch.proof_number == NodeState::kDisproved) {
      branch.state = Branch::kDisproved;
    } else if (is_blocked(line, child)) {
      branch.state = Branch::kBlocked;
    }
    branches.push_back(branch);
  }
  return branches;
}

// What it finds goes into the node table too.
void TreeView::look_in_proofs(const Position& position, std::uint64_t key, NodeState& state) {
  if (goal_.is_under_history(position)) return;
  if (claims_.size() == kMostClaimsRemembered) forget_claims();
  const auto [place, is_new] = claims_.try_emplace(key);
  std::optional<probe::Claim>& claim = place->second;
  if (is_new) claim = prover_.tables().proofs().find(position);
  if (!claim) return;
  if (const Result win = goal_.result_of_win(position); claim->least > win || claim->most < win) {
    state.proof_number = NodeState::kDisproved;
    prover_.team().table().store(key, state);
  } else if (claim->is_decisive()) {
    prover_.landmarks().add(position, claim);
    state.dtz = std::min(state.dtz, claim->dtz);
    state.is_stored = true;
  }
}

bool TreeView::is_blocked(const ProofLine& line, const engine::Child& child) const {
  const int clock = line.back().halfmove_clock();
  if (child.type == engine::Child::kLeaf) return true;
  if (child.plies_to_zeroing != 0) return clock + child.plies_to_zeroing > kFiftyMovePlies;
  return clock + 1 >= kFiftyMovePlies ||
         std::ranges::any_of(std::span(line).last(std::min<std::size_t>(line.size(), clock + 1)),
                             [&](const Position& earlier) { return goal_.key_of(earlier) == child.key; });
}

NodeState TreeView::state_from(const Position& position, std::span<const Branch> branches) const {
  float cost_of_blocked = kCostOfBlockedBranch;
  for (const Position* const known : {&goal_.root(), &position}) {
    if (const TreeNode* const node = tree_.find(goal_.key_of(*known)))
      cost_of_blocked = std::max(cost_of_blocked, kCostOfBlockedBranch * node->proof_number);
  }
  const auto cost_of = [&](const Branch& branch) {
    if (branch.state == Branch::kBlocked) return std::min(cost_of_blocked, NodeState::kMaxProofNumber);
    return branch.state == Branch::kWon ? 0 : branch.proof_number;
  };
  float cost = attacks(position) ? NodeState::kDisproved : 0;
  int dtz = branches.front().dtz;
  for (const Branch& branch : branches) {
    cost = attacks(position) ? std::min(cost, cost_of(branch)) : cost + cost_of(branch);
    dtz = attacks(position) ? std::min(dtz, branch.dtz) : std::max(dtz, branch.dtz);
  }
  if (cost != NodeState::kDisproved) cost = std::min(cost > 0 ? cost : 1, NodeState::kMaxProofNumber);
  return {.proof_number = cost,
          .dtz = dtz <= kFiftyMovePlies ? static_cast<std::uint8_t>(dtz) : NodeState::kNoWin,
          .widened = true};
}

bool TreeView::is_settled(const ProofLine& line) {
  return std::ranges::any_of(std::span(line).subspan(1), [this](const Position& position) {
    const std::uint64_t key = goal_.key_of(position);
    NodeState state = prover_.team().table().find(key).value_or(NodeState{});
    look_in_proofs(position, key, state);
    return state.wins_at(position.halfmove_clock()) || state.is_disproved();
  });
}

}  // namespace antibase::analysis
