#include "engine/search/search.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace antibase {
namespace {

// From here on, the fifty-move rule shapes what a search finds.
constexpr int kLateClock = 70;

template <class Number>
void add_one(std::atomic<Number>& counter) {
  counter.store(counter.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

// Keeps apart the entries of searches that would score one position differently.
std::uint64_t salt_of(const SearchSetup& setup) {
  const Position& root = setup.game.back();
  const std::int64_t contempt_of_white = root.turn() == kWhite ? setup.contempt : -setup.contempt;
  const std::int64_t number =
      (16 * contempt_of_white) + (2 * (&root.rules() - kRuleSets.data())) + (setup.power_up_evaluation ? 0 : 1);
  return static_cast<std::uint64_t>(number) * 0x9E3779B97F4A7C15;
}

}  // namespace

Searcher::Searcher(const SearchSetup& setup, MoveHistory& history, SearchCounters& counters)
    : setup_(setup),
      history_(history),
      counters_(counters),
      repetitions_(setup.game),
      salt_(salt_of(setup)),
      plies_(kMostPlies + 2) {}

Score Searcher::search_move(Move move, int depth, Score alpha, Score beta) {
  plies_[1].arrival = arrival_of(root(), move);
  return -search(root().after(move), 1, depth, -beta, -alpha, beta - alpha == 1);
}

std::vector<int> Searcher::root_surprises(const MoveList& moves) const {
  std::vector<int> surprises(moves.size());
  if (moves.size() < 2 || root().in_check(root().turn())) return surprises;
  Evaluator evaluator(*setup_.weights, setup_.power_up_evaluation);
  evaluator.evaluate(root());
  evaluator.rate(root(), {moves.begin(), moves.end()}, surprises);
  return surprises;
}

// Returns whether the search may go on.
bool Searcher::enter(int ply) {
  plies_[ply].line_length = 0;
  add_one(counters_.nodes);
  if (ply > counters_.longest_line.load(std::memory_order_relaxed)) counters_.longest_line = ply;
  stopped_ = counters_.nodes.load(std::memory_order_relaxed) >= setup_.most_nodes ||
             (setup_.stop != nullptr && setup_.stop->load(std::memory_order_relaxed));
  return !stopped_;
}

Score Searcher::score_of_end(const Position& position, int ply) const {
  const Result result = game_end(position).value_or(GameEnd{}).result;
  return result == Result::kDraw ? score_of_draw(ply) : static_cast<int>(result) * (kGameWon - ply);
}

Score Searcher::search(const Position& position, int ply, int depth, Score alpha, Score beta, bool expects_cut) {
  if (!enter(ply)) return 0;
  if (position.ended_by_material()) return score_of_end(position, ply);
  if (position.halfmove_clock() >= kFiftyMovePlies) {
    return has_legal_move(position) ? score_of_draw(ply) : score_of_end(position, ply);
  }
  // Nothing here can beat an end that is nearer the root.
  if (alpha >= kGameWon - ply) return kGameWon - ply;
  if (beta <= ply - kGameWon) return ply - kGameWon;

  Node node{position, ply, depth, alpha, beta, beta - alpha > 1, expects_cut};
  node.key = position.hash() ^ salt_;
  setup_.hash->prefetch(node.key);
  if (repetitions_.enter(ply, node.key ^ salt_, position.halfmove_clock())) return score_of_draw(ply);

  if (ply >= kMostPlies)
    return has_legal_move(position) ? evaluate(position, *setup_.weights, setup_.power_up_evaluation)
                                    : score_of_end(position, ply);
  const MoveList captures = legal_captures(position);
  if (captures.size() == 1) return search_only_move(node, captures[0]);
  return search_choices(node, captures);
}

Score Searcher::search_only_move(const Node& node, Move move) {
  plies_[node.ply + 1].arrival = arrival_of(node.position, move);
  const Score score = -search(node.position.after(move), node.ply + 1, node.depth, -node.beta, -node.alpha,
                              !node.principal && !node.expects_cut);
  if (node.principal) extend_line(node.ply, move);
  return score;
}

Score Searcher::search_choices(Node& node, const MoveList& captures) {
  const Position& position = node.position;
  if (captures.empty() && !has_legal_move(position)) return score_of_end(position, node.ply);
  const bool in_check = position.in_check(position.turn());
  node.quiet = captures.empty() && !in_check;
  look_up(node);
  if (is_settled_by_hash(node)) return node.known.score;
  if (const std::optional<Score> verdict = probe_tables(node)) return *verdict;
  const bool is_worth_evaluating =
      captures.size() >= (node.depth > 0 ? tuning::kRatedCaptures : tuning::kRatedLateCaptures) ||
      node.depth <= -tuning::kCaptureHorizon;
  if (node.quiet || (!in_check && setup_.pruning && is_worth_evaluating)) return search_with_network(node, captures);
  return captures.empty() ? search_moves(node, legal_moves(position)) : search_moves(node, captures);
}

Score Searcher::search_with_network(Node& node, const MoveList& captures) {
  Evaluator evaluator(*setup_.weights, setup_.power_up_evaluation);
  node.evaluator = &evaluator;
  estimate(node);
  if (node.depth <= (node.quiet ? 0 : -tuning::kCaptureHorizon)) {
    if (node.known.bound == kNoBound) remember(node, kNoMove, node.estimate, kExact);
    return node.estimate;
  }
  if (setup_.pruning) {
    if (const std::optional<Score> score = score_without_search(node)) return *score;
    // With no move to try first, a shallower search finds one cheaply for the next visit.
    if (node.known.move == kNoMove && node.depth >= tuning::kUnknownDepth) node.depth -= tuning::kUnknownCost;
  }
  return node.quiet ? search_moves(node, legal_moves(node.position)) : search_moves(node, captures);
}

void Searcher::evaluate_once(Node& node) {
  if (!std::exchange(node.is_evaluated, true)) node.evaluation = node.evaluator->evaluate(node.position);
}

void Searcher::estimate(Node& node) const {
  node.evaluation = node.known.estimate;
  if (node.evaluation == kNoEstimate) evaluate_once(node);
  const Score corrected = node.evaluation + (setup_.pruning && node.quiet ? history_.corrections.of(node.position) : 0);
  // A lead is worth less as the fifty-move rule nears.
  node.estimate = corrected * ((2 * kFiftyMovePlies) - node.position.halfmove_clock()) / (2 * kFiftyMovePlies);
}

// For a node whose estimate is far outside the window.
std::optional<Score> Searcher::score_without_search(const Node& node) {
  if (node.principal || is_proven(node.beta) || node.depth > tuning::kLeadPlies * kPly) return std::nullopt;
  const HashEntry& known = node.known;
  const bool is_bettered =
      !is_proven(known.score) && (known.bound & (known.score > node.estimate ? kAtLeast : kAtMost)) != 0;
  const Score estimate = is_bettered ? known.score : node.estimate;
  const Score margin =
      (node.quiet ? tuning::kLead : tuning::kLeadWithCaptures) + (tuning::kLeadPerPly * node.depth / kPly);
  if (estimate - margin >= node.beta) return (estimate + node.beta) / 2;
  if (!node.quiet && estimate + margin + tuning::kLagWithCaptures <= node.alpha) return (estimate + node.alpha) / 2;
  return std::nullopt;
}

Score Searcher::search_moves(Node& node, const MoveList& moves) {
  const Ply& here = plies_[node.ply];
  MoveOrder order(node.position, moves, history_, {here.arrival, plies_[node.ply - 1].arrival}, node.known.move);
  plies_[node.ply + 1].killer = kNoMove;
  const int depth = node.depth - depth_cost(moves.size());
  Score best = -kInfinite;
  Move best_move = kNoMove;
  for (int number = 0; number < moves.size() && best < node.beta; ++number) {
    if (!order.is_ranked(number)) {
      if (node.evaluator != nullptr) evaluate_once(node);
      order.rank_rest(moves.size() > 1 ? node.evaluator : nullptr, here.killer);
    }
    const OrderedMove& move = order.pick(number);
    if (setup_.pruning && !is_loss(best) && is_hopeless(node, move)) {
      // Later safe moves are more hopeless still, but a later offer may not be.
      if (move.offer || !node.quiet) break;
      continue;
    }
    const Score score = search_child(node, move, depth + rebate(node, move, moves.size()), number);
    if (stopped_) return 0;
    best = std::max(best, score);
    if (score <= node.alpha) continue;
    node.alpha = score;
    best_move = move.move;
    if (node.principal) extend_line(node.ply, best_move);
    if (score >= node.beta) order.reward(number, node.depth);
  }
  learn(node, best_move, best);
  return best;
}

void Searcher::learn(const Node& node, Move best_move, Score best) {
  const Bound bound_unless_cut = best_move == kNoMove ? kAtMost : kExact;
  const Bound bound = best >= node.beta ? kAtLeast : bound_unless_cut;
  remember(node, best_move, best, bound);
  if (!node.quiet) return;
  if (bound == kAtLeast) plies_[node.ply].killer = best_move;
  if ((bound & (best > node.estimate ? kAtLeast : kAtMost)) != 0)
    history_.corrections.learn(node.position, best - node.estimate, node.depth);
}

// The further a node lags behind what it needs, the less is any move likely to make that up.
int Searcher::doubt_of(const Node& node, const OrderedMove& move) {
  const int lag = std::clamp(node.alpha - node.estimate, -tuning::kLeastLag, tuning::kMostLag);
  const int weight = move.offer ? tuning::kDoubtOfLagOffer : tuning::kDoubtOfLag;
  return move.doubt + (lag * (node.quiet ? weight : tuning::kDoubtOfLagCapture) / 64);
}

bool Searcher::is_hopeless(const Node& node, const OrderedMove& move) {
  // Far past the horizon, one move that does not lose stands for them all.
  if (node.evaluator == nullptr) return node.depth <= -tuning::kCaptureHorizon;
  const int of_quiet_move = tuning::kMostDoubt + (move.offer ? tuning::kMostDoubtOfOffer : 0);
  return doubt_of(node, move) > (node.quiet ? of_quiet_move : tuning::kMostDoubtOfCapture) +
                                    (tuning::kMostDoubtPerPly * node.depth / kPly) +
                                    (node.principal ? tuning::kMostDoubtPrincipal : 0);
}

int Searcher::reduction(const Node& node, const OrderedMove& move, int number) {
  const int most = node.depth - kPly - tuning::kLeastLeft;
  if (most <= 0) return 0;
  int less = (node.expects_cut ? tuning::kReduceCut : 0) - (node.principal ? tuning::kReducePrincipal : 0);
  if (node.evaluator == nullptr) {
    less += usual_reduction(node.depth, number, tuning::kDoubtOfUnrated + move.doubt);
  } else if (node.quiet) {
    less += usual_reduction(node.depth, number, doubt_of(node, move)) - (move.offer ? tuning::kReduceOffer : 0);
  } else {
    less += usual_reduction(node.depth, number, doubt_of(node, move)) + tuning::kReduceCapture;
  }
  return std::clamp(less, 0, most);
}

// An offer leaves the other side little choice, so it costs less than a whole ply.
int Searcher::rebate(const Node& node, const OrderedMove& move, int legal_moves) const {
  return setup_.pruning && node.quiet && move.offer && legal_moves > 4 ? tuning::kOfferRebate : 0;
}

// A move that comes after `number` others is first tried with a closed window, and less deep.
Score Searcher::search_child(const Node& node, const OrderedMove& move, int depth, int number) {
  const Position child = node.position.after(move.move);
  const int ply = node.ply + 1;
  plies_[ply].arrival = move.arrival;
  if (number > 0) {
    const int less = setup_.pruning ? reduction(node, move, number) : 0;
    Score score = -search(child, ply, depth - less, -node.alpha - 1, -node.alpha, true);
    if (score > node.alpha && less > 0 && !is_win(score)) {
      score = -search(child, ply, depth, -node.alpha - 1, -node.alpha, !node.expects_cut);
    }
    if (score <= node.alpha || score >= node.beta) return score;
  }
  return -search(child, ply, depth, -node.beta, -node.alpha, !node.principal && !node.expects_cut);
}

void Searcher::look_up(Node& node) const {
  HashEntry& known = node.known = setup_.hash->find(node.key);
  const int clock = node.position.halfmove_clock();
  bool holds = clock == known.halfmove_clock || std::max(clock, known.halfmove_clock) < kLateClock;
  if (is_proven(known.score)) {
    const bool in_time = clock <= known.halfmove_clock || clock + plies_to_proof(known.score) <= kFiftyMovePlies;
    holds = in_time && !repetitions_.any_repeated(node.ply);
  }
  known.score = seen_from_earlier(known.score, node.ply);
  if (!holds || !setup_.pruning) known.bound = kNoBound;
}

bool Searcher::is_settled_by_hash(const Node& node) {
  const HashEntry& known = node.known;
  // At the horizon a proof says more than any estimate, whatever the window.
  if (known.is_proof() && node.depth <= 0) return true;
  if (node.principal || (known.depth < node.depth && !known.is_proof())) return false;
  return (known.bound & (known.score >= node.beta ? kAtLeast : kAtMost)) != 0;
}

void Searcher::remember(const Node& node, Move move, Score score, Bound bound) const {
  const int depth = node.quiet ? std::max(node.depth, 0) : node.depth;
  setup_.hash->store(node.key, {move, seen_from_earlier(score, -node.ply), node.evaluation, depth, bound,
                                node.position.halfmove_clock()});
}

// Only just after a zeroing move, where neither the clock nor the history can change a table's verdict.
std::optional<Score> Searcher::probe_tables(const Node& node) {
  const Position& position = node.position;
  if (setup_.tables == nullptr || position.halfmove_clock() != 0 || position.castling_rooks() != 0) return std::nullopt;
  const int men = count(position.men());
  if (men > kMostMen) return std::nullopt;
  const auto [reach, is_new] = table_men_.try_emplace(position.board());
  if (is_new) reach->second = setup_.tables->most_men(position.rules(), position.board());
  if (men > reach->second) {
    wish_for_table(node);
    return std::nullopt;
  }

  const Expected<Wdl> answer = probe_wdl(setup_.tables->store(), position);
  if (!answer) {
    if (is_file_fault(answer.failure().fault) && !file_failure_) file_failure_ = answer.failure();
    if (answer.failure().fault == Fault::kMissingTable) wish_for_table(node);
    return std::nullopt;
  }
  const Wdl wdl = *answer;
  add_one(counters_.table_hits);
  if (wdl == Wdl::kWin || wdl == Wdl::kLoss) return static_cast<int>(result_of(wdl)) * (kTableWin - node.ply);
  // A cursed win leaves the other side room to err.
  return score_of_draw(node.ply) + (2 * static_cast<int>(wdl));
}

// The deeper a node is searched, the nearer it is to the root and to the best line.
void Searcher::wish_for_table(const Node& node) {
  const Position& position = node.position;
  if (!node.quiet || count(position.men()) > setup_.men_to_wish_for) return;
  const int plies = 1 + (std::max(node.depth, 0) / kPly);
  wishes_[{position.material(), position.board()}] += plies * plies;
}

SearchTables::Wishes Searcher::take_wishes() {
  SearchTables::Wishes wishes;
  for (const auto& [place, weight] : std::exchange(wishes_, {}))
    wishes[table_of(root().rules(), place.second, place.first)] += weight;
  return wishes;
}

void Searcher::extend_line(int ply, Move move) {
  const Ply& next = plies_[ply + 1];
  Ply& here = plies_[ply];
  here.line[0] = move;
  std::copy_n(next.line.begin(), next.line_length, here.line.begin() + 1);
  here.line_length = next.line_length + 1;
}

}  // namespace antibase
