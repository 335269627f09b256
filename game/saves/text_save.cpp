// The text formats of 1994 and 2002.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/words.h"
#include "game/saves/formats.h"
#include "game/saves/pgn.h"

namespace antibase::game {
namespace {

constexpr std::string_view kHistoryHeading = "The whole game, as PGN:";
constexpr std::string_view kRowLetters = "KQRBNPkqrbnp- ";

Color machine_of(const Game& game) {
  return game.notes.machines == machine_as(game.turn()) ? game.turn() : opponent(game.turn());
}

bool looks_like_row(std::string_view line) {
  return !line.empty() && line.size() <= 8 && line.find_first_not_of(kRowLetters) == std::string_view::npos;
}

class TextReader {
 public:
  TextReader(std::string_view text, SaveFormat format) : text_(text), format_(format) {}

  LoadedGame read() try {
    const bool is_old = format_ == SaveFormat::kText1994;
    setup_.turn = color_of(next_word("the side to move"));
    std::string_view word = next_word("White's time");
    if (is_old && word.size() == 1 && word.find_first_of("WBwb") == 0) {
      machine_ = std::exchange(setup_.turn, color_of(word));
      word = next_word("White's time");
    }
    clocks_[kWhite] = time_of(word);
    clocks_[kBlack] = time_of(next_word("Black's time"));
    if (!is_old) find_first_row();
    const std::size_t board_start = place_;
    for (int rank = 7; rank >= 0; --rank) read_row(is_old ? next_word("a row") : next_row(rank), rank);
    if (!is_old) check_no_row_is_over();
    error_offset_ = std::min(text_.find_first_not_of(kWhiteSpace, board_start), text_.size());
    return finish();
  } catch (const InputError& error) {
    throw error_at(text_, error_offset_, error.what());
  }

 private:
  static Color color_of(std::string_view word) { return lower_case(word[0]) == 'w' ? kWhite : kBlack; }

  std::string_view next_word(std::string_view wanted) {
    const std::size_t start = text_.find_first_not_of(kWhiteSpace, place_);
    if (start == std::string_view::npos) throw InputError(fmt::format("the file ends where {} should follow", wanted));
    error_offset_ = start;
    place_ = std::min(text_.find_first_of(kWhiteSpace, start), text_.size());
    return text_.substr(start, place_ - start);
  }

  system::Milliseconds time_of(std::string_view word) {
    const bool in_seconds = format_ == SaveFormat::kText1994;
    const std::optional<double> number = parse_decimal(word);
    const double time = number.value_or(0) * (in_seconds ? 1000 : 1);
    if (!number || time > static_cast<double>(kLongestTime.count())) {
      throw InputError(quote(word) + " is not a time in " + (in_seconds ? "seconds" : "milliseconds"));
    }
    if (time < 0) notices_.push_back("the time " + quote(word) + " is below 0, and is loaded as no clock");
    return system::Milliseconds(std::llround(std::max(time, 0.0)));
  }

  // `place_` is on the line feed that ended the last line.
  std::string_view next_line() {
    error_offset_ = place_ = std::min(place_ + 1, text_.size());
    const std::string_view line = text_.substr(place_, text_.find('\n', place_) - place_);
    place_ += line.size();
    return line.substr(0, line.find_last_not_of(kWhiteSpace) + 1);
  }

  // An empty line is a row of holes, unless that would leave a row over.
  void find_first_row() {
    const std::size_t line_end = std::min(text_.find('\n', place_), text_.size());
    if (!trimmed(text_.substr(place_, line_end - place_)).empty())
      throw InputError("Black's time should be alone on its line");
    for (std::size_t start = line_end;;) {
      place_ = start;
      const bool starts_blank = next_line().empty();
      const std::size_t second = place_;
      std::string_view ninth;
      for (int line = 1; line <= 8; ++line) ninth = next_line();
      place_ = start;
      if (!starts_blank || !looks_like_row(ninth)) return;
      start = second;
    }
  }

  // An editor may have dropped an empty last line. That is assumed only if the first row was empty too.
  std::string_view next_row(int rank) {
    if (place_ + 1 >= text_.size() && (~setup_.board.holes & rank_squares(7 - rank)) != 0) {
      throw InputError(fmt::format("the file ends after {} of the board's 8 rows", 7 - rank));
    }
    return next_line();
  }

  void check_no_row_is_over() {
    for (int rank = 0; rank < 8; ++rank) {
      if ((~setup_.board.holes & rank_squares(rank)) != 0) continue;
      const std::size_t end = place_;
      if (looks_like_row(next_line()))
        throw InputError("the board has a ninth row, since an empty line is a row of holes");
      place_ = end;
    }
  }

  void read_row(std::string_view row, int rank) {
    if (row.size() > 8 || (format_ == SaveFormat::kText1994 && row.size() < 8)) {
      throw InputError(fmt::format("the row {} has {} squares, and not 8", quote(row), row.size()));
    }
    for (int file = 0; file < 8; ++file) {
      const char letter = file < std::ssize(row) ? row[file] : ' ';
      const Square square = square_at(file, rank);
      if (const std::optional<Kind> kind = kind_of_letter(letter)) {
        setup_.put({letter == lower_case(letter) ? kBlack : kWhite, *kind}, square);
      } else if (letter == ' ') {
        setup_.board.holes |= bit(square);
      } else if (letter != '-') {
        throw InputError(
            fmt::format("{} on {} is not a man, a - or a space", quote({&letter, 1}), square_name(square)));
      }
    }
  }

  LoadedGame finish() {
    for (const Square square : Squares(setup_.promote_pawns_that_face_holes())) {
      notices_.push_back("the pawn on " + square_name(square) + " faces a hole, and is loaded as a queen");
    }
    const Position position(rules_named("mit2002"), setup_);
    std::optional<Game> game;
    if (const std::size_t heading = text_.find(kHistoryHeading, place_); heading != std::string_view::npos) {
      game = history_leading_to(position, text_.substr(heading + kHistoryHeading.size()), notices_);
    }
    if (game && game->turn() != position.turn()) {
      notices_.emplace_back("the history is left out, and undo stops here, because it has the other side to move");
      game.reset();
    }
    const std::string_view rest = trimmed(text_.substr(place_));
    const bool is_all_read = rest.empty() || (game && rest.starts_with(kHistoryHeading) &&
                                              is_one_pgn_game(rest.substr(kHistoryHeading.size())));
    if (!game)
      game.emplace(position, TimeControls{TimeControl::sudden_death(clocks_[kWhite]),
                                          TimeControl::sudden_death(clocks_[kBlack])});
    adopt_clocks(*game, clocks_);
    if (format_ == SaveFormat::kText1994) {
      const Color machine = machine_.value_or(opponent(game->turn()));
      // The format cannot say that there is no machine, or two.
      if (!game->notes.machines || machine != machine_of(*game)) game->notes.machines = machine_as(machine);
    }
    return {std::move(*game), format_, std::move(notices_), {std::string(is_all_read ? text_ : "")}};
  }

  std::string_view text_;
  SaveFormat format_;
  std::size_t place_ = 0;
  std::size_t error_offset_ = 0;
  Setup setup_;
  Clocks clocks_{};
  std::optional<Color> machine_;
  std::vector<std::string> notices_;
};

}  // namespace

LoadedGame read_text_save(std::string_view text, SaveFormat format) { return TextReader(text, format).read(); }

std::string write_text_save(const Game& game, SaveFormat format) {
  std::string text = fmt::format("{}\n{}\n{}\n", lower_cased(color_name(game.turn())),
                                 stored_clock(game, kWhite).count(), stored_clock(game, kBlack).count());
  if (format == SaveFormat::kText1994) {
    const auto seconds = [&game](Color color) {
      const std::string number = seconds_text(stored_clock(game, color));
      return number.find('.') == std::string::npos ? number + ".0" : number;
    };
    text = fmt::format("{} {} {} {}\n", color_name(machine_of(game))[0], color_name(game.turn())[0], seconds(kWhite),
                       seconds(kBlack));
  }
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const char letter = square_letter(game.position(), square_at(file, rank));
      const std::size_t vacancy = std::string_view(" *").find(letter);
      text += vacancy == std::string_view::npos ? letter : "- "[vacancy];
    }
    text += '\n';
  }
  return fmt::format("{}\n{}\n{}", text, kHistoryHeading, to_pgn(game));
}

}  // namespace antibase::game
