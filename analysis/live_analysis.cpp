#include "analysis/live_analysis.h"

#include <algorithm>

#include "analysis/proved_result.h"
#include "core/legal_moves.h"

namespace antibase::analysis {
namespace {

constexpr std::uint64_t kFirstRoundNodes = 10'000;
constexpr std::uint64_t kMostRoundNodes = 5'000'000;

// A round's searches together take at most this many times the nodes of its first.
constexpr std::uint64_t kSharesInRound = 5;

// The prover is tried on a move whose estimate is at least this far from zero.
constexpr engine::Score kDecisiveEstimate = 150;

engine::Score worth_of(const MoveFinding& finding) {
  return finding.result ? engine::kTableWin * static_cast<int>(*finding.result)
                        : finding.estimate.value_or(-engine::kLargestEstimate - 1);
}

class LiveAnalysis {
 public:
  LiveAnalysis(Analyst& analyst, std::span<const Position> game, const probe::Analysis& known,
               const StopCondition& stop, const std::function<void(const LiveFindings&)>& on_findings)
      : analyst_(analyst), game_(game), stop_(stop), on_findings_(on_findings) {
    for (const probe::RankedMove& move : known.moves) {
      const std::optional<probe::Wdl> outcome = move.outcome();
      findings_.push_back({.move = move.move,
                           .result = outcome ? std::optional(result_at_clock(*outcome)) : std::nullopt,
                           .was_known = outcome.has_value()});
    }
    if (known.verdict.category) result_ = result_at_clock(*known.verdict.category);
  }

  bool run(std::uint64_t most_nodes) {
    for (std::uint64_t share = kFirstRoundNodes; !open_moves().empty() && stop_.may_go_on();
         share = std::min(2 * share, kMostRoundNodes)) {
      const std::uint64_t nodes = share * analyst_.threads();
      if (nodes_ + (kSharesInRound * nodes) > most_nodes) break;
      if (!result_) prove_position(nodes);
      estimate(nodes, MoveList::kCapacity);
      if (open_moves().size() > kLeadingMoves) estimate(2 * nodes, kLeadingMoves);
      prove_moves(nodes);
    }
    publish();
    return open_moves().empty();
  }

 private:
  std::vector<Move> open_moves() const {
    std::vector<Move> moves;
    for (const MoveFinding& finding : findings_) {
      if (!finding.result) moves.push_back(finding.move);
    }
    return moves;
  }

  MoveFinding& finding_of(Move move) { return *std::ranges::find(findings_, move, &MoveFinding::move); }

  void settle(Result result, const std::vector<Move>& line) {
    MoveFinding& finding = finding_of(line.front());
    finding.result = result;
    finding.line = line;
  }

  void prove_position(std::uint64_t nodes) {
    const engine::ProofAnswer answer = analyst_.prove(game_, {.limits = {.nodes = nodes}}, stop_);
    nodes_ += answer.nodes;
    if (!answer.result || answer.line.empty()) return;
    result_ = answer.result;
    settle(*answer.result, answer.line);
    MoveFinding& best = finding_of(answer.line.front());
    std::swap(findings_.front(), best);
    if (result_ == Result::kLoss) {
      for (MoveFinding& finding : findings_) finding.result = Result::kLoss;
    }
    publish();
  }

  void estimate(std::uint64_t nodes, int most_lines) {
    const std::vector<Move> moves = open_moves();
    if (moves.empty() || !stop_.may_go_on()) return;
    const int lines = std::min(most_lines, static_cast<int>(moves.size()));
    const engine::SearchReport report = analyst_.search(game_, {.nodes = nodes, .moves = moves}, lines, stop_);
    nodes_ += report.nodes;
    // Discard a search that was cut short, because it knows less than the previous one.
    if (report.depth == 0 || !stop_.may_go_on()) return;
    engine::Score least = engine::kLargestEstimate;
    for (const engine::ScoredLine& line : report.lines) {
      if (engine::is_proven(line.score)) {
        settle(line.score > 0 ? Result::kWin : Result::kLoss, line.moves);
        continue;
      }
      MoveFinding& finding = finding_of(line.moves.front());
      finding.estimate = least = line.score;
      finding.line = line.moves;
    }
    for (MoveFinding& finding : findings_) {
      const auto is_its = [&finding](const engine::ScoredLine& line) { return line.moves.front() == finding.move; };
      // A move that is not among the reported lines is no better than the worst of them, so its estimate is capped.
      if (finding.estimate && std::ranges::none_of(report.lines, is_its))
        finding.estimate = std::min(*finding.estimate, least - 1);
    }
    // After the first round, the depth that is shown is that of the deeper search of the leading moves.
    if (lines > kLeadingMoves && depth_ > 0) return;
    depth_ = report.depth;
    publish();
  }

  void prove_moves(std::uint64_t nodes) {
    std::vector<Move> moves = open_moves();
    std::erase_if(moves, [this](Move move) {
      return !result_ && std::abs(finding_of(move).estimate.value_or(0)) < kDecisiveEstimate;
    });
    std::vector<Position> longer(game_.begin(), game_.end());
    longer.push_back(game_.back());
    for (const Move move : moves) {
      if (!stop_.may_go_on()) break;
      longer.back() = game_.back().after(move);
      engine::ProofAnswer answer = analyst_.prove(longer, {.limits = {.nodes = nodes / moves.size()}}, stop_);
      nodes_ += answer.nodes;
      if (!answer.result) continue;
      answer.line.insert(answer.line.begin(), move);
      settle(reversed(*answer.result), answer.line);
    }
    publish();
  }

  void publish() {
    std::vector<std::pair<engine::Score, std::size_t>> order;
    order.reserve(findings_.size());
    for (const MoveFinding& finding : findings_) {
      // If the position is a proved draw, no unproved move can be better than one that is proved to hold the draw.
      const bool holds = result_ == Result::kDraw && finding.result == Result::kDraw;
      order.emplace_back(holds ? -engine::kTableWin : -worth_of(finding), order.size());
    }
    std::ranges::sort(order);
    if (!result_ && !order.empty()) {
      const std::optional<Result>& best = findings_[order.front().second].result;
      if (best == Result::kWin || open_moves().empty()) result_ = best;
    }
    LiveFindings findings{.result = result_, .depth = depth_, .nodes = nodes_};
    for (const auto& [worth, place] : order) findings.moves.push_back(findings_[place]);
    on_findings_(findings);
  }

  Analyst& analyst_;
  const std::span<const Position> game_;
  const StopCondition& stop_;
  const std::function<void(const LiveFindings&)>& on_findings_;
  std::vector<MoveFinding> findings_;
  std::optional<Result> result_;
  int depth_ = 0;
  std::uint64_t nodes_ = 0;
};

}  // namespace

bool analyse_live(Analyst& analyst, std::span<const Position> game, const probe::Analysis& known,
                  const StopCondition& stop, const std::function<void(const LiveFindings&)>& on_findings,
                  std::uint64_t most_nodes) {
  analyst.start_task(game.back());
  return LiveAnalysis(analyst, game, known, stop, on_findings).run(most_nodes);
}

}  // namespace antibase::analysis
