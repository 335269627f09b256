// The game in a terminal.
#include "system/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/opponent.h"
#include "app/game_files.h"
#include "app/output.h"
#include "app/play/keyboard.h"
#include "app/play/play.h"
#include "app/play/typed_moves.h"
#include "app/wording/diagram.h"
#include "app/wording/hint.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/words.h"
#include "game/game_session.h"
#include "game/saves/pgn.h"
#include "game/saves/save_file.h"

namespace antibase::app {
namespace {

constexpr std::string_view kCommands =
    "back board end exit fen first flip forward game games help hint load moves new pgn quit resign save strength undo";

constexpr std::string_view kHelp = R"(Type a move as Nf3, g1f3 or g1-f3. A capture, if there is one, must be made.
  moves        list the legal moves
  hint         show a good move; no clock runs meanwhile
  undo         take back your last move and the engine's answer to it
  back, forward, first, end
               step through the game; back N and forward N go N plies
  flip         change sides with the engine
  strength N   set the engine's strength, from 1 to 6
  board        draw the board again
  fen, pgn     print the position, or the game
  save FILE    save as .pgn, .xml or .txt; add --1994 for that year's text format
  load FILE    load a saved game
  games        list the games of the loaded file; game N takes one
  new          start this game again
  resign       give up the game
  quit         leave
On the board, * is a hole. U upgrades the man that lands on it to a queen, D destroys it, and S spawns a copy.
)";

// Takes the option off either end of the words. Returns whether it was there.
bool take_option(Words& words, std::string_view option) {
  if (words.empty() || (words.front() != option && words.back() != option)) return false;
  words = words.subspan(words.front() == option ? 1 : 0, words.size() - 1);
  return true;
}

std::size_t count_in(Words words, std::optional<std::size_t> usual) {
  const std::int64_t number = parse_integer(text_of(words)).value_or(0);
  if (words.empty() && usual) return *usual;
  if (number < 1)
    throw InputError(words.empty() ? "give a number" : quote(text_of(words)) + " is not a number from 1 up");
  return number;
}

class Terminal {
 public:
  Terminal(const Settings& settings, const PlayOptions& options)
      : settings_(settings),
        options_(options),
        opponent_(settings.folders(), settings.threads(), options.strength.value_or(analysis::kFullStrength)),
        file_(options.file),
        session_(file_ ? take_up(GameFile(*file_).load(options.game, settings)) : new_session()) {}

  void run() {
    print(fmt::format("A game of {}. Type a move, or help.\n", game().rules().name));
    show_game();
    while (true) {
      while (session_.is_machines_turn()) {
        flush_output();
        play(opponent_.choose_move(session_.snapshot()));
      }
      if (session_.machines()[kWhite] != session_.machines()[kBlack] && !session_.is_looking_back())
        opponent_.keep_thinking(game());
      const std::optional<std::string> line =
          keyboard_.read(game().outcome() ? "> " : std::string(color_name(game().turn())) + "> ", first_words());
      if (!line) return;
      const std::vector<std::string_view> words = split_words(*line);
      if (words.empty()) continue;
      const std::string command = lower_cased(words[0]);
      if (command == "quit" || command == "exit") return;
      const bool was_over = game().outcome().has_value();
      try {
        const Words arguments = Words(words).subspan(1);
        if (!inform_on(command) && !step(command, arguments) && !change_game(command, arguments)) {
          session_.require_humans_turn();
          play(typed_move(game().position(), *line));
        }
      } catch (const std::runtime_error& error) {
        complain(error.what());
        if (!was_over && game().outcome()) show_game();
      }
    }
  }

 private:
  const game::Game& game() const { return session_.game(); }

  game::Machines machines(game::Machines usual) const {
    return game::machines_named(options_.white, options_.black, usual);
  }

  game::GameSession new_session() const {
    const game::TimeControl control = game::TimeControl::parse(options_.time_control);
    const game::Game game = chosen_start(settings_, options_, {control, control});
    return {game, machines(game::machine_as(opponent(game.turn())))};
  }

  // The players and the strength are the save's, unless the command line gives them.
  game::GameSession take_up(game::LoadedGame loaded) {
    if (!options_.strength) opponent_.adopt_strength_of(loaded.game);
    const game::Machines sides =
        machines(loaded.game.notes.machines.value_or(game::machine_as(opponent(loaded.game.turn()))));
    return {std::move(loaded), sides};
  }

  std::vector<std::string> first_words() const {
    std::vector<std::string> words = legal_sans(game().position());
    for (const std::string_view command : split_words(kCommands)) words.emplace_back(command);
    return words;
  }

  const std::string& loaded_file() const {
    if (!file_) throw InputError("no file of games is loaded; type load FILE");
    return *file_;
  }

  void play(Move move) {
    const std::size_t before = game().moves().size();
    session_.play(move);
    for (std::size_t ply = before; ply < game().moves().size(); ++ply)
      print(played_text(game().positions()[ply], game().moves()[ply].move) + '\n');
    if (!session_.is_machines_turn() || session_.machines()[opponent(game().turn())]) show_game();
  }

  void show_game() const {
    const game::Game now = session_.snapshot();
    const Color bottom = session_.machines()[kWhite] && !session_.machines()[kBlack] ? kBlack : kWhite;
    const Move last = now.moves().empty() ? Move::pass() : now.moves().back().move;
    print_styled(
        '\n' + terminal_diagram(now.position(), bottom, last == Move::pass() ? 0 : bit(last.from()) | bit(last.to())) +
        '\n');
    for (const Color color : kColors) {
      const system::Milliseconds left = color == now.turn() && !now.outcome()
                                            ? now.time_for_move().value_or(system::Milliseconds(0))
                                            : now.clocks()[color];
      if (now.is_timed(color)) print(fmt::format("{} {}  ", color_name(color), game::clock_text(left - (left % 100))));
    }
    if (session_.is_looking_back()) print(fmt::format("Ply {} of {}. ", now.moves().size(), session_.plies()));
    if (const std::optional<Outcome>& outcome = now.outcome()) {
      print(fmt::format("{}. {}\n", in_words(*outcome), result_text(outcome)));
      return;
    }
    print(fmt::format("{} to move{}{}.\n", color_name(now.turn()),
                      now.position().in_check(now.turn()) ? ", in check" : "",
                      legal_captures(now.position()).empty() ? "" : ", and must capture"));
  }

  // inform_on, step and change_game each handle a group of commands, and return false for a command outside that group.
  bool inform_on(std::string_view command) {
    if (command == "help" || command == "?") {
      print(kHelp);
    } else if (command == "board") {
      show_game();
    } else if (command == "fen") {
      print(to_fen(game().position()) + '\n');
    } else if (command == "pgn") {
      print(game::to_pgn(session_.whole_game()));
    } else if (command == "moves") {
      print(fmt::format("{}\n", fmt::join(legal_sans(game().position()), " ")));
    } else if (command == "games") {
      GameFile(loaded_file()).print_list();
    } else if (command == "hint") {
      session_.require_humans_turn();
      session_.off_the_clock(
          [this] { print("Hint: " + hint_in_words(game().position(), opponent_.hint(game())) + ".\n"); });
    } else {
      return false;
    }
    return true;
  }

  bool step(std::string_view command, Words arguments) {
    const std::size_t ply = game().moves().size();
    if (command == "back" || command == "first") {
      if (ply == 0) throw InputError("this is the start of the game");
      session_.show_ply(command == "first" ? 0 : ply - std::min(ply, count_in(arguments, 1)));
    } else if (command == "forward" || command == "end") {
      if (!session_.is_looking_back()) throw InputError("this is the end of the game");
      session_.show_ply(command == "end" ? session_.plies() : ply + count_in(arguments, 1));
    } else {
      return false;
    }
    opponent_.stop();
    if (!game().moves().empty()) print(game::last_move_as_pgn(game()));
    show_game();
    return true;
  }

  bool change_game(std::string_view command, Words arguments) {
    if (command == "save") {
      save(arguments);
      return true;
    }
    if (command == "strength") {
      opponent_.set_strength(
          static_cast<int>(std::clamp<std::int64_t>(parse_integer(text_of(arguments)).value_or(0), 0, 100)));
      print(fmt::format("The engine plays at strength {}.\n", opponent_.strength()));
      return true;
    }
    if (command == "undo") {
      session_.undo();
    } else if (command == "flip") {
      session_.flip();
    } else if (command == "resign") {
      session_.resign();
    } else if (command == "new") {
      session_ = game::GameSession(game::Game(game().start(), game().controls()), session_.machines());
    } else if (command == "load") {
      load(file_named(text_of(arguments)), {});
    } else if (command == "game") {
      load(loaded_file(), count_in(arguments, {}));
    } else {
      return false;
    }
    if (!session_.is_machines_turn()) show_game();
    return true;
  }

  void load(const std::string& path, std::optional<std::size_t> number) {
    GameFile file(path);
    try {
      session_ =
          take_up(file.load(number, settings_.rules_choice(), "type game N for another, or games to see them all"));
    } catch (const InputError&) {
      // The user can still pick another of the file's games.
      if (file.has_several_games()) file_ = path;
      throw;
    }
    file_ = path;
    print(fmt::format("Loaded a game of {}.\n", game().rules().name));
  }

  void save(Words arguments) try {
    bool replaces = take_option(arguments, "--replace");
    const bool as_1994 = take_option(arguments, "--1994");
    replaces = replaces || take_option(arguments, "--replace");
    const std::string path = file_named(text_of(arguments));
    game::Game whole = session_.whole_game();
    opponent_.record_strength_in(whole);
    const game::SaveFormat format =
        as_1994 ? game::SaveFormat::kText1994
                : game::format_of_path(path).value_or(game::usual_format(whole, session_.loaded_as()));
    session_.add_own_version(game::save_game_file(
        path, whole, format, replaces ? game::Overwrite::kAnyOneGame : game::Overwrite::kNothingElse,
        session_.own_versions()));
    print("Saved " + path + ".\n");
  } catch (const game::SaveWouldDrop& refusal) {
    throw InputError(std::string(refusal.what()) + ", or add --replace");
  }

  const Settings& settings_;
  const PlayOptions& options_;
  analysis::Opponent opponent_;
  std::optional<std::string> file_;  // the last to be loaded
  game::GameSession session_;
  Keyboard keyboard_;
};

}  // namespace

void play_in_terminal(const Settings& settings, const PlayOptions& options) {
  system::adopt_users_character_set();
  Terminal(settings, options).run();
}

}  // namespace antibase::app
