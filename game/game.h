// A game: its moves, its clocks and its outcome. It never reads the time, but is told how long each move took. It is a
// plain value, and is not thread-safe.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/outcome.h"
#include "game/time_control.h"

namespace antibase::game {

// The time that each side has left, indexed by Color. An untimed side has 0.
using Clocks = std::array<system::Milliseconds, 2>;
using TimeControls = std::array<TimeControl, 2>;

// A file with a longer game is refused.
inline constexpr std::size_t kMostGamePlies = 20'000;

struct PlayedMove;

// Moves that could have been played in place of one that was.
struct Variation {
  std::vector<std::string> comments;  // before the first
  std::vector<PlayedMove> moves;
  std::string unread;  // what follows them in the file, and cannot be replayed
};

struct Annotation {
  std::vector<std::string> glyphs;  // as in "!?" and "$18"
  std::vector<std::string> comments;
  std::vector<Variation> variations;

  bool empty() const { return glyphs.empty() && comments.empty() && variations.empty(); }
};

struct PlayedMove {
  Move move;
  Clocks clocks{};  // once it was made
  Annotation annotation{};

  // False if the mover's clock is not known, or a comment has it already.
  bool shows_clock = true;
};

// The mover's clock, if one of the move's comments has a [%clk] command.
std::optional<system::Milliseconds> commented_clock(const PlayedMove& played);

// A move of a saved game that could not be replayed, kept so that it can be saved again.
struct ListedMove {
  Color side = kWhite;
  Square from{};
  Square to{};
  system::Milliseconds clock{0};
  bool has_clock = true;
};

// Whether the engine plays each side, indexed by Color.
using Machines = std::array<bool, 2>;

constexpr Machines machine_as(Color color) { return {color == kWhite, color == kBlack}; }

// PGN's tag pairs, each a name and a value.
using Tags = std::vector<std::pair<std::string, std::string>>;

// What a saved game holds besides its moves and clocks.
struct GameNotes {
  // The tags and the last position that followed from the moves when the game was loaded. While those stay the same, a
  // save keeps the file's own wording.
  struct AsLoaded {
    Tags tags_of_play;
    std::string last_fen;
  };

  Tags tags{};
  std::vector<std::string> comments{};  // before the first move
  std::optional<Machines> machines{};
  std::vector<ListedMove> earlier_moves{};  // those that led to the start
  std::optional<AsLoaded> as_loaded{};

  // The tag's value, or an empty string if there is no such tag.
  std::string tag(std::string_view name) const;
  void set_tag(const std::string& name, const std::string& value);
};

class Game {
 public:
  // If `clocks` is not given, each side starts with the time of its first period.
  explicit Game(const Position& start, TimeControls controls = {}, const std::optional<Clocks>& clocks = {});

  const Rules& rules() const { return start().rules(); }
  const Position& start() const { return positions_.front(); }
  const Position& position() const { return positions_.back(); }
  Color turn() const { return position().turn(); }
  const std::vector<Position>& positions() const { return positions_; }
  const std::vector<PlayedMove>& moves() const { return moves_; }
  const std::optional<Outcome>& outcome() const { return outcome_; }

  bool is_annotated() const;
  Annotation& annotation_of(std::size_t ply) { return moves_[ply].annotation; }

  const TimeControls& controls() const { return controls_; }
  const Clocks& start_clocks() const { return start_clocks_; }
  bool is_timed(Color color) const { return controls_[color].is_timed(); }

  // The clocks now. They do not include the increment for the move that is being thought about.
  const Clocks& clocks() const { return clocks_; }
  Clocks clocks_at_last_move() const { return moves_.empty() ? start_clocks_ : moves_.back().clocks; }
  void set_clocks(const Clocks& clocks);

  // Gives an untimed side a clock, as if it had had this time from the start and used none of it.
  void give_clock(Color color, system::Milliseconds time);

  // That side's current period, with the moves that are left of it.
  Period period(Color color) const;

  // The time that the side to move may spend, with its increment, or nothing if it is untimed.
  std::optional<system::Milliseconds> time_for_move() const;

  // Charges the time and plays the move, which must be legal. If the mover has run out of time, the game ends without
  // the move, and it returns false. The caller decides whether a game goes on past a draw by repetition or the
  // fifty-move rule.
  bool play(Move move, system::Milliseconds spent, Annotation annotation = {});

  // Charges the side to move for time in which it has not moved. If it runs out, the game ends and it returns false.
  bool spend(system::Milliseconds spent);

  // Adds a legal move with the clocks that it carries, and charges no time.
  void record(PlayedMove move);

  // These end the game for a cause that does not follow from the moves, such as a resignation.
  void end(const Outcome& outcome) { outcome_ = outcome; }
  void forfeit(Color loser, Cause cause) { end({opponent(loser), cause}); }

  // Takes back all but the first `plies` moves, and restores the clocks to what they were then.
  void go_back_to(std::size_t plies);

  GameNotes notes;

 private:
  void judge_position();

  std::vector<Position> positions_;
  std::vector<PlayedMove> moves_;
  TimeControls controls_;
  Clocks start_clocks_{};
  Clocks clocks_{};
  std::optional<Outcome> outcome_;
};

// The game that passes through these positions, each of which must follow from the one before by a move. The moves take
// no time, and show no clock.
Game game_through(std::span<const Position> positions, const TimeControls& controls);

}  // namespace antibase::game
