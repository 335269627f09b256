#include "analysis/live_analysis.h"

#include "core/notation.h"

namespace antibase {
namespace {

constexpr std::uint64_t kFirstRoundNodes = 10'000;
constexpr std::uint64_t kMostRoundNodes = 5'000'000;

// These many moves get a deeper search than the others, and show their lines.
constexpr int kLeadingMoves = 3;

// The prover tries a move whose estimate is this far from even.
constexpr Score kDecisiveEstimate = 150;

// For the side that makes the move.
struct Finding {
  Move move;
  std::optional<Result> result{};
  bool is_probed = false;
  std::optional<Score> estimate{};
  std::vector<Move> line{};

  Score worth() const {
    return result ? kTableWin * static_cast<int>(*result) : estimate.value_or(-kLargestEstimate - 1);
  }
};

class LiveAnalysis {
 public:
  LiveAnalysis(Task& task, Analyst& analyst, std::span<const Position> game, const Analysis& known)
      : task_(task), analyst_(analyst), game_(game) {
    const auto at_clock = [](Wdl wdl) {
      return wdl == Wdl::kWin || wdl == Wdl::kLoss ? result_of(wdl) : Result::kDraw;
    };
    for (const RankedMove& move : known.moves) {
      const std::optional<Wdl> outcome = move.outcome();
      findings_.push_back({move.move, outcome ? std::optional(at_clock(*outcome)) : std::nullopt, outcome.has_value()});
    }
    if (known.verdict.category) result_ = at_clock(*known.verdict.category);
  }

  bool run() {
    for (std::uint64_t share = kFirstRoundNodes; !open_moves().empty() && task_.may_go_on();
         share = std::min(2 * share, kMostRoundNodes)) {
      const std::uint64_t nodes = share * analyst_.threads();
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
    for (const Finding& finding : findings_) {
      if (!finding.result) moves.push_back(finding.move);
    }
    return moves;
  }

  Finding& finding_of(Move move) { return *std::ranges::find(findings_, move, &Finding::move); }

  void settle(Result result, const std::vector<Move>& line) {
    Finding& finding = finding_of(line.front());
    finding.result = result;
    finding.line = line;
  }

  void prove_position(std::uint64_t nodes) {
    const ProofAnswer answer = analyst_.prove(task_, game_, {.limits = {.nodes = nodes}});
    nodes_ += answer.nodes;
    if (!answer.result || answer.line.empty()) return;
    result_ = answer.result;
    settle(*answer.result, answer.line);
    Finding& best = finding_of(answer.line.front());
    std::swap(findings_.front(), best);
    if (result_ == Result::kLoss) {
      for (Finding& finding : findings_) finding.result = Result::kLoss;
    }
    publish();
  }

  void estimate(std::uint64_t nodes, int most_lines) {
    const std::vector<Move> moves = open_moves();
    if (moves.empty() || !task_.may_go_on()) return;
    const int lines = std::min(most_lines, static_cast<int>(moves.size()));
    const SearchReport report = analyst_.search(task_, game_, {.nodes = nodes, .moves = moves}, lines);
    nodes_ += report.nodes;
    // A search that was cut short knows less than the one before.
    if (report.depth == 0 || !task_.may_go_on()) return;
    Score least = kLargestEstimate;
    for (const ScoredLine& line : report.lines) {
      if (is_proven(line.score)) {
        settle(line.score > 0 ? Result::kWin : Result::kLoss, line.moves);
        continue;
      }
      Finding& finding = finding_of(line.moves.front());
      finding.estimate = least = line.score;
      finding.line = line.moves;
    }
    for (Finding& finding : findings_) {
      const auto is_its = [&finding](const ScoredLine& line) { return line.moves.front() == finding.move; };
      // The search has found the others to be no better.
      if (finding.estimate && std::ranges::none_of(report.lines, is_its))
        finding.estimate = std::min(*finding.estimate, least - 1);
    }
    // What a search of all the moves finds stands only until the deeper one has ended.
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
      if (!task_.may_go_on()) break;
      longer.back() = game_.back().after(move);
      ProofAnswer answer = analyst_.prove(task_, longer, {.limits = {.nodes = nodes / moves.size()}});
      nodes_ += answer.nodes;
      if (!answer.result) continue;
      answer.line.insert(answer.line.begin(), move);
      settle(reversed(*answer.result), answer.line);
    }
    publish();
  }

  void publish() {
    std::vector<std::pair<Score, std::size_t>> order;
    order.reserve(findings_.size());
    for (const Finding& finding : findings_) {
      // In a proved draw, no move that is still open can be better than one that holds it.
      const bool holds = result_ == Result::kDraw && finding.result == Result::kDraw;
      order.emplace_back(holds ? -kTableWin : -finding.worth(), order.size());
    }
    std::ranges::sort(order);
    if (!result_ && !order.empty()) {
      const std::optional<Result>& best = findings_[order.front().second].result;
      if (best == Result::kWin || open_moves().empty()) result_ = best;
    }
    Json moves = Json::array();
    for (const auto& [worth, place] : order) {
      const Finding& finding = findings_[place];
      if (finding.is_probed) continue;
      const bool is_estimated = !finding.result && finding.estimate;
      moves.push_back({{"uci", to_uci(finding.move)},
                       {"result", result_json(finding.result)},
                       {"estimate", is_estimated ? Json(finding.worth()) : Json()}});
      if (moves.size() <= kLeadingMoves) moves.back()["line"] = steps_json(game_.back(), finding.line);
    }
    task_.publish({{"result", result_json(result_)}, {"depth", depth_}, {"nodes", nodes_}, {"moves", moves}});
  }

  Task& task_;
  Analyst& analyst_;
  const std::span<const Position> game_;
  std::vector<Finding> findings_;
  std::optional<Result> result_;
  int depth_ = 0;
  std::uint64_t nodes_ = 0;
};

}  // namespace

bool analyse_live(Task& task, Analyst& analyst, std::span<const Position> game, const Analysis& known) {
  analyst.turn_to(game.back());
  return LiveAnalysis(task, analyst, game, known).run();
}

}  // namespace antibase
