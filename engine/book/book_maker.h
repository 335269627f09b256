// Grows a book from one position, for both sides.
//
// Each position keeps the best of its moves that do not yet lead into the book, with its score from a search. Scores
// are backed up by minimax. The next position to be added lies at the end of the line that is shortest and gives up
// least, where what the book's own side gives up counts for much more than what its opponent does.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/book/book.h"

namespace antibase {

class BookMaker {
 public:
  // Gives the best of these moves. It may throw, which leaves the book as it was.
  using Search = std::function<BookMove(const Position&, const std::vector<Move>&)>;

  BookMaker(const Position& start, Search search) : start_(start), search_(std::move(search)) {}

  // Follows one more move. Returns false if every line is proved or over.
  bool grow();

  // Only those in which there is a choice.
  std::size_t positions() const { return nodes_.size(); }

  // In the order in which they were added.
  std::vector<std::pair<Position, BookMove>> entries();

 private:
  struct Node;

  // A move, and any forced ones after it.
  struct Step {
    Move move;
    Node* next = nullptr;
    Score score = 0;  // if the game ends, so that there is no next position
  };

  struct ExitMove : BookMove {
    std::uint64_t hash;  // of the position with a choice that it leads to
  };

  struct Node {
    Position position;
    std::vector<Step> steps{};
    std::optional<ExitMove> exit_move{};

    // Of the latest survey: the best move, and the node where the cheapest line departs, with its cost.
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

}  // namespace antibase
