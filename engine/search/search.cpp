#include "engine/search/search.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace antibase {
namespace {

// From here on, the fifty-move rule shapes what a search finds.
constexpr int kLateClock = 70;

// Sixteen times the logarithm to base 2, straight between the powers.
constexpr int log_sixteenths(int number) {
  const auto whole = static_cast<int>(std::bit_width(static_cast<unsigned>(number) / 2));
  return (16 * whole) + ((16 * number) >> whole) - 16;
}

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
  return -search(root().after(move), 1, depth, -beta, -alpha);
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

Score Searcher::search(const Position& position, int ply, int depth, Score alpha, Score beta) {
  if (!enter(ply)) return 0;
  if (position.ended_by_material()) return score_of_end(position, ply);
  if (position.halfmove_clock() >= kFiftyMovePlies) {
    return has_legal_move(position) ? score_of_draw(ply) : score_of_end(position, ply);
  }
  // Nothing here can beat an end that is nearer the root.
  if (alpha >= kGameWon - ply) return kGameWon - ply;
  if (beta <= ply - kGameWon) return ply - kGameWon;

  Node node{position, ply, depth, alpha, beta, beta - alpha > 1};
  node.key = position.hash() ^ salt_;
  setup_.hash->prefetch(node.key);
  if (repetitions_.enter(ply, node.key ^ salt_, position.halfmove_clock())) return score_of_draw(ply);

  const bool in_check = position.in_check(position.turn());
  const bool lists_all = (depth > 0 || in_check) && ply < kMostPlies;
  const MoveList moves = lists_all ? legal_moves(position) : legal_captures(position);
  if (moves.empty() && (lists_all || !has_legal_move(position))) return score_of_end(position, ply);
  if (ply >= kMostPlies) return estimate_of(node);
  node.quiet = !in_check && (moves.empty() || !position.is_capture(moves[0]));
  if (moves.size() == 1 && position.is_capture(moves[0])) return search_only_move(node, moves[0]);
  return search_choices(node, moves);
}

Score Searcher::search_only_move(const Node& node, Move move) {
  plies_[node.ply + 1].arrival = arrival_of(node.position, move);
  const Score score = -search(node.position.after(move), node.ply + 1, node.depth, -node.beta, -node.alpha);
  if (node.principal) extend_line(node.ply, move);
  return score;
}

// With no moves listed, the position is quiet and at the horizon.
Score Searcher::search_choices(Node& node, const MoveList& moves) {
  look_up(node);
  if (is_settled_by_hash(node)) return node.known.score;
  if (const std::optional<Score> verdict = probe_tables(node)) return *verdict;
  if (moves.empty()) {
    const Score estimate = estimate_of(node);
    if (node.known.bound == kNoBound) remember(node, kNoMove, estimate, kExact);
    return estimate;
  }
  if (node.quiet && setup_.pruning) {
    const Score estimate = estimate_of(node);
    const bool far_ahead = node.depth <= 6 * kPly && estimate - 60 - (70 * node.depth / kPly) >= node.beta;
    if (far_ahead && !node.principal && !is_proven(node.beta) && moves.size() > 2) return (estimate + node.beta) / 2;
    // With no move to try first, a shallower search finds one cheaply for the next visit.
    if (node.known.move == kNoMove && node.depth >= 4 * kPly) node.depth -= kPly;
  }
  return search_moves(node, moves);
}

Score Searcher::estimate_of(Node& node) const {
  node.estimate = node.known.estimate != kNoEstimate
                      ? node.known.estimate
                      : evaluate(node.position, *setup_.weights, setup_.power_up_evaluation);
  // A lead is worth less as the fifty-move rule nears.
  return node.estimate * ((2 * kFiftyMovePlies) - node.position.halfmove_clock()) / (2 * kFiftyMovePlies);
}

Score Searcher::search_moves(Node& node, const MoveList& moves) {
  Ply& here = plies_[node.ply];
  MoveOrder order(node.position, moves, history_, {here.arrival, plies_[node.ply - 1].arrival}, node.known.move,
                  here.killer);
  plies_[node.ply + 1].killer = kNoMove;
  const int depth = node.depth - depth_cost(moves.size());
  Score best = -kInfinite;
  Move best_move = kNoMove;
  for (int number = 0; number < moves.size() && best < node.beta; ++number) {
    const OrderedMove& move = order.pick(number);
    if (setup_.pruning && !is_loss(best) && is_hopeless(node, move, number)) continue;
    const Score score =
        search_child(node, move, depth, reduction(node, move, number, order.standing(move)), number == 0);
    if (stopped_) return 0;
    best = std::max(best, score);
    if (score <= node.alpha) continue;
    node.alpha = score;
    best_move = move.move;
    if (node.principal) extend_line(node.ply, best_move);
    if (score >= node.beta) order.reward(number, node.depth);
  }
  if (best >= node.beta && node.quiet) here.killer = best_move;
  const Bound bound_unless_cut = best_move == kNoMove ? kAtMost : kExact;
  remember(node, best_move, best, best >= node.beta ? kAtLeast : bound_unless_cut);
  return best;
}

bool Searcher::is_hopeless(const Node& node, const OrderedMove& move, int number) {
  // Far past the horizon, one capture that does not lose stands for them all.
  if (!node.quiet) return node.depth <= -3 * kPly;
  if (node.principal || node.position.board().power_up_at(move.move.to())) return false;
  const int late = 3 + (node.depth * node.depth / (kPly * kPly));
  if (move.offer) return number >= 3 * late;
  return number >= late || (node.depth <= 5 * kPly && node.estimate + 100 + (80 * node.depth / kPly) <= node.alpha);
}

int Searcher::reduction(const Node& node, const OrderedMove& move, int number, int standing) const {
  if (!setup_.pruning || number == 0 || node.depth < 2 * kPly) return 0;
  const int usual = log_sixteenths(node.depth / kPly) * log_sixteenths(number + 1) / 100;
  // Offers and captures are how games are won.
  const int percent = !node.quiet || move.offer ? 70 : 100;
  const int less = (usual * percent / 100) - (standing / 1200) - (node.principal ? kPly : 0);
  return std::clamp(less, 0, node.depth - kPly - 1);
}

// Later moves are first tried with a closed window, and less deep.
Score Searcher::search_child(const Node& node, const OrderedMove& move, int depth, int reduction, bool first) {
  const Position child = node.position.after(move.move);
  const int ply = node.ply + 1;
  plies_[ply].arrival = move.arrival;
  if (!first) {
    Score score = -search(child, ply, depth - reduction, -node.alpha - 1, -node.alpha);
    if (score > node.alpha && reduction > 0 && !is_win(score)) {
      score = -search(child, ply, depth, -node.alpha - 1, -node.alpha);
    }
    if (score <= node.alpha || score >= node.beta) return score;
  }
  return -search(child, ply, depth, -node.beta, -node.alpha);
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
  setup_.hash->store(node.key, {move, seen_from_earlier(score, -node.ply), node.estimate, depth, bound,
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

Tables::Wishes Searcher::take_wishes() {
  Tables::Wishes wishes;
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
