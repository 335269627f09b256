// The game in a terminal.
#include "system/terminal.h"

#include <editline/readline.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/diagram.h"
#include "app/output.h"
#include "app/play/opponent.h"
#include "app/play/play.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/game_session.h"
#include "game/saves/pgn.h"
#include "game/saves/save_file.h"
#include "system/line_reader.h"
#include "system/process.h"

namespace antibase {
namespace {

constexpr std::size_t kLongestTypedLine = 8192;

constexpr std::string_view kHelp = R"(Type a move as Nf3, g1f3 or g1-f3. A capture, if there is one, must be made.
  moves        list the legal moves
  hint         show a good move; no clock runs meanwhile
  undo         take back your last move and the answer to it
  flip         change sides with the engine
  strength N   set the engine's strength, from 1 to 6
  board        draw the board again
  fen, pgn     print the position, or the game
  save FILE    save as .pgn, .xml or .txt; add --1994 for that year's text format
  load FILE    load a saved game
  new          start this game again
  resign       give up the game
  quit         leave
On the board, * is a hole. U upgrades the man that lands on it to a queen, D destroys it, and S spawns a copy.
)";

// Empty at the end of the input.
class Keyboard {
 public:
  std::optional<std::string> read(const std::string& prompt) {
    flush_output();
    if (!is_terminal_) return lines_.next();
    const std::unique_ptr<char, decltype(&std::free)> line(readline(prompt.c_str()), &std::free);
    if (!line) {
      print("\n");
      return std::nullopt;
    }
    if (!trimmed(line.get()).empty()) add_history(line.get());
    return line.get();
  }

 private:
  bool is_terminal_ = is_terminal(stdin) && is_terminal(stdout);
  LineReader lines_{File::standard_input(), kLongestTypedLine};
};

// As typed at the prompt, where no shell has seen it.
std::string file_named(std::string_view text) {
  if (text.empty()) throw InputError("name a file");
  if (text.size() > 2 && text.front() == text.back() && text.find_first_of("\"'") == 0)
    text = text.substr(1, text.size() - 2);
  const std::string home = environment_variable("HOME");
  return text.starts_with("~/") && !home.empty() ? home + std::string(text.substr(1)) : std::string(text);
}

class Terminal {
 public:
  Terminal(const Settings& settings, const PlayOptions& options)
      : settings_(settings),
        options_(options),
        opponent_(settings, options.strength),
        session_(options.file ? loaded_session(load_saved_game(settings, *options.file)) : new_session()) {}

  void run() {
    print(fmt::format("A game of {}. Type a move, or help.\n", game().rules().name));
    show_game();
    while (true) {
      while (session_.is_machines_turn()) {
        flush_output();
        play(opponent_.choose_move(session_.snapshot()));
      }
      if (session_.machines()[kWhite] != session_.machines()[kBlack]) opponent_.keep_thinking(game());
      const std::optional<std::string> line =
          keyboard_.read(game().outcome() ? "> " : std::string(color_name(game().turn())) + "> ");
      if (!line) return;
      const std::vector<std::string_view> words = split_words(*line);
      if (words.empty()) continue;
      const std::string command = lower_cased(words[0]);
      if (command == "quit" || command == "exit") return;
      const bool was_over = game().outcome().has_value();
      try {
        if (!inform_on(command) && !change_game(command, Words(words).subspan(1))) {
          session_.require_humans_turn();
          play(typed_move(*line));
        }
      } catch (const std::runtime_error& error) {
        complain(error.what());
        if (!was_over && game().outcome()) show_game();
      }
    }
  }

 private:
  const Game& game() const { return session_.game(); }

  Machines machines(Machines usual) const { return machines_named(options_.white, options_.black, usual); }

  GameSession new_session() const {
    const Position start = chosen_start(settings_, options_);
    const TimeControl control = TimeControl::parse(options_.time_control);
    return {Game(start, {control, control}), machines(machine_as(opponent(start.turn())))};
  }

  GameSession loaded_session(LoadedGame loaded) const {
    const Machines sides = machines(loaded.game.notes.machines.value_or(machine_as(opponent(loaded.game.turn()))));
    return {std::move(loaded.game), sides, loaded.format};
  }

  Move typed_move(std::string_view text) const {
    if (text.find_first_of("12345678") == std::string_view::npos && text.find('-') == std::string_view::npos) {
      throw InputError(quote(trimmed(text)) + " is neither a move nor a command; type help for those");
    }
    return parse_move(game().position(), trimmed(text));
  }

  void play(Move move) {
    const std::size_t before = game().moves().size();
    session_.play(move);
    for (std::size_t ply = before; ply < game().moves().size(); ++ply) {
      const Position& position = game().positions()[ply];
      const Move played = game().moves()[ply].move;
      print(played == Move::pass()
                ? fmt::format("{} has no move, and passes.\n", color_name(position.turn()))
                : fmt::format("{} plays {}.\n", color_name(position.turn()), to_san(position, played)));
    }
    if (!session_.is_machines_turn() || session_.machines()[opponent(game().turn())]) show_game();
  }

  void show_game() const {
    const Game now = session_.snapshot();
    const Color bottom = session_.machines()[kWhite] && !session_.machines()[kBlack] ? kBlack : kWhite;
    const Move last = now.moves().empty() ? Move::pass() : now.moves().back().move;
    print('\n' +
          terminal_diagram(now.position(), bottom, last == Move::pass() ? 0 : bit(last.from()) | bit(last.to())) +
          '\n');
    for (const Color color : kColors) {
      const Milliseconds left =
          color == now.turn() && !now.outcome() ? now.time_for_move().value_or(Milliseconds(0)) : now.clocks()[color];
      if (now.is_timed(color)) print(fmt::format("{} {}  ", color_name(color), clock_text(left - (left % 100))));
    }
    if (const std::optional<Outcome>& outcome = now.outcome()) {
      print(fmt::format("{}. {}\n", in_words(*outcome), result_text(outcome)));
      return;
    }
    print(fmt::format("{} to move{}{}.\n", color_name(now.turn()),
                      now.position().in_check(now.turn()) ? ", in check" : "",
                      legal_captures(now.position()).empty() ? "" : ", and must capture"));
  }

  // Both return whether it is such a command.
  bool inform_on(std::string_view command) {
    if (command == "help" || command == "?") {
      print(kHelp);
    } else if (command == "board") {
      show_game();
    } else if (command == "fen") {
      print(to_fen(game().position()) + '\n');
    } else if (command == "pgn") {
      print(to_pgn(session_.snapshot()));
    } else if (command == "moves") {
      std::vector<std::string> moves;
      for (const Move move : legal_moves(game().position())) moves.push_back(to_san(game().position(), move));
      print(fmt::format("{}\n", fmt::join(moves, " ")));
    } else if (command == "hint") {
      session_.require_humans_turn();
      session_.off_the_clock([this] { print("Hint: " + opponent_.hint(game()).words + ".\n"); });
    } else {
      return false;
    }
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
      session_ = GameSession(Game(game().start(), game().controls()), session_.machines());
    } else if (command == "load") {
      session_ = loaded_session(load_and_tell(file_named(text_of(arguments)), settings_.rules()));
      print(fmt::format("Loaded a game of {}.\n", game().rules().name));
    } else {
      return false;
    }
    if (!session_.is_machines_turn()) show_game();
    return true;
  }

  void save(Words arguments) {
    const bool option_first = !arguments.empty() && arguments.front() == "--1994";
    const bool as_1994 = option_first || (!arguments.empty() && arguments.back() == "--1994");
    if (as_1994) arguments = arguments.subspan(option_first ? 1 : 0, arguments.size() - 1);
    const std::string path = file_named(text_of(arguments));
    const Game now = session_.snapshot();
    save_game_file(
        path, now,
        as_1994 ? SaveFormat::kText1994 : format_of_path(path).value_or(usual_format(now, session_.loaded_as())));
    print("Saved " + path + ".\n");
  }

  const Settings& settings_;
  const PlayOptions& options_;
  Opponent opponent_;
  GameSession session_;
  Keyboard keyboard_;
};

}  // namespace

void play_in_terminal(const Settings& settings, const PlayOptions& options) {
  adopt_users_character_set();
  Terminal(settings, options).run();
}

}  // namespace antibase
