// The scripted interface that the MIT course's tests use. Their games continue past a repetition, so neither repetition
// nor the fifty-move rule ends a game here.
#include <algorithm>

#include "analysis/opponent.h"
#include "app/game_files.h"
#include "app/output.h"
#include "app/play/play.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/game_session.h"
#include "game/saves/save_file.h"
#include "system/line_reader.h"

namespace antibase::app {
namespace {

constexpr std::size_t kLongestScriptLine = 8192;

struct BadCommand {};

system::Milliseconds time_argument(std::string_view word) {
  const std::int64_t number = parse_integer(word).value_or(-1);
  if (number < 0 || number > game::kLongestTime.count()) throw BadCommand();
  return system::Milliseconds(number);
}

// Returns false for `first` and true for `second`. Throws BadCommand for any other word.
bool one_of(std::string_view word, std::string_view first, std::string_view second) {
  if (word != first && word != second) throw BadCommand();
  return word == second;
}

class Script {
 public:
  Script(const Settings& settings, const PlayOptions& options)
      : start_(chosen_start(with_course_rules(settings), options, {})),
        choice_{&start_.rules(), settings.rules_text.has_value()},
        opponent_(settings.folders(), settings.threads(), options.strength.value_or(analysis::kFullStrength)) {}

  // Carries out one command. Returns false if the script has quit.
  bool run_command(std::string_view line) try {
    const std::vector<std::string_view> words = split_words(line);
    if (words.empty() || words[0].starts_with('#')) return true;
    if (line.size() > kLongestScriptLine) throw BadCommand();
    if (words[0] == "StartNewGame" && words.size() == 5) {
      start_game(Words(words).subspan(1));
    } else if (words[0] == "LoadGame" && words.size() == 2) {
      load(std::string(words[1]), {});
    } else if (words[0] == "QuitGame" && words.size() == 1 && game_) {
      say("Exiting game");
      return false;
    } else if (game_) {
      run_game_command(*game_, words[0], Words(words).subspan(1));
    } else {
      throw BadCommand();
    }
    return true;
  } catch (const BadCommand&) {
    say("Input error");
    return true;
  }

  void load(const std::string& path, std::optional<std::size_t> number) try {
    game::LoadedGame loaded = GameFile(path).load(number, choice_, "start with the file and --game N for another");
    say("Game loaded");
    machines_ = loaded.game.notes.machines.value_or(game::Machines{});
    loaded_as_ = loaded.format;
    own_versions_ = {loaded.version};
    next_turn(game_.emplace(std::move(loaded.game)));
  } catch (const InputError& error) {
    complain(error.what());
    say("Corrupt file");
  }

 private:
  static Settings with_course_rules(Settings settings) {
    settings.rules_text = settings.rules_text.value_or("mit2007");
    return settings;
  }

  static void say(std::string_view line) { print(std::string(line) + '\n'); }

  static std::string text_of_move(const game::Game& game, Move move) {
    return to_uci(move).substr(0, game.rules().promotion_choices > 1 ? 5 : 4).insert(2, "-");
  }

  static std::optional<Move> move_named(const game::Game& game, std::string_view text) {
    for (const Move move : legal_moves(game.position())) {
      if (text_of_move(game, move) == text) return move;
    }
    return std::nullopt;
  }

  void start_game(Words arguments) {
    const game::Machines machines{one_of(arguments[0], "human", "computer"), one_of(arguments[2], "human", "computer")};
    const game::TimeControls controls{game::TimeControl::sudden_death(time_argument(arguments[1])),
                                      game::TimeControl::sudden_death(time_argument(arguments[3]))};
    say("New game started");
    machines_ = machines;
    loaded_as_.reset();
    own_versions_.clear();
    next_turn(game_.emplace(game::game_through(start_.positions(), controls)));
  }

  void run_game_command(game::Game& game, std::string_view command, Words arguments) {
    const auto is = [&](std::string_view name, std::size_t size) {
      return command == name && arguments.size() == size;
    };
    if (is("SaveGame", 1)) {
      save(game, std::string(arguments[0]));
    } else if (is("GetNextMove", 0)) {
      say(machines_[game.turn()] ? text_of_move(game, next_move(game).first) : "Human turn");
    } else if (is("MakeNextMove", 0)) {
      make_next_move(game);
    } else if (is("MakeMove", 2)) {
      make_move(game, arguments[0], time_argument(arguments[1]));
    } else if (is("PrintBoard", 0)) {
      print(game::save_game(game, game::usual_format(game, loaded_as_)));
    } else if (is("IsLegalMove", 1)) {
      say(move_named(game, arguments[0]) ? "legal" : "illegal");
    } else if (is("PrintAllMoves", 0)) {
      std::vector<std::string> moves;
      for (const Move move : legal_moves(game.position())) moves.push_back(text_of_move(game, move));
      std::ranges::sort(moves);
      std::ranges::for_each(moves, say);
    } else if (is("GetTime", 1)) {
      const Color color = one_of(arguments[0], "white", "black") ? kBlack : kWhite;
      say(game.is_timed(color) ? std::to_string(game.clocks()[color].count()) : "unlimited");
    } else {
      throw BadCommand();
    }
  }

  void save(const game::Game& game, const std::filesystem::path& path) try {
    // A script may give the file any name, so an unknown extension is not an error.
    const std::optional<game::SaveFormat> named =
        game::has_save_extension(path) ? game::format_of_path(path) : std::nullopt;
    const game::SaveFormat format = named ? *named : game::usual_format(game, loaded_as_);
    own_versions_.push_back(game::save_game_file(path, game, format, game::Overwrite::kBareGame, own_versions_));
    say("Game saved");
  } catch (const std::runtime_error& error) {
    complain(error.what());
    throw BadCommand();
  }

  std::pair<Move, system::Milliseconds> next_move(const game::Game& game) {
    if (next_move_) return *next_move_;
    const auto start = std::chrono::steady_clock::now();
    const Move move = opponent_.choose_move(game);
    return next_move_.emplace(move, std::chrono::floor<system::Milliseconds>(std::chrono::steady_clock::now() - start));
  }

  void make_next_move(game::Game& game) {
    if (next_move_) {
      game.play(next_move_->first, next_move_->second);
      next_turn(game);
    } else {
      say(machines_[game.turn()] ? "First GetNextMove" : "Please specify human move");
    }
  }

  void make_move(game::Game& game, std::string_view text, system::Milliseconds spent) {
    if (machines_[game.turn()]) return;
    const std::optional<Move> move = move_named(game, text);
    say(move ? text : "Illegal move");
    if (!move) return;
    game.play(*move, spent);
    next_turn(game);
  }

  void next_turn(game::Game& game) {
    next_move_.reset();
    const auto is_over = [&game] {
      const std::optional<Outcome>& outcome = game.outcome();
      return outcome && outcome->cause != Cause::kRepetition && outcome->cause != Cause::kFiftyMoves;
    };
    if (!is_over()) game::pass_if_forced(game);
    if (!is_over()) return;
    const std::optional<Color> winner = game.outcome().value_or(Outcome{}).winner;
    say(winner ? std::string(color_name(*winner)) + " Player has won" : "The game is drawn");
    game_.reset();
  }

  game::Game start_;
  RulesChoice choice_;
  analysis::Opponent opponent_;
  std::optional<game::Game> game_;
  game::Machines machines_{};
  std::optional<game::SaveFormat> loaded_as_;
  std::vector<game::GameVersion> own_versions_;

  // The move that the computer has chosen but not yet made, and the time that it took to choose.
  std::optional<std::pair<Move, system::Milliseconds>> next_move_;
};

}  // namespace

void play_by_script(const Settings& settings, const PlayOptions& options) {
  Script script(settings, options);
  if (options.file) script.load(*options.file, options.game);
  system::LineReader lines(system::File::standard_input(), kLongestScriptLine);
  while (true) {
    flush_output();
    const std::optional<std::string> line = lines.next();
    if (!line || !script.run_command(*line)) return;
  }
}

}  // namespace antibase::app
