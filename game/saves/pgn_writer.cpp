#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase::game {
namespace {

std::string without_controls(std::string text, std::string_view spared) {
  const auto goes = [spared](char letter) {
    return static_cast<unsigned char>(letter) < ' ' && spared.find(letter) == std::string_view::npos;
  };
  std::ranges::replace_if(text, goes, ' ');
  return text;
}

std::string tag_line(std::string_view name, const std::string& value) {
  std::string line = fmt::format("[{} \"", name);
  for (const char letter : without_controls(value, "")) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter;
  }
  return line + "\"]\n";
}

// White's time and Black's, in milliseconds.
std::string clocks_text(const Clocks& clocks) {
  return fmt::format("{} {}", clocks[kWhite].count(), clocks[kBlack].count());
}

Tags clock_tags(const Game& game) {
  const auto& [white, black] = game.controls();
  const bool is_timed = white.is_timed() || black.is_timed();
  // If no move shows a clock, the game would be read back as untimed, so StartClocks is written.
  bool hides_clocks = is_timed && !game.moves().empty();
  for (std::size_t ply = 0; ply < game.moves().size() && hides_clocks; ++ply) {
    const PlayedMove& played = game.moves()[ply];
    hides_clocks = !(played.shows_clock && game.is_timed(game.positions()[ply].turn())) && !commented_clock(played);
  }
  const bool starts_otherwise = game.start_clocks() != Clocks{white.first_time(), black.first_time()};
  return {{"TimeControl", is_timed && white == black ? white.text() : ""},
          {"WhiteTimeControl", white != black ? white.text() : ""},
          {"BlackTimeControl", white != black ? black.text() : ""},
          {"StartClocks", starts_otherwise || hides_clocks ? clocks_text(game.start_clocks()) : ""},
          {"Clocks", game.clocks() != game.clocks_at_last_move() ? clocks_text(game.clocks()) : ""}};
}

// A tag that was loaded keeps its place. It also keeps its wording, as long as the game still implies what it did then.
Tags all_tags(const Game& game) {
  GameNotes merged{.tags = {{"Event", "?"},
                            {"Site", "?"},
                            {"Date", "????.??.??"},
                            {"Round", game.notes.as_loaded ? "?" : "-"},
                            {"White", "?"},
                            {"Black", "?"},
                            {"Result", "*"}}};
  const Tags of_play = tags_of_play(game);
  const GameNotes::AsLoaded loaded = game.notes.as_loaded.value_or(GameNotes::AsLoaded{});
  const bool ends_alike =
      game.notes.as_loaded && loaded.last_fen == to_fen(game.position()) && loaded.tags_of_play[0] == of_play[0];
  const auto add_own_tags = [&] {
    for (const auto& [name, value] : game.notes.tags) {
      if (game.notes.tag(name) == value) {
        merged.set_tag(name, value);
      } else {
        merged.tags.emplace_back(name, value);
      }
    }
  };
  if (game.notes.as_loaded) add_own_tags();
  for (std::size_t place = 0; place < of_play.size(); ++place) {
    const auto& [name, value] = of_play[place];
    const bool is_about_end = name == "Result" || name == "Termination";
    const bool stands =
        game.notes.as_loaded && loaded.tags_of_play[place].second == value && (ends_alike || !is_about_end);
    if (stands && (value.empty() || !game.notes.tag(name).empty())) continue;
    merged.set_tag(name, value);
    if (value.empty()) std::erase(merged.tags, of_play[place]);
  }
  if (!game.notes.as_loaded) add_own_tags();
  return merged.tags;
}

// The words of the moves. A line may end between any two, and so never within a comment.
class MoveWords {
 public:
  void add_line(Position position, std::span<const std::string> comments, std::span<const PlayedMove> moves,
                const Game* clocked) {
    for (const std::string& comment : comments) add_comment(comment);
    needs_number_ = true;
    for (const PlayedMove& played : moves) {
      add_move(position, played);
      const bool has_clock = clocked != nullptr && played.shows_clock && clocked->is_timed(position.turn());
      add_comments(played.annotation.comments, has_clock ? clock_command(played.clocks[position.turn()]) : "");
      for (const Variation& variation : played.annotation.variations) add_variation(position, variation);
      position = position.after(played.move);
    }
  }

  std::string text(std::string_view result) {
    if (!result.empty()) words_.emplace_back(result);
    constexpr std::size_t kLineWidth = 79;
    std::size_t column = kLineWidth;
    std::string text;
    for (const std::string& word : words_) {
      const bool fits = column + 1 + word.size() <= kLineWidth;
      column = fits ? column + 1 + word.size() : word.size();
      text += (fits ? " " : "\n") + word;
    }
    return text + "\n";
  }

 private:
  void add_move(const Position& position, const PlayedMove& played) {
    const bool is_whites = position.turn() == kWhite;
    const bool has_number =
        std::exchange(needs_number_, !played.annotation.glyphs.empty() && played.annotation.glyphs.back()[0] == '$') ||
        is_whites;
    words_.push_back((has_number ? fmt::format("{}{} ", position.move_number(), is_whites ? "." : "...") : "") +
                     to_san(position, played.move));
    for (const std::string& glyph : played.annotation.glyphs) {
      if (&glyph == played.annotation.glyphs.data() && glyph[0] != '$') {
        words_.back() += glyph;
      } else {
        words_.push_back(glyph);
      }
    }
  }

  void add_comments(std::vector<std::string> comments, const std::string& clock) {
    if (!clock.empty() && comments.empty()) comments.emplace_back();
    if (!clock.empty()) comments.back() += ' ' + clock;
    for (const std::string& comment : comments) add_comment(comment);
  }

  // A comment cannot hold the sign that ends it.
  void add_comment(const std::string& comment) {
    std::string text(trimmed(without_controls(comment, "\n\t")));
    std::ranges::replace(text, '{', '(');
    std::ranges::replace(text, '}', ')');
    words_.push_back('{' + text + '}');
    needs_number_ = true;
  }

  void add_variation(const Position& position, const Variation& variation) {
    const std::size_t first = words_.size();
    add_line(position, variation.comments, variation.moves, nullptr);
    if (!variation.unread.empty() || words_.size() == first)
      words_.push_back(without_controls(variation.unread, "\n\t"));
    words_[first].insert(0, "(");
    words_.back() += ')';
    needs_number_ = true;
  }

  std::vector<std::string> words_;
  bool needs_number_ = true;
};

}  // namespace

Tags tags_of_play(const Game& game) {
  std::string variant(game.rules().name);
  variant[0] = static_cast<char>(variant[0] - 'a' + 'A');
  const bool is_set_up = game.start().setup() != start_position(game.rules()).setup();
  Tags tags{{"Result", std::string(result_text(game.outcome()))},
            {"Variant", variant},
            {"SetUp", is_set_up ? "1" : ""},
            {"FEN", is_set_up ? to_fen(game.start()) : ""}};
  std::ranges::move(clock_tags(game), std::back_inserter(tags));
  tags.emplace_back("Termination", "");
  for (const auto& [cause, name] : kTerminations) {
    if (game.outcome().value_or(Outcome{}).cause == cause) tags.back().second = name;
  }
  tags.emplace_back("Machine", "");
  if (const std::optional<Machines>& machines = game.notes.machines) {
    tags.back().second = kMachineNames[((*machines)[kWhite] ? 1 : 0) + ((*machines)[kBlack] ? 2 : 0)];
  }
  return tags;
}

std::string last_move_as_pgn(const Game& game) {
  MoveWords words;
  words.add_line(game.positions()[game.moves().size() - 1], {}, std::span(game.moves()).last(1), nullptr);
  return words.text("");
}

std::string line_text(const Position& start, std::span<const Move> moves) {
  std::vector<PlayedMove> played;
  for (const Move move : moves) played.push_back({move});
  MoveWords words;
  words.add_line(start, {}, played, nullptr);
  return std::string(trimmed(without_controls(words.text(""), "")));
}

std::string to_pgn(const Game& game) {
  const GameNotes written{.tags = all_tags(game)};
  std::string text;
  for (const auto& [name, value] : written.tags) text += tag_line(name, value);
  MoveWords words;
  words.add_line(game.start(), game.notes.comments, game.moves(), &game);
  return text + words.text(result_in(written.tag("Result")).value_or("*"));
}

}  // namespace antibase::game
