#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase {
namespace {

constexpr std::size_t kMostTags = 200;
constexpr std::string_view kDigits = "0123456789";

Milliseconds clock_in(std::string_view text) {
  double seconds = 0;
  for (const std::string_view part : split_words(text, ":")) {
    const double number = parse_decimal(trimmed(part)).value_or(-1);
    seconds = (60 * seconds) + number;
    if (number < 0 || seconds > 1e9) throw InputError(quote(text) + " is not a clock's time");
  }
  return std::chrono::round<Milliseconds>(std::chrono::duration<double>(seconds));
}

// Takes the clock out of a comment, as in "[%clk 0:04:59.2]".
std::optional<Milliseconds> take_clock(std::string& comment) {
  constexpr std::string_view kCommand = "[%clk";
  std::optional<Milliseconds> clock;
  std::string kept;
  std::string_view rest = comment;
  for (std::size_t start = 0; (start = rest.find(kCommand)) != std::string_view::npos;) {
    kept.append(rest.substr(0, start)).append(" ");
    rest.remove_prefix(start + kCommand.size());
    const std::string_view time = rest.substr(0, rest.find(']'));
    clock = clock_in(time);
    rest.remove_prefix(std::min(time.size() + 1, rest.size()));
  }
  comment = kept.append(rest);
  return clock;
}

Clocks clocks_in(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  Clocks clocks{};
  for (const Color color : kColors) {
    const std::optional<std::int64_t> number = words.size() == 2 ? parse_integer(words[color]) : std::nullopt;
    if (!number || *number < -kLongestTime.count()) throw InputError(quote(text) + " is not two times in milliseconds");
    clocks[color] = Milliseconds(*number);
  }
  return clocks;
}

bool is_result(std::string_view word) {
  return word == "1-0" || word == "0-1" || word == "1/2-1/2" || word == "1/2" || word == "\xC2\xBD-\xC2\xBD" ||
         word == "*";
}

class PgnReader {
 public:
  PgnReader(std::string_view text, std::vector<std::string>& notices) : text_(text), notices_(notices) {}

  Game read(const Rules& usual) try {
    while (skip_filler() && peek() == '[' && !starts_next_game()) read_tag();
    const std::size_t moves_start = place_;
    Game game = start_game(usual);
    const std::optional<Clocks> clocks = take_tag("Clocks") ? std::optional(clocks_in(value_)) : std::nullopt;
    const std::string termination = take_tag("Termination") ? lower_cased(value_) : "";
    std::string result = take_tag("Result") ? value_ : "*";
    if (take_tag("Machine")) {
      const auto sides = std::ranges::find(kMachineNames, lower_cased(value_)) - kMachineNames.begin();
      game.notes.machines = {(sides & 1) != 0, (sides & 2) != 0};
    }
    for (const Tag& tag : tags_) game.notes.set_tag(tag.name, tag.value);

    place_ = moves_start;
    const std::string last = read_moves(game);
    if (!last.empty() && last != "*") result = last;
    if (last.empty() && is_result(result) && result != "*" && !game.outcome()) {
      notices_.emplace_back("no result follows the moves, so the file may be cut short");
    }
    if (clocks) game.set_clocks(*clocks);
    apply_result(game, result, termination);
    if (skip_filler()) {
      notices_.emplace_back(peek() == '[' ? "the file has more games, and only the first is loaded"
                                          : "the text after the result is left out");
    }
    return game;
  } catch (const InputError& error) {
    throw error_at_line(1 + std::ranges::count(text_.substr(0, blamed_), '\n'), error.what());
  }

 private:
  struct Tag {
    std::string name;
    std::string value;
    std::size_t place;
  };

  char peek() const { return place_ < text_.size() ? text_[place_] : '\0'; }

  std::string_view take_until(std::string_view stops) {
    const std::string_view taken = text_.substr(place_, text_.find_first_of(stops, place_) - place_);
    place_ += taken.size();
    return taken;
  }

  // Skips white space and comments, which it keeps. Returns whether any text is left.
  bool skip_filler() {
    while (true) {
      blamed_ = place_ = std::min(text_.find_first_not_of(kWhiteSpace, place_), text_.size());
      if (peek() == '{') {
        comment_.append(" ").append(take_until("}").substr(1));
        if (place_++ == text_.size()) throw InputError("a comment is not closed");
      } else if (peek() == ';') {
        comment_.append(" ").append(take_until("\n").substr(1));
      } else if (peek() == '%') {
        take_until("\n");
      } else {
        return place_ < text_.size();
      }
    }
  }

  bool starts_next_game() const {
    return text_.substr(place_).starts_with("[Event ") && std::ranges::find(tags_, "Event", &Tag::name) != tags_.end();
  }

  // As in: [Event "A \"quoted\" name"]
  void read_tag() {
    if (tags_.size() == kMostTags) throw InputError(fmt::format("there are more than {} tags", kMostTags));
    const std::size_t start = place_++;
    Tag tag{std::string(trimmed(take_until("\"]\n"))), "", start};
    const auto is_odd = [](char letter) {
      return std::isalnum(static_cast<unsigned char>(letter)) == 0 &&
             std::string_view("_+#=:-").find(letter) == std::string_view::npos;
    };
    if (peek() != '"' || tag.name.empty() || std::ranges::any_of(tag.name, is_odd)) {
      throw InputError(R"(a tag must read as in [Name "value"])");
    }
    // Some programs leave quotes in a value unescaped, so it ends only at one that a bracket follows.
    for (++place_; peek() != '"' || !closes_tag(); ++place_) {
      if (peek() == '\n' || place_ >= text_.size()) throw InputError("the tag " + quote(tag.name) + " is not closed");
      // Nor do they escape the backslash that ends a path.
      const std::string_view next = text_.substr(place_ + 1, 3);
      if (peek() == '\\' && next.find_first_of("\"\\") == 0 && next != "\"]\n") ++place_;
      tag.value += peek();
    }
    place_ = text_.find(']', place_) + 1;
    std::erase_if(tags_, [&tag](const Tag& earlier) { return earlier.name == tag.name; });
    tags_.push_back(std::move(tag));
  }

  bool closes_tag() const {
    const std::size_t next = text_.find_first_not_of(" \t", place_ + 1);
    return next != std::string_view::npos && text_[next] == ']';
  }

  // Removes the tag. If it has a value, that is put in `value_`, and its line is blamed for what goes wrong next.
  bool take_tag(std::string_view name) {
    value_.clear();
    std::erase_if(tags_, [&](const Tag& tag) {
      if (!same_but_for_case(tag.name, name)) return false;
      value_ = trimmed(tag.value);
      blamed_ = tag.place;
      return true;
    });
    return !value_.empty() && value_ != "?";
  }

  Game start_game(const Rules& usual) {
    const bool has_variant = take_tag("Variant");
    const Rules& rules = has_variant ? rules_named(value_) : usual;
    if (!has_variant) notices_.push_back(fmt::format("the game has no Variant tag, and is read as {}", usual.name));
    take_tag("SetUp");
    const Position start = take_tag("FEN") ? parse_fen(value_, rules) : start_position(rules);
    TimeControls controls;
    if (take_tag("TimeControl")) controls.fill(time_control());
    if (take_tag("WhiteTimeControl")) controls[kWhite] = time_control();
    if (take_tag("BlackTimeControl")) controls[kBlack] = time_control();
    return Game(start, controls, take_tag("StartClocks") ? std::optional(clocks_in(value_)) : std::nullopt);
  }

  // Programs write all manner of things there, and none is worth refusing the game for.
  TimeControl time_control() try { return TimeControl::parse(value_); } catch (const InputError&) {
    notices_.push_back("the time control " + quote(value_) + " is not understood, so there is no clock");
    return {};
  }

  void skip_variation() {
    const std::size_t start = place_;
    const std::size_t kept = comment_.size();
    int depth = 0;
    do {
      if (!skip_filler()) {
        blamed_ = start;
        throw InputError("a variation is not closed");
      }
      if (peek() == '(' || peek() == ')') depth += peek() == '(' ? 1 : -1;
      ++place_;
    } while (depth > 0);
    comment_.resize(kept);
    if (!std::exchange(has_variations_, true)) notices_.emplace_back("variations are left out");
  }

  // Empty at the end of the game's text.
  std::string_view next_word() {
    while (skip_filler() && peek() != '[') {
      if (peek() == '(') {
        skip_variation();
        continue;
      }
      std::string_view word = take_until(" \t\n\r\f\v{;([");
      if (is_result(word)) return word;
      // A move's number may be joined to it, and a glyph to its end.
      const std::size_t digits = std::min(word.find_first_not_of(kDigits), word.size());
      if (digits == word.size() ? word != "0000" : word[digits] == '.') word.remove_prefix(digits);
      word.remove_prefix(std::min(word.find_first_not_of('.'), word.size()));
      word = word.substr(0, word.find('$'));
      const bool is_sign = word != "--" && word.find_first_not_of("!?+-=/") == std::string_view::npos;
      if (!is_sign && word != "e.p.") return word;
    }
    return {};
  }

  // Returns the result that ends them, if one does.
  std::string read_moves(Game& game) {
    std::string_view word = next_word();
    game.notes.comment = fmt::to_string(fmt::join(split_words(comment_), " "));
    while (!word.empty() && !is_result(word)) {
      if (game.moves().size() == kMostGamePlies)
        throw InputError(fmt::format("a game may have at most {} plies", kMostGamePlies));
      PlayedMove played{parse_move(game.position(), word == "Z0" ? "--" : word), game.clocks()};
      comment_.clear();
      word = next_word();
      if (const std::optional<Milliseconds> clock = game.is_timed(game.turn()) ? take_clock(comment_) : std::nullopt) {
        const Color mover = game.turn();
        if (game.controls()[opponent(mover)].hourglass) played.clocks[opponent(mover)] += played.clocks[mover] - *clock;
        played.clocks[mover] = *clock;
      }
      played.comment = fmt::to_string(fmt::join(split_words(comment_), " "));
      game.record(std::move(played));
    }
    return std::string(word);
  }

  void apply_result(Game& game, std::string_view result, std::string_view termination) {
    if (!is_result(result) || result == "*") return;
    Outcome outcome;
    if (result == "1-0" || result == "0-1") outcome.winner = result == "1-0" ? kWhite : kBlack;
    for (const auto& [cause, name] : kTerminations) {
      if (name == termination && (outcome.winner || cause == Cause::kAdjudication)) outcome.cause = cause;
    }
    const std::optional<Outcome> by_rules = game.outcome();
    if (by_rules && by_rules->winner == outcome.winner) return;
    // Elsewhere a draw by repetition needs a claim, and the game may have ended otherwise.
    if (!by_rules || by_rules->cause >= Cause::kRepetition) {
      game.end(outcome);
    } else {
      notices_.push_back(fmt::format("the file's result is {}, but the moves give {}", result, result_text(by_rules)));
    }
  }

  std::string_view text_;
  std::vector<std::string>& notices_;
  std::size_t place_ = 0;
  std::size_t blamed_ = 0;
  std::vector<Tag> tags_;
  std::string value_;
  std::string comment_;
  bool has_variations_ = false;
};

}  // namespace

Game read_pgn(std::string_view text, const Rules& usual, std::vector<std::string>& notices) {
  return PgnReader(text, notices).read(usual);
}

}  // namespace antibase
