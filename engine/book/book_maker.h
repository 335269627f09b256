// Grows an opening book from one position, for both sides, by drop-out expansion. Not thread-safe.
//
// Each position has an exit move: the best of its moves that do not yet lead into the book, scored by a search. Scores
// are backed up by minimax. The book grows by following the exit move at the end of the cheapest line. A line costs
// more the longer it is and the more score its moves give up, and a mistake by the side that uses the book costs five
// times as much as its opponent's. A line whose result is proved is not extended.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/book/book.h"

namespace antibase::engine {

class BookMaker {
 public:
  // Returns the best of the given moves, with its score. It may throw, which leaves the book as it was.
  using Search = std::function<BookMove(const Position&, const std::vector<Move>&)>;

  BookMaker(const Position& start, Search search) : start_(start), search_(std::move(search)) {}

  // Extends the book by one move. Returns false if every line is proved or has reached the end of the game.
  bool grow();

  // Counts only the positions with more than one legal move, since the book holds no others.
  std::size_t positions() const { return nodes_.size(); }

  // Each position with its best move, in the order in which they were added.
  std::vector<std::pair<Position, BookMove>> entries();

 private:
  struct Node;

  // An edge of the book: a move, and any forced moves after it.
  struct Step {
    Move move;
    Node* next = nullptr;
    Score score = 0;  // used only if the game ends, so that `next` is null
  };

  struct ExitMove : BookMove {
    std::uint64_t hash;  // of the first position with a choice after the move
  };

  struct Node {
    Position position;
    std::vector<Step> steps{};
    std::optional<ExitMove> exit_move{};

    // Set by `back_up`: the best move, the node whose exit move ends the cheapest line from here, and that line's cost.
    BookMove best{};
    Node* cheapest = nullptr;
    int cost = 0;
    int last_pass = 0;
    bool is_on_path = false;
  };

  std::optional<ExitMove> best_exit_from(const Node& node, std::optional<Move> taken) const;
  Step step_to(Position position, Move move, Color mover);
  void follow(Node& node, Move move);
  void follow_transpositions(Node& node);
  void back_up(Node& node, Color side);
  static Score score_of(const Node& node, const Step& step);

  Position start_;
  Search search_;
  std::deque<Node> nodes_;
  std::unordered_map<std::uint64_t, Node*> by_hash_;
  int passes_ = 0;
};

}  // namespace antibase::engine
