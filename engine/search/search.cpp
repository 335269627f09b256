#include "engine/search/search.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace antibase::engine {
namespace {

// From this halfmove clock on, the fifty-move rule affects scores, so a hash entry is used only at its own clock.
constexpr int kLateClock = 70;

// Only one thread writes a counter, so this needs no locked instruction.
template <class Number>
void add_one(std::atomic<Number>& counter) {
  counter.store(counter.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

// Mixed into the hash keys, to keep apart the entries of searches that would score the same position differently.
std::uint64_t key_salt_of(const SearchSetup& setup) {
  const Position& root = setup.game.back();
  const std::int64_t contempt_of_white = root.turn() == kWhite ? setup.contempt : -setup.contempt;
  static_assert(kRuleSets.size() <= 8);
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
      salt_(key_salt_of(setup)),
      plies_(kMaxPly + 2) {}

Score Searcher::search_move(Move move, int depth, Score alpha, Score beta) {
  plies_[1].piece_to = piece_to_of(root(), move);
  return -search(root().after(move), 1, depth, -beta, -alpha, /*is_cut_node=*/beta - alpha == 1);
}

std::vector<int> Searcher::root_policy_costs(const MoveList& moves) const {
  std::vector<int> policy_costs(moves.size());
  if (moves.size() < 2 || root().in_check(root().turn())) return policy_costs;
  Evaluator evaluator(*setup_.weights, setup_.power_up_evaluation);
  evaluator.evaluate(root());
  evaluator.compute_policy(root(), {moves.begin(), moves.end()}, policy_costs);
  return policy_costs;
}

// Counts a node, and returns false if the search must stop.
bool Searcher::enter(int ply) {
  plies_[ply].pv_length = 0;
  add_one(counters_.nodes);
  if (ply > counters_.selective_depth.load(std::memory_order_relaxed)) counters_.selective_depth = ply;
  stopped_ = counters_.nodes.load(std::memory_order_relaxed) >= setup_.most_nodes ||
             (setup_.stop != nullptr && setup_.stop->load(std::memory_order_relaxed));
  return !stopped_;
}

Score Searcher::score_of_end(const Position& position, int ply) const {
  const Result result = game_end(position).value_or(GameEnd{}).result;
  return result == Result::kDraw ? score_of_draw(ply) : static_cast<int>(result) * (kGameWon - ply);
}

Score Searcher::search(const Position& position, int ply, int depth, Score alpha, Score beta, bool is_cut_node) {
  if (!enter(ply)) return 0;
  if (position.ended_by_material()) return score_of_end(position, ply);
  if (position.halfmove_clock() >= kFiftyMovePlies) {
    return has_legal_move(position) ? score_of_draw(ply) : score_of_end(position, ply);
  }
  // Mate distance pruning: no line from here can beat an end of the game that is nearer the root.
  if (alpha >= kGameWon - ply) return kGameWon - ply;
  if (beta <= ply - kGameWon) return ply - kGameWon;

  Node node{.position = position,
            .ply = ply,
            .depth = depth,
            .alpha = alpha,
            .beta = beta,
            .is_pv = beta - alpha > 1,
            .is_cut_node = is_cut_node};
  node.key = position.hash() ^ salt_;
  setup_.hash->prefetch(node.key);
  if (repetitions_.enter(ply, node.key ^ salt_, position.halfmove_clock())) return score_of_draw(ply);

  if (ply >= kMaxPly)
    return has_legal_move(position) ? evaluate(position, *setup_.weights, setup_.power_up_evaluation)
                                    : score_of_end(position, ply);
  const MoveList captures = legal_captures(position);
  if (captures.size() == 1) return search_only_move(node, captures[0]);
  return search_choices(node, captures);
}

Score Searcher::search_only_move(const Node& node, Move move) {
  plies_[node.ply + 1].piece_to = piece_to_of(node.position, move);
  const Score score = -search(node.position.after(move), node.ply + 1, node.depth, -node.beta, -node.alpha,
                              !node.is_pv && !node.is_cut_node);
  if (node.is_pv) update_pv(node.ply, move);
  return score;
}

Score Searcher::search_choices(Node& node, const MoveList& captures) {
  const Position& position = node.position;
  if (captures.empty() && !has_legal_move(position)) return score_of_end(position, node.ply);
  const bool in_check = position.in_check(position.turn());
  node.quiet = captures.empty() && !in_check;
  probe_hash(node);
  if (is_hash_cutoff(node)) return node.hash_entry.score;
  if (const std::optional<Score> verdict = probe_tables(node)) return *verdict;
  const bool is_worth_evaluating =
      captures.size() >= (node.depth > 0 ? tuning::kCapturesToEvaluate : tuning::kCapturesToEvaluateInQuiescence) ||
      node.depth <= -tuning::kQuiescenceDepth;
  if (node.quiet || (!in_check && setup_.pruning && is_worth_evaluating)) return search_with_network(node, captures);
  return captures.empty() ? search_moves(node, legal_moves(position)) : search_moves(node, captures);
}

Score Searcher::search_with_network(Node& node, const MoveList& captures) {
  Evaluator evaluator(*setup_.weights, setup_.power_up_evaluation);
  node.evaluator = &evaluator;
  set_static_eval(node);
  if (node.depth <= (node.quiet ? 0 : -tuning::kQuiescenceDepth)) {
    if (node.hash_entry.bound == kNoBound) store_hash(node, kNoMove, node.static_eval, kExact);
    return node.static_eval;
  }
  if (setup_.pruning) {
    if (const std::optional<Score> score = futility_score(node)) return *score;
    // Internal iterative reduction: with no hash move, a shallower search finds one cheaply for the next visit.
    if (node.hash_entry.move == kNoMove && node.depth >= tuning::kIirMinDepth) node.depth -= tuning::kIirReduction;
  }
  return node.quiet ? search_moves(node, legal_moves(node.position)) : search_moves(node, captures);
}

void Searcher::evaluate_once(Node& node) {
  if (!std::exchange(node.is_evaluated, true)) node.raw_eval = node.evaluator->evaluate(node.position);
}

void Searcher::set_static_eval(Node& node) const {
  node.raw_eval = node.hash_entry.raw_eval;
  if (node.raw_eval == kNoEval) evaluate_once(node);
  const Score corrected = node.raw_eval + (setup_.pruning && node.quiet ? history_.corrections.of(node.position) : 0);
  // Scale the score down as the fifty-move rule nears.
  node.static_eval = corrected * ((2 * kFiftyMovePlies) - node.position.halfmove_clock()) / (2 * kFiftyMovePlies);
}

// Reverse futility pruning and razoring. Returns a score if the static evaluation is so far outside the window that the
// node need not be searched.
std::optional<Score> Searcher::futility_score(const Node& node) {
  if (node.is_pv || is_proven(node.beta) || node.depth > tuning::kFutilityPlies * kPly) return std::nullopt;
  const HashEntry& hash_entry = node.hash_entry;
  const bool hash_score_is_better =
      !is_proven(hash_entry.score) &&
      (hash_entry.bound & (hash_entry.score > node.static_eval ? kLowerBound : kUpperBound)) != 0;
  const Score static_eval = hash_score_is_better ? hash_entry.score : node.static_eval;
  const Score margin = (node.quiet ? tuning::kFutilityMargin : tuning::kFutilityMarginWithCaptures) +
                       (tuning::kFutilityMarginPerPly * node.depth / kPly);
  if (static_eval - margin >= node.beta) return (static_eval + node.beta) / 2;
  if (!node.quiet && static_eval + margin + tuning::kRazoringMargin <= node.alpha)
    return (static_eval + node.alpha) / 2;
  return std::nullopt;
}

Score Searcher::search_moves(Node& node, const MoveList& moves) {
  const Ply& here = plies_[node.ply];
  MoveOrder order(node.position, moves, history_, {here.piece_to, plies_[node.ply - 1].piece_to}, node.hash_entry.move);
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
    if (setup_.pruning && !is_loss(best) && should_prune(node, move)) {
      // Later moves have higher penalties still. But an offer is allowed a higher one, so a later offer may pass.
      if (move.offer || !node.quiet) break;
      continue;
    }
    const Score score = search_child(node, move, depth + extension(node, move, moves.size()), number);
    if (stopped_) return 0;
    best = std::max(best, score);
    if (score <= node.alpha) continue;
    node.alpha = score;
    best_move = move.move;
    if (node.is_pv) update_pv(node.ply, best_move);
    if (score >= node.beta) order.update_history(number, node.depth);
  }
  record_result(node, best_move, best);
  return best;
}

// Stores a finished node in the hash table, and updates the killer move and the correction history.
void Searcher::record_result(const Node& node, Move best_move, Score best) {
  const Bound bound_unless_cut = best_move == kNoMove ? kUpperBound : kExact;
  const Bound bound = best >= node.beta ? kLowerBound : bound_unless_cut;
  store_hash(node, best_move, best, bound);
  if (!node.quiet) return;
  if (bound == kLowerBound) plies_[node.ply].killer = best_move;
  if ((bound & (best > node.static_eval ? kLowerBound : kUpperBound)) != 0)
    history_.corrections.learn(node.position, best - node.static_eval, node.depth);
}

// The move's penalty, raised by how far the static evaluation is below alpha. The greater that deficit, the less likely
// any move is to make it up.
int Searcher::penalty_of(const Node& node, const OrderedMove& move) {
  const int deficit = std::clamp(node.alpha - node.static_eval, -tuning::kMaxSurplus, tuning::kMaxDeficit);
  const int weight = move.offer ? tuning::kDeficitWeightOfOffer : tuning::kDeficitWeight;
  return move.penalty + (deficit * (node.quiet ? weight : tuning::kDeficitWeightOfCapture) / 64);
}

bool Searcher::should_prune(const Node& node, const OrderedMove& move) {
  // Deep in the quiescence search, the first move that does not lose is taken to stand for all the moves.
  if (node.evaluator == nullptr) return node.depth <= -tuning::kQuiescenceDepth;
  const int of_quiet_move = tuning::kPruningThreshold + (move.offer ? tuning::kPruningMarginOfOffer : 0);
  return penalty_of(node, move) > (node.quiet ? of_quiet_move : tuning::kPruningThresholdOfCapture) +
                                      (tuning::kPruningMarginPerPly * node.depth / kPly) +
                                      (node.is_pv ? tuning::kPruningMarginInPv : 0);
}

int Searcher::reduction(const Node& node, const OrderedMove& move, int number) {
  const int most = node.depth - kPly - tuning::kLmrMinDepthLeft;
  if (most <= 0) return 0;
  int reduced_by = (node.is_cut_node ? tuning::kLmrCutNodeTerm : 0) - (node.is_pv ? tuning::kLmrPvDiscount : 0);
  if (node.evaluator == nullptr) {
    reduced_by += base_reduction(node.depth, number, tuning::kPenaltyWithoutPolicy + move.penalty);
  } else if (node.quiet) {
    reduced_by +=
        base_reduction(node.depth, number, penalty_of(node, move)) - (move.offer ? tuning::kLmrOfferDiscount : 0);
  } else {
    reduced_by += base_reduction(node.depth, number, penalty_of(node, move)) + tuning::kLmrCaptureTerm;
  }
  return std::clamp(reduced_by, 0, most);
}

// An offer leaves the other side little choice, so it is extended by a fraction of a ply. With four legal moves or
// fewer, `depth_cost` already gives a discount.
int Searcher::extension(const Node& node, const OrderedMove& move, int legal_moves) const {
  return setup_.pruning && node.quiet && move.offer && legal_moves > 4 ? tuning::kOfferExtension : 0;
}

// `number` counts the moves searched before this one. All but the first are tried with a null window, and perhaps a
// reduced depth, before they get a full search.
Score Searcher::search_child(const Node& node, const OrderedMove& move, int depth, int number) {
  const Position child = node.position.after(move.move);
  const int ply = node.ply + 1;
  plies_[ply].piece_to = move.piece_to;
  if (number > 0) {
    const int reduced_by = setup_.pruning ? reduction(node, move, number) : 0;
    Score score = -search(child, ply, depth - reduced_by, -node.alpha - 1, -node.alpha, /*is_cut_node=*/true);
    if (score > node.alpha && reduced_by > 0 && !is_win(score)) {
      score = -search(child, ply, depth, -node.alpha - 1, -node.alpha, !node.is_cut_node);
    }
    if (score <= node.alpha || score >= node.beta) return score;
  }
  return -search(child, ply, depth, -node.beta, -node.alpha, !node.is_pv && !node.is_cut_node);
}

// Fetches the node's hash entry, and drops its bound if the score may not hold at this clock or on this path.
void Searcher::probe_hash(Node& node) const {
  HashEntry& hash_entry = node.hash_entry = setup_.hash->find(node.key);
  const int clock = node.position.halfmove_clock();
  bool holds = clock == hash_entry.halfmove_clock || std::max(clock, hash_entry.halfmove_clock) < kLateClock;
  if (is_proven(hash_entry.score)) {
    const bool in_time =
        clock <= hash_entry.halfmove_clock || clock + plies_to_proof(hash_entry.score) <= kFiftyMovePlies;
    holds = in_time && !repetitions_.any_repeated(node.ply);
  }
  hash_entry.score = seen_from_earlier(hash_entry.score, node.ply);
  if (!holds || !setup_.pruning) hash_entry.bound = kNoBound;
}

bool Searcher::is_hash_cutoff(const Node& node) {
  const HashEntry& hash_entry = node.hash_entry;
  // At the horizon a proof is better than any static evaluation, whatever the window.
  if (hash_entry.is_proof() && node.depth <= 0) return true;
  if (node.is_pv || (hash_entry.depth < node.depth && !hash_entry.is_proof())) return false;
  return (hash_entry.bound & (hash_entry.score >= node.beta ? kLowerBound : kUpperBound)) != 0;
}

void Searcher::store_hash(const Node& node, Move move, Score score, Bound bound) const {
  const int depth = node.quiet ? std::max(node.depth, 0) : node.depth;
  setup_.hash->store(node.key, {move, seen_from_earlier(score, -node.ply), node.raw_eval, depth, bound,
                                node.position.halfmove_clock()});
}

// Probes only just after a zeroing move, where neither the clock nor earlier positions can change a table's result.
std::optional<Score> Searcher::probe_tables(const Node& node) {
  const Position& position = node.position;
  if (setup_.tables == nullptr || position.halfmove_clock() != 0 || position.castling_rooks() != 0) return std::nullopt;
  const int men = count(position.men());
  if (men > probe::kMostMen) return std::nullopt;
  const auto [most_men, is_new] = table_men_.try_emplace(position.board());
  if (is_new) most_men->second = setup_.tables->most_men(position.rules(), position.board());
  if (men > most_men->second) {
    request_table(node);
    return std::nullopt;
  }

  const probe::Expected<probe::Wdl> answer = probe::probe_wdl(setup_.tables->store(), position);
  if (!answer) {
    if (probe::is_file_fault(answer.failure().fault) && !file_failure_) file_failure_ = answer.failure();
    if (answer.failure().fault == probe::Fault::kMissingTable) request_table(node);
    return std::nullopt;
  }
  const probe::Wdl wdl = *answer;
  add_one(counters_.table_hits);
  if (wdl == probe::Wdl::kWin || wdl == probe::Wdl::kLoss)
    return static_cast<int>(probe::result_of(wdl)) * (kTableWin - node.ply);
  // A cursed win scores just above a draw, since the other side may still go wrong.
  return score_of_draw(node.ply) + (2 * static_cast<int>(wdl));
}

// Records that a table was missing. A node with more depth left is nearer to the root and to the best line, so it
// counts for more.
void Searcher::request_table(const Node& node) {
  const Position& position = node.position;
  if (!node.quiet || count(position.men()) > setup_.most_men_to_request) return;
  const int plies = 1 + (std::max(node.depth, 0) / kPly);
  demand_[{position.material(), position.board()}] += plies * plies;
}

SearchTables::TableDemand Searcher::take_demand() {
  SearchTables::TableDemand demand;
  for (const auto& [key, weight] : std::exchange(demand_, {})) {
    const auto& [material, board] = key;
    demand[probe::table_of(root().rules(), board, material)] += weight;
  }
  return demand;
}

void Searcher::update_pv(int ply, Move move) {
  const Ply& next = plies_[ply + 1];
  Ply& here = plies_[ply];
  here.pv[0] = move;
  std::copy_n(next.pv.begin(), next.pv_length, here.pv.begin() + 1);
  here.pv_length = next.pv_length + 1;
}

}  // namespace antibase::engine
