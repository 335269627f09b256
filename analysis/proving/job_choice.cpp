#include "analysis/proving/job_choice.h"

#include <cmath>

namespace antibase::analysis {
namespace {

constexpr std::size_t kLongestTreeLine = 400;

// A node is chosen afresh if its branches make its proof number greater by this factor.
constexpr float kRiseToHeed = 1.5F;

// The engine is asked again each time that a node's work has grown by this factor.
constexpr double kGrowthBetweenAdvice = 4;

// The proof number of a line that cannot be won may hardly grow, so a move's cost also has this power of its work.
constexpr double kPowerOfWork = 0.05;

// The engine's move is taken while it costs at most this many times the cheapest.
constexpr double kMostCostOfAdvice = 2;

// Whatever it costs, it gets at least this many times the work of the others.
constexpr double kLeastShareOfAdvice = 0.4;

// The favoured moves get at most this many times the work of the others.
constexpr double kShareOfAdvice = 10;
constexpr double kShareOfHints = 32;

// A reply looks this many times less urgent for each other worker below it, and if another worker was the last there.
constexpr double kCostOfCrowd = 1000;
constexpr double kCostOfAnothers = 200;

class JobChooser {
 public:
  explicit JobChooser(const JobChoice& choice) : choice_(choice), view_(choice.view), tree_(choice.tree) {}

  Job choose() {
    for (const Pass pass : {Pass::kBestMoves, Pass::kAnyMoves, Pass::kAnyJob}) {
      job_ = {.line = {view_.goal().root()}};
      const TreeNode* const root = tree_.find(view_.goal().key_of(job_.line.back()));
      if (descend(pass, root != nullptr ? root->proof_number : 1)) break;
    }
    return std::move(job_);
  }

 private:
  // When the best job is taken, another reply is a better use of time than another move of the attacker's.
  enum class Pass : std::uint8_t { kBestMoves, kAnyMoves, kAnyJob };

  // Looks for a job at or below the end of the line, and returns whether it found one.
  bool descend(Pass pass, float proof_number) {
    const Position position = job_.line.back();
    const std::uint64_t key = view_.goal().key_of(position);
    const TreeNode* const found = tree_.find(key);
    const TreeNode node = found != nullptr ? *found : TreeNode{};
    const bool is_leaf = (!node.is_inner && !choice_.hints.covers(position)) || job_.line.size() == kLongestTreeLine;
    if (pass != Pass::kAnyJob && (is_leaf || node.is_won) && tree_.is_taken(key)) return false;
    job_.proof_number = proof_number;
    if (is_leaf) return true;

    std::vector<Branch> branches = view_.branches_of(job_.line);
    const engine::NodeState state = view_.state_from(position, branches);
    std::erase_if(branches, [](const Branch& branch) { return branch.state != Branch::kOpen; });
    if (branches.empty() || state.wins_at(position.halfmove_clock()) ||
        state.proof_number >= engine::NodeState::kMaxProofNumber ||
        (choice_.heeds_rises && state.proof_number > kRiseToHeed * proof_number)) {
      job_.kind = Job::kBackUp;
      return true;
    }
    if (!view_.attacks(position)) {
      order_replies(branches);
    } else if (wants_advice(position, node, branches)) {
      job_.kind = Job::kAdvise;
      std::ranges::transform(branches, std::back_inserter(job_.moves), &Branch::move);
      return true;
    } else {
      order_attacks(position, node, branches);
      if (pass == Pass::kBestMoves) branches.resize(1, branches.front());
    }
    return std::ranges::any_of(branches, [&](const Branch& branch) {
      job_.line.push_back(engine::Expander::position_after(position, branch.move));
      if (descend(pass, branch.proof_number)) return true;
      job_.line.pop_back();
      return false;
    });
  }

  bool wants_advice(const Position& position, const TreeNode& node, std::span<const Branch> open) const {
    return open.size() > 1 &&
           node.work >= std::max(choice_.leaf_nodes, kGrowthBetweenAdvice * node.work_when_advised) &&
           std::ranges::none_of(open, [&](const Branch& branch) { return choice_.hints.has(position, branch.move); });
  }

  void order_replies(std::vector<Branch>& open) const {
    std::ranges::sort(open, {}, [this](const Branch& branch) {
      const double crowding =
          (1 + (kCostOfCrowd * tree_.crowd_at(branch.key))) * (tree_.is_anothers(branch.key) ? kCostOfAnothers : 1);
      return std::pair(crowding * (branch.work + 1) / branch.proof_number, branch.key);
    });
  }

  void order_attacks(const Position& position, const TreeNode& node, std::vector<Branch>& open) const {
    const auto cost_of = [this](const Branch& branch) {
      return branch.proof_number * std::pow(choice_.leaf_nodes + branch.work, kPowerOfWork);
    };
    std::ranges::sort(open, {}, [&](const Branch& branch) { return std::pair(cost_of(branch), branch.key); });
    const auto is_hinted = [&](const Branch& branch) { return choice_.hints.has(position, branch.move); };
    if (favour(open, is_hinted, kShareOfHints, choice_.leaf_nodes)) return;
    const auto is_advised = [&node](const Branch& branch) { return branch.move == node.advice; };
    const auto advised = std::ranges::find_if(open, is_advised);
    const bool is_cheap = advised != open.end() && cost_of(*advised) <= kMostCostOfAdvice * cost_of(open.front());
    favour(open, is_advised, is_cheap ? kShareOfAdvice : kLeastShareOfAdvice, 0);
  }

  // Puts the cheapest favoured branch first, unless the favoured ones have had more than `share` times the others' work
  // and `grace` more. Returns whether it did.
  template <class IsFavoured>
  static bool favour(std::vector<Branch>& open, const IsFavoured& is_favoured, double share, double grace) {
    const auto chosen = std::ranges::find_if(open, is_favoured);
    double credit = grace;
    for (const Branch& branch : open) credit += is_favoured(branch) ? -branch.work : share * branch.work;
    if (chosen == open.end() || chosen->proof_number >= engine::NodeState::kMaxProofNumber || credit < 0) return false;
    std::rotate(open.begin(), chosen, chosen + 1);
    return true;
  }

  const JobChoice& choice_;
  TreeView& view_;
  const SharedTree& tree_;
  Job job_;
};

}  // namespace

Job choose_job(const JobChoice& choice) { return JobChooser(choice).choose(); }

}  // namespace antibase::analysis
