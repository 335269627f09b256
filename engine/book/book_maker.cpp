#include "engine/book/book_maker.h"

#include <utility>

#include "core/legal_moves.h"

namespace antibase::engine {
namespace {

// The cost of a line, in the units of a score, is the score that its moves give up, plus a fixed cost for each choice.
constexpr int kCostOfAChoice = 60;
constexpr int kWeightOfOwnLoss = 5;

Position past_forced_moves(Position position) {
  while (position.halfmove_clock() < kFiftyMovePlies && !game_end(position) && legal_moves(position).size() == 1)
    position = position.after(legal_moves(position)[0]);
  return position;
}

}  // namespace

std::optional<BookMaker::ExitMove> BookMaker::best_exit_from(const Node& node, std::optional<Move> taken) const {
  std::vector<Move> moves;
  for (const Move move : legal_moves(node.position)) {
    if (move != taken && std::ranges::find(node.steps, move, &Step::move) == node.steps.end()) moves.push_back(move);
  }
  if (moves.empty()) return std::nullopt;
  const BookMove best = search_(node.position, moves);
  return ExitMove{best, past_forced_moves(node.position.after(best.move)).hash()};
}

// `position` is the one after `move`. Adds a node for the next position with a choice, unless the book has one.
BookMaker::Step BookMaker::step_to(Position position, Move move, Color mover) {
  position = past_forced_moves(position);
  if (const std::optional<GameEnd> end = game_end(position))
    return {move, nullptr, static_cast<int>(end->result) * (position.turn() == mover ? kTableWin : -kTableWin)};
  if (position.halfmove_clock() >= kFiftyMovePlies) return {move};
  if (const auto known = by_hash_.find(position.hash()); known != by_hash_.end()) return {move, known->second};
  Node node{position};
  node.exit_move = best_exit_from(node, std::nullopt);
  return {move, by_hash_[position.hash()] = &nodes_.emplace_back(node)};
}

void BookMaker::follow(Node& node, Move move) {
  const std::optional<ExitMove> next = best_exit_from(node, move);
  node.steps.push_back(step_to(node.position.after(move), move, node.position.turn()));
  node.exit_move = next;
}

// An exit move may transpose into the book. It is then made a step, so that it gets the book's score.
void BookMaker::follow_transpositions(Node& node) {
  const std::optional<ExitMove> exit_move = node.exit_move;
  if (!exit_move || !by_hash_.contains(exit_move->hash)) return;
  follow(node, exit_move->move);
  follow_transpositions(node);
}

bool BookMaker::grow() {
  if (nodes_.empty()) return step_to(start_, Move::pass(), start_.turn()).next != nullptr;
  for (const int turns : {0, 1}) {
    const Color side = kColors[(nodes_.size() + turns) % 2];
    ++passes_;
    back_up(nodes_.front(), side);
    Node* const end = nodes_.front().cheapest;
    if (end == nullptr || !end->exit_move) continue;
    follow(*end, end->exit_move->move);
    for (Node& node : nodes_) follow_transpositions(node);
    return true;
  }
  return false;
}

// A step back to a position on the current path is a repetition, and scores as a draw.
Score BookMaker::score_of(const Node& node, const Step& step) {
  if (step.next == nullptr) return step.score;
  if (step.next->is_on_path) return 0;
  const Score score = seen_from_earlier(step.next->best.score, 1);
  return step.next->position.turn() == node.position.turn() ? score : -score;
}

// Updates `best`, `cheapest` and `cost` for this node and all below it, once in each pass. `side` is the one that plays
// from the book.
void BookMaker::back_up(Node& node, Color side) {
  if (std::exchange(node.last_pass, passes_) == passes_) return;
  node.is_on_path = true;
  node.best = node.exit_move ? BookMove(*node.exit_move) : BookMove{Move::pass(), -kInfinite};
  for (const Step& step : node.steps) {
    if (step.next != nullptr) back_up(*step.next, side);
    if (score_of(node, step) >= node.best.score) node.best = {step.move, score_of(node, step)};
  }
  node.cheapest = nullptr;
  const auto consider = [&](Node* end, Score score, int later_cost) {
    const int loss = (node.best.score - score) * (node.position.turn() == side ? kWeightOfOwnLoss : 1);
    if (end == nullptr || is_proven(score) || is_proven(node.best.score)) return;
    if (node.cheapest != nullptr && node.cost <= loss + later_cost) return;
    node.cheapest = end;
    node.cost = loss + later_cost;
  };
  if (node.exit_move) consider(&node, node.exit_move->score, 0);
  for (const Step& step : node.steps) {
    if (step.next != nullptr && !step.next->is_on_path)
      consider(step.next->cheapest, score_of(node, step), kCostOfAChoice + step.next->cost);
  }
  node.is_on_path = false;
}

std::vector<std::pair<Position, BookMove>> BookMaker::entries() {
  ++passes_;
  std::vector<std::pair<Position, BookMove>> entries;
  for (Node& node : nodes_) {
    back_up(node, kWhite);
    entries.emplace_back(node.position, node.best);
  }
  return entries;
}

}  // namespace antibase::engine
