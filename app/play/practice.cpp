#include "app/play/practice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/play/typed_moves.h"
#include "app/wording/diagram.h"
#include "app/wording/exercise.h"
#include "core/fen.h"
#include "core/words.h"
#include "system/terminal.h"

namespace antibase::app {
namespace {

constexpr std::string_view kPracticeCommands = "again board exit fen help hint moves next quit";

constexpr std::string_view kPracticeHelp =
    R"(Type a move as Nf3, g1f3 or g1-f3. A capture, if there is one, must be made.
  moves   list the legal moves
  hint    show the right moves
  board   draw the board again
  fen     print the position
  again   start this exercise again
  next    take another exercise
  quit    leave
)";

}  // namespace

Practice::Practice(const Settings& settings, engine::Prover& prover, const analysis::ExerciseOptions& options)
    : settings_(settings), prover_(prover), options_(options) {
  system::adopt_users_character_set();
}

bool Practice::play(const Position& start, std::string_view title) {
  std::string command = "again";
  while (command == "again") {
    analysis::Exercise exercise(prover_, start, options_);
    mistakes_ = 0;
    tell(exercise, fmt::format("\n{}. {} Type a move, or help.", printable(title), task_text(exercise)),
         {{"title", title}});
    show(exercise);
    command = converse(exercise);
    has_ended_last_ = exercise.is_over();
  }
  return command == "next";
}

std::string Practice::converse(analysis::Exercise& exercise) {
  while (true) {
    std::vector<std::string> words = legal_sans(exercise.position());
    for (const std::string_view word : split_words(kPracticeCommands)) words.emplace_back(word);
    const std::string prompt = exercise.is_over() ? "> " : std::string(color_name(exercise.player())) + "> ";
    const std::string line(trimmed(keyboard_.read(prompt, std::move(words)).value_or("quit")));
    if (is_among(lower_cased(line), "again next quit exit")) return lower_cased(line);
    if (line.empty() && exercise.is_over()) return "next";
    try {
      if (!line.empty()) obey(exercise, line);
    } catch (const InputError& error) {
      if (settings_.json) print_json({{"error", error.what()}});
      complain(error.what());
    }
  }
}

void Practice::obey(analysis::Exercise& exercise, std::string_view line) {
  const std::string command = lower_cased(line);
  const Json nothing = Json::object();
  if (command == "help" || command == "?") {
    tell(exercise, std::string(trimmed(kPracticeHelp)), nothing);
  } else if (command == "board") {
    tell(exercise, task_text(exercise), nothing);
    show(exercise);
  } else if (command == "fen") {
    tell(exercise, to_fen(exercise.position()), nothing);
  } else if (exercise.is_over()) {
    throw InputError("this exercise is over; type next, again or quit");
  } else if (command == "moves") {
    tell(exercise, fmt::to_string(fmt::join(legal_sans(exercise.position()), " ")), nothing);
  } else if (command == "hint") {
    const analysis::Ruling::Solution solution = exercise.solution();
    tell(exercise, solution_text(exercise, solution), solution_json(exercise, solution));
  } else {
    try_move(exercise, typed_move(exercise.position(), line));
  }
}

void Practice::try_move(analysis::Exercise& exercise, Move move) {
  Position position = exercise.position();
  const std::size_t first = exercise.moves().size();
  const analysis::Ruling ruling = exercise.attempt(move);
  if (!ruling.is_right) {
    mistakes_ += ruling.result ? 1 : 0;
    tell(exercise, refusal_of_move(exercise, move, ruling), ruling_json(exercise, move, ruling));
    return;
  }
  std::vector<std::string> sentences;
  for (const Move played : std::span(exercise.moves()).subspan(first)) {
    sentences.push_back(played_text(position, played));
    position = position.after(played);
  }
  tell(exercise, fmt::to_string(fmt::join(sentences, " ")), ruling_json(exercise, move, ruling));
  show(exercise);
}

void Practice::show(const analysis::Exercise& exercise) const {
  if (settings_.json) return;
  const Move last = exercise.moves().empty() ? Move::pass() : exercise.moves().back();
  const Bitboard marked = last == Move::pass() ? 0 : bit(last.from()) | bit(last.to());
  print_styled('\n' + terminal_diagram(exercise.position(), exercise.player(), marked) + '\n');
  if (!exercise.is_over()) return;
  print(fmt::format("{} You tried {}.\nType next, again or quit.\n", ending_text(exercise),
                    mistakes_ == 0 ? "no wrong move" : counted(mistakes_, "wrong move", "wrong moves")));
}

void Practice::tell(const analysis::Exercise& exercise, const std::string& text, const Json& more) const {
  if (!settings_.json) {
    print(text + '\n');
    return;
  }
  Json json = exercise_json(exercise);
  json.update(more);
  print_json(json);
}

}  // namespace antibase::app
