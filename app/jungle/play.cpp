// antibase jungle play
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/jungle/commands.h"
#include "app/jungle/wording.h"
#include "app/play/keyboard.h"
#include "core/input_error.h"
#include "core/words.h"
#include "jungle/notation.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

constexpr std::string_view kJungleHelp = R"(Type a move as the piece's letter and its new square, as in Rg4.
From the weakest: Rat, Cat, Wolf, Dog, Panther, Tiger, Lion, Elephant. White's are capitals.
@ is a den, # a trap and ~ water.

  moves     list the legal moves
  hint      ask the engine for a move
  verdict   ask the tables about the position and its moves
  undo      take back your last move
  game      print the game, as play and probe take it
  board     draw the board again
  new       start again
  quit      end
)";

bool names_engine(const std::optional<std::string>& player, std::string_view option, bool usual) {
  if (!player) return usual;
  if (!is_among(lower_cased(*player), "human engine"))
    throw InputError(fmt::format("{} must be human or engine, and {} is neither", option, quote(*player)));
  return equals_ignoring_case(*player, "engine");
}

// A side that is not named is the opposite of the other. If neither is named, the person has the side to move.
std::array<bool, 2> engine_sides(const JungleOptions& options, jungle::Side turn) {
  const bool white =
      names_engine(options.white, "--white", !names_engine(options.black, "--black", turn == jungle::kWhite));
  return {white, names_engine(options.black, "--black", !white)};
}

class JungleTerminal {
 public:
  JungleTerminal(const Settings& settings, const JungleOptions& options, jungle::Game game)
      : settings_(settings),
        seconds_(options.seconds),
        game_(std::move(game)),
        is_engine_(engine_sides(options, game_.position().turn())),
        tables_(settings.folders(), cache_bytes(),
                [&settings](const jungle::FileError& error) { warn_once(advised_text(settings, error)); }),
        engine_(tables_) {}

  void run() {
    const bool has_person = !is_engine_[jungle::kWhite] || !is_engine_[jungle::kBlack];
    if (has_person) print("Type a move, or help.\n");
    show_board();
    for (bool goes_on = true; goes_on;) {
      flush_output();
      if (!game_.ending() && is_engine_[game_.position().turn()]) {
        const jungle::Choice choice = ask_engine();
        print(fmt::format("{} plays {} ({}).\n", side_name(game_.position().turn()), jungle::to_text(choice.move),
                          choice_text(choice)));
        play(choice.move);
      } else {
        goes_on = has_person && take_command();
      }
    }
    if (game_.moves().empty()) return;
    print((game_.ending() ? "The game was: " + jungle::to_text(game_) : "To go on: " + command_to_go_on()) + "\n");
  }

 private:
  std::string command_to_go_on() const {
    return fmt::format("antibase jungle play {} --white {} --black {} --time {}{}", jungle::to_text(game_),
                       player_of(jungle::kWhite), player_of(jungle::kBlack), seconds_, settings_.folder_argument());
  }

  std::string_view player_of(jungle::Side side) const { return is_engine_[side] ? "engine" : "human"; }

  std::vector<std::string> legal_moves() const {
    std::vector<std::string> moves;
    for (const jungle::Move move : game_.position().moves()) moves.push_back(jungle::to_text(move));
    return moves;
  }

  // Returns false once the person has had enough.
  bool take_command() {
    std::vector<std::string> words = legal_moves();
    words.insert(words.end(), {"board", "game", "help", "hint", "moves", "new", "quit", "undo", "verdict"});
    const std::string prompt = fmt::format("{}> ", game_.ending() ? "Game over" : side_name(game_.position().turn()));
    const std::string line = keyboard_.read(prompt, std::move(words)).value_or("quit");
    const std::string command = lower_cased(trimmed(line));
    if (is_among(command, "quit exit")) return false;
    try {
      if (!command.empty() && !show(command)) act(command, trimmed(line));
    } catch (const InputError& error) {
      print(std::string(error.what()) + "\n");
    }
    return true;
  }

  // Returns false if the command is not one that only shows something.
  bool show(std::string_view command) {
    if (is_among(command, "help ?")) {
      print(kJungleHelp);
    } else if (command == "board") {
      show_board();
    } else if (command == "game") {
      print(jungle::to_text(game_) + "\n");
    } else if (command == "verdict") {
      tables_.forget_missing();
      const jungle::Verdict verdict = tables_.verdict(game_.position());
      print(verdict_text(settings_, game_.position(), verdict) + "\n" + moves_text(verdict));
    } else {
      return false;
    }
    return true;
  }

  void act(std::string_view command, std::string_view typed) {
    if (command == "undo") {
      undo();
    } else if (command == "new") {
      game_ = jungle::Game(game_.positions().front());
      show_board();
    } else if (game_.ending()) {
      throw InputError("The game is over; type undo, new or quit.");
    } else if (command == "moves") {
      print(fmt::format("{}\n", fmt::join(legal_moves(), " ")));
    } else if (command == "hint") {
      const jungle::Choice choice = ask_engine();
      print(fmt::format("Try {} ({}).\n", jungle::to_text(choice.move), choice_text(choice)));
    } else {
      play(jungle::read_move(game_.position(), typed));
    }
  }

  // Goes back to the last position in which a person was to move.
  void undo() {
    jungle::Game earlier = game_;
    do {
      if (earlier.moves().empty()) throw InputError("You have no move to take back.");
      earlier.undo();
    } while (is_engine_[earlier.position().turn()]);
    game_ = std::move(earlier);
    show_board();
  }

  jungle::Choice ask_engine() {
    tables_.forget_missing();
    const system::SignalTrap trap;
    const jungle::Choice choice = engine_.choose(
        game_, {.deadline = system::deadline_in(system::time_of(seconds_)), .stop = &system::SignalTrap::stop_flag()});
    system::SignalTrap::check(("to go on: " + command_to_go_on()).c_str());
    return choice;
  }

  void play(jungle::Move move) {
    game_.play(move);
    show_board();
  }

  void show_board() const {
    const bool is_turned = is_engine_[jungle::kWhite] && !is_engine_[jungle::kBlack];
    print("\n" + jungle_diagram(game_.position(), is_turned ? jungle::kBlack : jungle::kWhite) + "\n");
    if (const std::optional<jungle::Ending> ending = game_.ending())
      print(ending_text(game_.position(), *ending) + "\n");
  }

  const Settings& settings_;
  double seconds_;
  jungle::Game game_;
  std::array<bool, 2> is_engine_;
  jungle::Tables tables_;
  jungle::Engine engine_;
  Keyboard keyboard_;
};

}  // namespace

ExitStatus run_jungle_play(const Settings& settings, const JungleOptions& options) {
  const std::string start = options.words.empty() ? "startpos" : fmt::format("{}", fmt::join(options.words, " "));
  JungleTerminal(settings, options, jungle::read_game(start)).run();
  return ExitStatus::kDone;
}

}  // namespace antibase::app
