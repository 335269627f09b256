#include "analysis/proving/side_work.h"

#include <cmath>

#include "analysis/proving/standing.h"

namespace antibase::analysis {
namespace {

using engine::NodeState;

// Choosing a job takes about as long as this many nodes, so no job is given up sooner.
constexpr std::uint64_t kLeastJobNodes = 500;
constexpr std::uint64_t kNodesForAChoice = 100;

// A job ends when its proof number has grown by this factor, or it has had this many times a leaf's work.
constexpr float kGrowthInAJob = 1.6F;
constexpr double kLeavesInAJob = 4;

// A branch with less than this share of a leaf's work is too cheap to enter in the tree, or to store if it is won.
constexpr double kLeastShareToKeep = 1.0 / 32;

}  // namespace

NodeState SideWork::search(const engine::ProofSearchLimits& limits, const Setting& setting) {
  engine::SearchTeam& team = prover_.team();
  if (is_exhausted_) return team.search(view_.goal(), limits);
  // If the last win could not be made into a proof, a stored proof that it rested on may have gone.
  const int clock = view_.goal().root().halfmove_clock();
  if (root_.wins_at(clock)) view_.forget_claims();
  root_.dtz = NodeState::kNoWin;
  leaf_nodes_ = setting.leaf_nodes;
  saves_ = setting.saves;

  for (std::uint64_t spent = 0; spent < limits.nodes && !limits.is_out_of_time();) {
    if (!job_) {
      start_job(setting);
      spent += kNodesForAChoice;
    } else {
      const std::uint64_t before = team.nodes();
      engine::ProofSearchLimits rest = limits;
      rest.nodes -= spent;
      continue_job(rest);
      spent += (team.nodes() - before) / team.threads();
    }
    is_exhausted_ = root_.proof_number >= NodeState::kMaxProofNumber;
    if (is_exhausted_ || root_.wins_at(clock)) break;
  }
  return root_;
}

void SideWork::start_job(const Setting& setting) {
  Job job = choose_job({view_, tree_, hints_, leaf_nodes_, !has_just_backed_up_});
  has_just_backed_up_ = job.kind == Job::kBackUp;
  std::vector<std::uint64_t> keys;
  for (const Position& position : job.line) keys.push_back(view_.goal().key_of(position));
  tree_.set_own_line(view_.goal().attacker(), std::move(keys));
  switch (job.kind) {
    case Job::kSearch: job_ = {std::move(job.line), kGrowthInAJob * job.proof_number}; break;
    case Job::kAdvise: ask_engine(job, setting); break;
    case Job::kBackUp: back_up(std::move(job.line), 0, std::nullopt); break;
  }
}

void SideWork::ask_engine(const Job& job, const Setting& setting) {
  const std::uint64_t key = view_.goal().key_of(job.line.back());
  // This is entered first, so that other workers do not ask the same question meanwhile.
  TreeNode& asked = tree_.add_work(key, 1);
  asked.work_when_advised = asked.work;
  if (const std::optional<Move> move = setting.advise(job, kEngineNodesForANode * asked.work))
    tree_.add_work(key, 1).advice = *move;
}

void SideWork::continue_job(const engine::ProofSearchLimits& limits) {
  if (!job_) return;
  JobInHand& job = *job_;
  engine::SearchTeam& team = prover_.team();
  const auto most_nodes = static_cast<std::uint64_t>(kLeavesInAJob * leaf_nodes_);
  engine::ProofSearchLimits slice = limits;
  slice.nodes = std::min({limits.nodes, most_nodes, std::max(engine::SearchTeam::kNodesBeforeThreads, job.nodes)});
  const std::uint64_t before = team.nodes();
  job.state =
      team.search_below(view_.goal(), job.line, std::min(job.threshold, NodeState::kMaxProofNumber), slice, job.nodes);
  job.nodes += team.nodes() - before;

  const float proof_number = job.state.proof_number;
  if (job.line.size() == 1) root_ = job.state;
  if (job.nodes < kLeastJobNodes && proof_number >= job.threshold) job.threshold = kGrowthInAJob * proof_number;
  if (proof_number >= std::min(job.threshold, NodeState::kMaxProofNumber) || job.nodes >= most_nodes ||
      job.state.wins_at(job.line.back().halfmove_clock()) || view_.is_settled(job.line))
    end_job();
}

void SideWork::end_job() {
  std::optional<JobInHand> job = std::exchange(job_, std::nullopt);
  if (job && (job->nodes > 0 || job->state.wins_at(0)))
    back_up(std::move(job->line), static_cast<double>(job->nodes), job->state);
}

void SideWork::reconsider() {
  if (job_ && tree_.is_taken(view_.goal().key_of(job_->line.back()))) end_job();
}

// Enters a job's work at each node of its line, from the end to the root. `state` is that of the end, if it is a leaf.
void SideWork::back_up(ProofLine line, double work, std::optional<NodeState> state) {
  engine::NodeTable& table = prover_.team().table();
  for (; !line.empty(); line.pop_back(), state.reset()) {
    const Position position = line.back();
    const std::uint64_t key = view_.goal().key_of(position);
    const bool is_leaf = state.has_value();
    NodeState now = state ? *state : view_.state_from(position, view_.branches_of(line));
    // Every change adds some work, so that the other workers see that it is new.
    TreeNode& node = tree_.add_work(key, work + 1);
    if (is_leaf && now.work > node.work) tree_.add_work(key, std::floor(now.work - node.work));
    now.work = static_cast<float>(node.work);
    if (line.size() == 1) root_ = now;
    const NodeState stored = table.store(key, now);
    node.proof_number = now.proof_number;
    node.is_won = stored.wins_at(position.halfmove_clock());
    node.is_inner = node.is_inner || !is_leaf;
    if (node.is_won) {
      if (line.size() > 1 && !stored.is_stored) keep_win(position, node.work);
    } else if (!node.is_inner && node.work >= leaf_nodes_ && now.proof_number < NodeState::kMaxProofNumber) {
      expand(line);
    }
  }
}

// Makes a leaf an inner node, and enters what the node table knows of the lines below it.
void SideWork::expand(ProofLine& line) {
  const Position position = line.back();
  tree_.add_work(view_.goal().key_of(position), 1).is_inner = true;
  for (const Branch& branch : view_.branches_of(line)) {
    if (branch.work < kLeastShareToKeep * leaf_nodes_) continue;
    enter(position, branch);
    if (branch.state != Branch::kOpen || branch.work < leaf_nodes_ || tree_.find(branch.key)->is_inner) continue;
    line.push_back(engine::Expander::position_after(position, branch.move));
    expand(line);
    line.pop_back();
  }
}

void SideWork::enter(const Position& position, const Branch& branch) {
  if (branch.state != Branch::kOpen && !branch.is_unsaved) return;
  const TreeNode* const known = tree_.find(branch.key);
  const double more_work = std::floor(branch.work - (known != nullptr ? known->work : 0));
  if (known != nullptr && more_work <= 0 && !branch.is_unsaved) return;
  TreeNode& node = tree_.add_work(branch.key, std::max(1.0, more_work));
  node.proof_number = branch.proof_number;
  node.is_won = branch.is_unsaved;
  if (node.is_won) keep_win(engine::Expander::position_after(position, branch.move), branch.work);
}

void SideWork::enter_replies() {
  const Standing standing = standing_of(view_, tree_);
  ProofLine line{standing.root};
  for (std::size_t ply = 0; ply <= standing.plies_to_choice; ++ply) {
    for (const Branch& branch : view_.branches_of(line)) {
      if (branch.work > 0) enter(line.back(), branch);
    }
    if (ply < standing.plies_to_choice) line.push_back(line.back().after(standing.hardest_line[ply]));
  }
}

void SideWork::keep_win(const Position& position, double work) {
  if (!saves_ || view_.goal().is_under_history(position)) return;
  wins_.push_back(position);
  work_of_wins_ += work;
}

std::optional<std::filesystem::path> SideWork::save_wins() {
  if (wins_.empty()) return std::nullopt;
  engine::SearchTeam& team = prover_.team();
  engine::ProofWriter writer(prover_.tables().folders().front(), view_.goal().root());
  engine::ClaimTable claims(prover_.spare_bytes());
  claims.set_writer(&writer);
  // The node table may have lost some moves, and finding them again gets a limit.
  const auto nodes_for_a_search =
      static_cast<std::uint64_t>(leaf_nodes_ + std::min(work_of_wins_, kLeavesInAJob * leaf_nodes_));
  engine::ProofBuilder builder(view_.goal(), team.first(), team.table(), prover_.tables().proofs(), claims, {},
                               nodes_for_a_search);
  std::vector<std::optional<probe::Claim>> proved;
  proved.reserve(wins_.size());
  for (const Position& win : wins_) proved.push_back(builder.build_below(win));

  std::optional<std::filesystem::path> path;
  if (claims.positions() > 0) {
    claims.write_rest();
    path = writer.finish({}, team.most_table_men());
  }
  for (std::size_t win = 0; win < wins_.size(); ++win) prover_.landmarks().add(wins_[win], proved[win]);
  wins_.clear();
  work_of_wins_ = 0;
  view_.forget_claims();
  return path;
}

}  // namespace antibase::analysis
