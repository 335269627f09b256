#include "game/saves/game_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/input_error.h"
#include "core/words.h"

namespace antibase::game {
namespace {

constexpr std::size_t kUsualWindow = std::size_t{256} << 10;

// Where a game ends can depend on the text after it. So its end is trusted only if the window goes this far past the
// start of the next game.
constexpr std::size_t kLookAhead = std::size_t{64} << 10;

constexpr std::size_t kLargestWindow = kLargestSave + (2 * kLookAhead);

SaveFormat format_of_text(std::string_view text) {
  const std::string_view start = trimmed(text);
  if (start.empty()) throw error_at(text, 0, "the file is empty");
  const std::string word = lower_cased(start.substr(0, std::min<std::size_t>(start.find_first_of(kWhiteSpace), 40)));
  if (word[0] == '<') return SaveFormat::kXml;
  // A title may start so too, as in "White to play".
  const bool has_games = has_pgn_game(text);
  const std::vector<std::string_view> words = split_words(start.substr(0, 100));
  const bool is_title = has_games && words.size() > 1 && start.find('\n') > text_of(Words(words).first(2)).size() &&
                        !parse_decimal(words[1]);
  if ((word == "white" || word == "black") && !is_title) return SaveFormat::kText2002;
  if (word == "w" || word == "b") return SaveFormat::kText1994;
  if (has_games) return SaveFormat::kPgn;
  throw error_at(text, text.find_first_not_of(kWhiteSpace),
                 "a saved game starts with white or black, W or B, XML or PGN, and this starts with " + quote(word));
}

}  // namespace

InputError unreadable_file(const std::error_code& cause) { return InputError{"it cannot be read: " + cause.message()}; }

InputError no_such_game(std::size_t number, std::size_t games) {
  return InputError{fmt::format("there is no game {}; the file has {}", number, games)};
}

std::optional<SavedGame> GameReader::next() try {
  if (number_ == 0) return take_first();
  if (std::exchange(is_within_game_, false)) skip_to_next_game();
  find_games();
  return games_.empty() ? std::nullopt : std::optional(take_pgn_game());
} catch (const std::system_error& error) {
  throw unreadable_file(error.code());
}

SavedGame GameReader::skip_to(std::size_t number) {
  while (std::optional<SavedGame> saved = next()) {
    if (saved->number == number) return std::move(*saved);
  }
  throw no_such_game(number, number_);
}

void GameReader::read_up_to(std::size_t size) {
  while (!has_all_text_ && window_.size() < size) has_all_text_ = !lines_.append_plain_line(window_);
}

void GameReader::grow_window() { read_up_to(std::clamp(2 * window_.size(), kUsualWindow, kLargestWindow)); }

SavedGame GameReader::take_first() {
  do {
    grow_window();
  } while (!has_all_text_ && window_.size() < kLargestWindow && !has_pgn_game(window_));
  if (const SaveFormat format = format_of_text(window_); format != SaveFormat::kPgn) {
    read_up_to(kLargestWindow);
    has_all_text_ = true;
    const bool is_too_long = window_.size() > kLargestSave;
    return {.format = format,
            .number = ++number_,
            .text = std::exchange(window_, {}),
            .is_last = true,
            .is_too_long = is_too_long};
  }
  find_games();
  text_between_ = trimmed(take(games_.front().start));
  return take_pgn_game();
}

// Afterwards `games_` is empty, or its first game is whole or too long.
void GameReader::find_games() {
  const auto has_whole_game = [this] {
    return !games_.empty() && (has_all_text_ || (games_.size() > 1 && games_[1].start + kLookAhead <= window_.size()));
  };
  while (!has_whole_game() && (!has_all_text_ || taken_ < window_.size())) {
    window_.erase(0, std::exchange(taken_, 0));
    grow_window();
    const std::vector<PgnExtent> found = find_pgn_games(window_);
    games_.assign(found.begin(), found.end());
    if (window_.size() >= kLargestWindow) return;
  }
}

SavedGame GameReader::take_pgn_game() {
  const std::size_t end = games_.front().end;
  games_.pop_front();
  is_within_game_ = games_.empty() && !has_all_text_;
  SavedGame game{.number = ++number_, .line = line_, .column = column_, .text_before = std::move(text_between_)};
  game.text = take(end);
  game.is_too_long = is_within_game_ || game.text.size() > kLargestSave;
  game.text_after = text_between_ = trimmed(take(games_.empty() ? window_.size() : games_.front().start));
  game.is_last = games_.empty() && has_all_text_;
  return game;
}

// It stops at an Event tag, or at any tag or first move that follows a blank line.
void GameReader::skip_to_next_game() {
  for (bool is_after_blank = false; true; is_after_blank = trimmed(window_).empty()) {
    take(window_.size());
    window_.clear();
    taken_ = 0;
    read_up_to(1);
    if (window_.empty() || window_.starts_with("[Event \"") || (is_after_blank && starts_game(window_))) return;
  }
}

// Returns the window's text from the last place taken up to `end`.
std::string_view GameReader::take(std::size_t end) {
  const std::string_view text = std::string_view(window_).substr(taken_, end - taken_);
  const std::size_t last_line_end = text.rfind('\n');
  line_ += std::ranges::count(text, '\n');
  column_ = last_line_end == std::string_view::npos ? column_ + text.size() : text.size() - last_line_end - 1;
  taken_ = end;
  return text;
}

}  // namespace antibase::game
