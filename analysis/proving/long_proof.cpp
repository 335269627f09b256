#include "analysis/proving/long_proof.h"

#include <cmath>

#include "analysis/proving/adviser.h"
#include "analysis/proving/side_work.h"
#include "core/legal_moves.h"
#include "generator/storage/catalogue_writer.h"

namespace antibase::analysis {
namespace {

using system::SteadyClock;

// A leaf never has less than this share of all the work so far, so the tree and the number of parts grow only with the
// logarithm of the work.
constexpr double kLeastShareOfALeaf = 0x1p-14;

constexpr system::Milliseconds kMostTimeBetweenLogs{120'000};

// An engine's search is kept well within the other workers' patience.
constexpr double kMostEngineNodesForAThread = 20e6;
constexpr std::chrono::duration<double> kSlowEngineNode = std::chrono::microseconds(4);
constexpr double kEngineNodesWorthAnnouncing = 200e3;

// The proof numbers favour the side to move, so the engine's score has more say in whose win is sought. It changes the
// odds by a factor of e for each kScoreForOdds.
constexpr engine::Score kClearScore = 75;
constexpr double kScoreForOdds = 15;

// The engine's memory is a share of the whole, up to a limit.
std::uint64_t adviser_bytes_of(std::uint64_t memory_bytes) {
  return std::min(memory_bytes / 8, std::uint64_t{128} << 20);
}

class LongProof final : public engine::SearchGuide {
 public:
  LongProof(probe::Tablebase& tables, std::span<const Position> game, const LongProofRequest& request)
      : tables_(tables),
        game_(game),
        request_(request),
        prover_(tables, request.threads, request.memory_bytes - adviser_bytes_of(request.memory_bytes)),
        tree_(root(), tables.folders()) {}

  LongProofAnswer prove() {
    const auto report = [this](const engine::ProofProgress& progress) {
      if (request_.on_progress)
        request_.on_progress([this] { return standing_of(leading_side().view(), tree_); },
                             save_error_ ? save_error_ : progress.save_error);
    };
    LongProofAnswer answer{prover_.prove(game_, {.limits = request_.limits,
                                                 .save = request_.save,
                                                 .attacker = request_.attacker,
                                                 .guide = this,
                                                 .on_progress = report})};
    answer.resumed = answer.resumed || has_resumed_;
    if (has_begun()) conclude(answer);
    if (request_.save && answer.result &&
        tables_.proofs().find(root()).value_or(probe::Claim{}).result_at(root().halfmove_clock()))
      tree_.remove_logs();
    if (!answer.saved.empty() && answer.result) answer.has_parts = has_parts();
    return answer;
  }

  engine::NodeState search(const engine::ProofGoal& goal, const engine::ProofSearchLimits& limits) override {
    if (!has_begun() && request_.save) read_logs();
    std::optional<SideWork>& place = sides_[goal.attacker()];
    SideWork& side =
        place ? *place : place.emplace(goal, prover_, tree_, request_.hints != nullptr ? *request_.hints : no_hints_);
    has_resumed_ = has_resumed_ || (prover_.team().nodes() == 0 && side.view().work() > 0);
    const engine::NodeState state = side.search(
        limits, {leaf_nodes(), request_.save, [this](const Job& job, double nodes) { return advise(job, nodes); }});
    if (request_.save && !state.wins_at(root().halfmove_clock()) && SteadyClock::now() >= next_log_)
      share(SteadyClock::now() >= next_part_);
    return state;
  }

  double odds_of_mover(double odds) override {
    const auto nodes = static_cast<double>(prover_.team().nodes());
    if (nodes >= std::max(request_.pace.leaf_nodes / 4, 4 * nodes_when_scored_)) {
      nodes_when_scored_ = nodes;
      const MoveList moves = legal_moves(root());
      if (const auto best = ask_engine(game_, {moves.begin(), moves.end()}, kEngineNodesForANode * nodes))
        score_ = best->score;
    }
    return nodes_when_scored_ == 0
               ? odds
               : std::sqrt(odds) * std::exp(std::clamp(score_, -kClearScore, kClearScore) / kScoreForOdds);
  }

  bool take_news_of_proofs() override { return std::exchange(has_news_, false); }
  bool has_company() const override { return tree_.companions() > 0; }

 private:
  const Position& root() const { return game_.back(); }
  bool has_begun() const { return sides_[kWhite] || sides_[kBlack]; }

  // There must be a side that has searched.
  SideWork& leading_side() {
    SideWork* leader = nullptr;
    for (std::optional<SideWork>& side : sides_) {
      if (side && (leader == nullptr || side->view().work() > leader->view().work())) leader = &*side;
    }
    if (leader == nullptr) throw std::logic_error("no side has searched");
    return *leader;
  }

  template <class Act>
  void for_each_side(const Act& act) {
    for (std::optional<SideWork>& side : sides_) {
      if (side) act(*side);
    }
  }

  double leaf_nodes() {
    return std::max(request_.pace.leaf_nodes * request_.threads, kLeastShareOfALeaf * leading_side().view().work());
  }

  // How many times their least size the jobs have grown to.
  double growth_of_jobs() { return leaf_nodes() / (request_.pace.leaf_nodes * request_.threads); }

  // Every worker reads every log, so the more there are, the less often they write.
  double slowing() { return std::max<double>(1 + tree_.other_workers(), growth_of_jobs()); }

  static system::Milliseconds times(double factor, system::Milliseconds time) {
    return std::chrono::ceil<system::Milliseconds>(factor * time);
  }

  std::optional<engine::ScoredLine> ask_engine(std::span<const Position> line, std::span<const Move> moves,
                                               double nodes) {
    nodes = std::min(nodes, kMostEngineNodesForAThread * request_.threads);
    if (request_.limits.deadline - SteadyClock::now() < nodes / request_.threads * kSlowEngineNode) return std::nullopt;
    Adviser& adviser =
        adviser_ ? *adviser_
                 : adviser_.emplace(tables_.folders(), request_.threads, adviser_bytes_of(request_.memory_bytes));
    return adviser.best_of(line, moves, nodes, request_.limits.stop);
  }

  std::optional<Move> advise(const Job& job, double nodes) {
    if (request_.save && nodes >= kEngineNodesWorthAnnouncing && tree_.other_workers() > 0) {
      read_logs();
      try_to_write([this] { tree_.write(); });
    }
    const std::optional<engine::ScoredLine> best = ask_engine(job.line, job.moves, nodes);
    return best ? std::optional(best->moves.front()) : std::nullopt;
  }

  // The node table learns of the others' work too, since a job may reach their positions by a transposition.
  void read_logs() {
    engine::SearchTeam& team = prover_.team();
    const auto enter = [&team](std::uint64_t key, const TreeNode& node) {
      const std::optional<engine::NodeState> known = team.table().find(key);
      if (!known) team.make_room_for(1);
      if (known && known->work >= node.work) return;
      team.table().store(key, {.proof_number = node.proof_number,
                               .work = static_cast<float>(node.work),
                               .widened = node.is_inner || (known && known->widened)});
    };
    constexpr double kLogsOfPatience = 8;
    if (tree_.read(std::max(request_.pace.patience, times(kLogsOfPatience, between_logs_)), enter)) take_new_proofs();
  }

  void take_new_proofs() {
    tables_.proofs().rescan();
    for_each_side([](SideWork& side) { side.view().forget_claims(); });
    has_news_ = true;
  }

  template <class Write>
  void try_to_write(const Write& write) try {
    write();
    save_error_.reset();
  } catch (const system::WriteError& error) {
    save_error_ = error;
  }

  void save_parts() {
    leading_side().enter_replies();
    for_each_side([this](SideWork& side) {
      if (const std::optional<std::filesystem::path> part = side.save_wins()) {
        generator::try_to_update_catalogues(part->parent_path(), prover_.spare_bytes());
        take_new_proofs();
      }
    });
  }

  void share(bool with_parts) {
    std::optional<system::WriteError> error_of_parts = with_parts ? std::nullopt : save_error_;
    if (with_parts) {
      try_to_write([this] { save_parts(); });
      error_of_parts = save_error_;
      next_part_ = system::deadline_in(times(growth_of_jobs(), request_.pace.between_parts));
    }
    read_logs();
    for_each_side([](SideWork& side) { side.reconsider(); });
    try_to_write([this] { tree_.write(); });
    if (error_of_parts) save_error_ = error_of_parts;
    between_logs_ = std::min(times(slowing(), request_.pace.between_logs), kMostTimeBetweenLogs);
    next_log_ = system::deadline_in(between_logs_);
    count_tables_reached();
  }

  // Only the tables that a user might build next are counted, since there are very many larger ones.
  void count_tables_reached() {
    constexpr int kFewestMenToOffer = 5;
    const int most_men = std::max(kFewestMenToOffer, tables_.most_men(root().rules(), root().board()) + 2);
    for (const auto& [table, positions] : prover_.team().take_tables_reached()) {
      if (table.material.men() <= most_men) tree_.add_reached(table, positions);
    }
  }

  void conclude(LongProofAnswer& answer) {
    if (!answer.result) for_each_side([](SideWork& side) { side.end_job(); });
    count_tables_reached();
    if (request_.save &&
        (!answer.result || (answer.saved.empty() && answer.basis == LongProofAnswer::Basis::kSearch))) {
      try_to_write([this] {
        save_parts();
        read_logs();
        tree_.leave();
      });
      if (!answer.result && save_error_) answer.save_error = save_error_;
    }
    if (answer.result) return;
    Standing& standing = answer.standing.emplace(standing_of(leading_side().view(), tree_));
    standing.tables = tables_most_reached(tree_, tables_.store());
  }

  bool has_parts() {
    return std::ranges::any_of(tables_.proofs().files_for(root()), [this](const auto& file) {
      return file->index().is_part() && file->index().root.repeats(root());
    });
  }

  probe::Tablebase& tables_;
  const std::span<const Position> game_;
  const LongProofRequest& request_;
  const Hints no_hints_;
  engine::Prover prover_;
  SharedTree tree_;
  std::array<std::optional<SideWork>, 2> sides_;
  std::optional<Adviser> adviser_;

  // The engine's score for the root, and this run's nodes when it was asked.
  engine::Score score_ = 0;
  double nodes_when_scored_ = 0;

  system::Milliseconds between_logs_ = request_.pace.between_logs;
  system::Deadline next_log_ = system::deadline_in(between_logs_);
  system::Deadline next_part_ = system::deadline_in(request_.pace.between_parts);
  std::optional<system::WriteError> save_error_;
  bool has_resumed_ = false;
  bool has_news_ = false;
};

}  // namespace

LongProofAnswer prove_at_length(probe::Tablebase& tables, std::span<const Position> game,
                                const LongProofRequest& request) {
  return LongProof(tables, game, request).prove();
}

}  // namespace antibase::analysis
