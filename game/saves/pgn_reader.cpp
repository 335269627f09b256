// Makes a game of PGN's tags and moves.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "core/words.h"
#include "game/saves/pgn.h"
#include "game/saves/pgn_moves.h"

namespace antibase::game {
namespace {

constexpr std::size_t kMostTags = 200;

// Gives nothing for a text that is not two clocks, since other programs use the same tag names for other things.
std::optional<Clocks> clocks_in(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  Clocks clocks{};
  for (const Color color : kColors) {
    const std::optional<std::int64_t> number = words.size() == 2 ? parse_integer(words[color]) : std::nullopt;
    if (!number || *number < -kLongestTime.count()) return std::nullopt;
    clocks[color] = system::Milliseconds(*number);
  }
  return clocks;
}

// As in "FICS rated losers game". "Losers bracket" and "Losers game 2" name none.
const Rules* rules_of_event(std::string_view event) {
  const std::vector<std::string_view> words = split_words(event);
  bool is_kind_of_game = false;
  for (std::size_t place = 0; place < words.size(); ++place) {
    const std::string word = lower_cased(words[place]);
    const bool is_chess = place + 1 < words.size() && equals_ignoring_case(words[place + 1], "chess");
    if (const Rules* const rules = rules_known_as(word); rules != nullptr && (is_kind_of_game || is_chess))
      return rules;
    is_kind_of_game = word.ends_with("rated") || word == "casual" || word == "fics" || word == "ics" || word == "icc";
  }
  return nullptr;
}

void record_with_clock(PlayedMove played, Game& game) {
  const Color mover = game.turn();
  played.clocks = game.clocks();
  if (const std::optional<system::Milliseconds> clock = game.is_timed(mover) ? commented_clock(played) : std::nullopt) {
    if (game.controls()[opponent(mover)].hourglass) played.clocks[opponent(mover)] += played.clocks[mover] - *clock;
    played.clocks[mover] = *clock;
    // A clock alone is no annotation, and is written again as it was.
    played.shows_clock = played.annotation.comments == std::vector{clock_command(*clock)};
    if (played.shows_clock) played.annotation.comments.clear();
  }
  game.record(std::move(played));
}

class PgnReader {
 public:
  PgnReader(std::string_view text, std::size_t first_line, std::vector<std::string>& notices)
      : text_(text), first_line_(first_line), notices_(notices) {}

  Game read(RulesChoice choice) {
    const std::size_t moves_start = read_tags();
    const Rules& rules = choose_rules(choice);
    try {
      return read_play(moves_start, rules);
    } catch (const InputError& error) {
      throw InputError(error.what() + (assumption_.empty() ? "" : "; " + assumption_));
    }
  }

 private:
  InputError error_at_place(std::size_t place, const std::string& cause) const {
    return error_at(text_, place, cause, first_line_);
  }

  // Returns where the moves start.
  std::size_t read_tags() {
    const Tags of_play = tags_of_play(Game(start_position(kAntichess)));
    for (PgnScanner scanner(text_);;) {
      PgnToken token = scanner.next();
      if (token.type == PgnToken::kFault) throw error_at_place(token.start, token.text);
      // Forums put [pgn] before a game.
      if (equals_ignoring_case(token.text, "[pgn]") && token.type == PgnToken::kBracketed) continue;
      if (token.type == PgnToken::kBracketed && !token.text.starts_with("[%")) {
        throw error_at_place(token.start, R"(a tag must read as in [Name "value"])");
      }
      if (token.type == PgnToken::kComment) {
        if (!token.text.empty()) notes_.comments.push_back(std::move(token.text));
        continue;
      }
      if (token.type != PgnToken::kTag) return token.start;
      if (notes_.tags.size() == kMostTags)
        throw error_at_place(token.start, fmt::format("there are more than {} tags", kMostTags));
      const auto known = std::ranges::find_if(
          of_play, [&](const auto& tag) { return equals_ignoring_case(tag.first, token.tag_name); });
      if (known != of_play.end()) {
        notes_.set_tag(token.tag_name = known->first, token.text);
      } else if (std::ranges::find(notes_.tags, std::pair(token.tag_name, token.text)) == notes_.tags.end()) {
        notes_.tags.emplace_back(token.tag_name, token.text);
      }
      places_[token.tag_name] = token.start;
    }
  }

  // Empty if it is missing or unknown.
  std::string value_of(const std::string& name) const {
    const std::string value(trimmed(notes_.tag(name)));
    return value == "?" ? "" : value;
  }

  // Gives what `read` makes of the tag's value, if it has one, and blames the tag's line for an error.
  template <class Read>
  auto read_tag(const std::string& name, const Read& read) const -> std::optional<decltype(read(name))> try {
    const std::string value = value_of(name);
    return value.empty() ? std::nullopt : std::optional(read(value));
  } catch (const InputError& error) {
    throw error_at_place(places_.at(name), error.what());
  }

  const Rules& choose_rules(RulesChoice choice) {
    const std::string variant = value_of("Variant");
    if (!variant.empty() && !choice.overrides_text) {
      return *read_tag("Variant", [](const std::string& name) { return &rules_named(name); }).value_or(choice.rules);
    }
    const Rules* const named = variant.empty() ? rules_of_event(value_of("Event")) : rules_known_as(variant);
    if (named != nullptr && (named == choice.rules || !choice.overrides_text)) {
      if (variant.empty())
        assumption_ = fmt::format("the game has no Variant tag, and is read as {} by its Event", named->name);
      return *named;
    }
    if (named == nullptr && variant.empty()) {
      assumption_ = fmt::format("the game has no Variant tag, and is read as {}", choice.rules->name);
    } else {
      assumption_ = fmt::format("the game is of {}, and is read as {}, as was asked",
                                quote(variant.empty() ? named->name : variant), choice.rules->name);
    }
    notices_.push_back(assumption_);
    std::erase_if(notes_.tags, [](const auto& tag) { return tag.first == "Variant"; });
    return *choice.rules;
  }

  Game read_play(std::size_t moves_start, const Rules& rules) {
    const auto position_in = [&rules](const std::string& fen) {
      return read_position(fen, {.rules = &rules, .overrides_text = true}).back();
    };
    const Position start = read_tag("FEN", position_in).value_or(start_position(rules));
    PgnMoves moves = read_pgn_moves(text_, first_line_, moves_start, start);
    if (moves.unread_variations > 0) notices_.emplace_back("a variation cannot be replayed, and is kept as text");
    if (moves.ends_at_null_move)
      notices_.emplace_back("the moves stop at a null move, and the rest is kept as a comment");
    const std::optional<Clocks> first_clocks = clocks_in(value_of("StartClocks"));
    const std::optional<Clocks> last_clocks = clocks_in(value_of("Clocks"));
    std::vector<PlayedMove>& line = moves.main_line.moves;
    const bool knows_clocks =
        line.empty() || first_clocks || last_clocks ||
        std::ranges::any_of(line, [](const PlayedMove& one) { return commented_clock(one).has_value(); });

    Game game(start, knows_clocks ? time_controls() : TimeControls{}, first_clocks);
    for (PlayedMove& played : line) record_with_clock(std::move(played), game);
    if (last_clocks) game.set_clocks(*last_clocks);
    read_result(game, moves.result);
    notes_.comments.insert(notes_.comments.end(), moves.main_line.comments.begin(), moves.main_line.comments.end());
    notes_.machines = read_tag("Machine", [](const std::string& name) {
      const auto sides = std::ranges::find(kMachineNames, lower_cased(name)) - kMachineNames.begin();
      return Machines{(sides & 1) != 0, (sides & 2) != 0};
    });
    game.notes = std::move(notes_);
    game.notes.as_loaded = {tags_of_play(game), to_fen(game.position())};
    return game;
  }

  TimeControls time_controls() {
    // Programs write all sorts of things in these tags, so one that cannot be read does not fail the game.
    const auto control_in = [this](const std::string& text) {
      try {
        return TimeControl::parse(with_ascii_punctuation(text));
      } catch (const InputError&) {
        notices_.push_back("the time control " + quote(text) + " is not understood, so there is no clock");
        return TimeControl{};
      }
    };
    const TimeControl both = read_tag("TimeControl", control_in).value_or(TimeControl{});
    return {read_tag("WhiteTimeControl", control_in).value_or(both),
            read_tag("BlackTimeControl", control_in).value_or(both)};
  }

  // Other programs give the same words other meanings: on Lichess, "Abandoned" is a player who left.
  Cause cause_of_end(bool has_winner) const {
    const bool by_our_referee = notes_.tag("Event").starts_with("Antibase ") || !value_of("Fault").empty();
    for (const auto& [cause, name] : kTerminations) {
      const bool is_understood = by_our_referee || cause == Cause::kTime || cause == Cause::kResignation;
      const bool fits = has_winner || cause == Cause::kTime || cause == Cause::kAdjudication;
      if (is_understood && fits && equals_ignoring_case(name, value_of("Termination"))) return cause;
    }
    return Cause::kUnrecorded;
  }

  void read_result(Game& game, const std::string& after_moves) {
    const std::string result(after_moves.empty() || after_moves == "*" ? result_in(value_of("Result")).value_or("*")
                                                                       : after_moves);
    if (result == "*") {
      std::erase_if(notes_.tags,
                    [](const auto& tag) { return tag.first == "Result" && trimmed(tag.second).size() <= 1; });
      return;
    }
    notes_.set_tag("Result", result);
    const std::optional<Outcome> by_rules = game.outcome();
    if (after_moves.empty() && !by_rules)
      notices_.emplace_back("no result follows the moves, so the file may be cut short");
    std::optional<Color> winner;
    if (result != "1/2-1/2") winner = result == "1-0" ? kWhite : kBlack;
    if (by_rules && by_rules->winner == winner) return;
    // Other programs may need a claim for such a draw, so the game may really have ended as the file says.
    if (!by_rules || by_rules->cause >= Cause::kRepetition) {
      game.end({winner, cause_of_end(winner.has_value())});
    } else {
      notices_.push_back(fmt::format("the file's result is {}, but the moves give {}", result, result_text(by_rules)));
    }
  }

  std::string_view text_;
  std::size_t first_line_;
  std::vector<std::string>& notices_;
  GameNotes notes_;
  std::map<std::string, std::size_t> places_;  // of the tags
  std::string assumption_;
};

}  // namespace

Game read_pgn(std::string_view text, std::size_t first_line, RulesChoice choice, std::vector<std::string>& notices) {
  return PgnReader(text, first_line, notices).read(choice);
}

}  // namespace antibase::game
