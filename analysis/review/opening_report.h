// Sums up a player's reviewed games by colour and opening. Its memory is bounded. It is not thread-safe.
#pragma once

#include "analysis/review/many_games.h"

namespace antibase::analysis {

// A game counts as lost early if the player was proved to be lost within this many moves.
inline constexpr int kEarlyMoves = 10;

// One of the player's moves, as an example of what went wrong.
struct Slip {
  enum class Kind : std::uint8_t {
    kGaveAwayWin,
    kLostEarly,  // the player is proved to be lost after it, and may have been before
  };

  Kind kind;
  std::size_t file;
  std::size_t game;
  std::size_t ply;
  Position position;  // before the move
  Move played;

  // A move that is proved to have been better.
  std::optional<Move> better;
};

// The games that start with some moves. All the counts are from the player's side.
struct Opening {
  // The last of those moves.
  Move move = Move::pass();

  std::uint64_t games = 0;
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  // The games in which the player gave away a proved win, and those that were lost early.
  std::uint64_t wins_given_away = 0;
  std::uint64_t lost_early = 0;

  // The proved result of the position after the move. If the move is the player's and is proved to be a mistake,
  // `better` keeps the result.
  std::optional<Result> result{};
  std::optional<Move> better{};

  // The earliest slips of each kind, in the games that are followed no further than this.
  std::vector<Slip> slips{};

  // The most often played comes first.
  std::vector<Opening> replies{};

  // The share of the points in the finished games. Empty if there is none.
  std::optional<double> score() const;

  // The earliest slips of that kind, in this opening and all those below it.
  std::vector<Slip> earliest_slips(Slip::Kind kind, std::size_t most) const;
};

// Games from any other position than the rules' usual start count only in the root.
struct OpeningTree {
  const Rules* rules;
  Color color;
  Opening root{};
};

class OpeningReport {
 public:
  // It adds the game once for each of the player's sides.
  void add(const GameToReview& source, const ReviewedGame::Findings& findings);

  std::uint64_t games() const { return games_; }

  // Sorted by rules, and then by colour.
  const std::vector<OpeningTree>& trees() const { return trees_; }

 private:
  OpeningTree& tree_for(const Rules& rules, Color color);
  Opening* count_reply(Opening& opening, Move move);
  void add_side(const GameToReview& source, const game::Game& game, const GameReview& review, Color color);

  std::vector<OpeningTree> trees_;
  std::uint64_t games_ = 0;
  std::size_t openings_ = 0;
};

}  // namespace antibase::analysis
