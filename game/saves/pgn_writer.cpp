#include <fmt/format.h>

#include <algorithm>

#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase {
namespace {

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

std::string tag_line(std::string_view name, std::string_view value) {
  std::string line = fmt::format("[{} \"", name);
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += is_control(letter) ? ' ' : letter;
  }
  return line + "\"]\n";
}

// Each side's in milliseconds.
std::string clocks_text(const Clocks& clocks) {
  return fmt::format("{} {}", clocks[kWhite].count(), clocks[kBlack].count());
}

std::string clock_tags(const Game& game) {
  const auto& [white, black] = game.controls();
  if (!white.is_timed() && !black.is_timed()) return "";
  std::string text = white == black
                         ? tag_line("TimeControl", white.text())
                         : tag_line("WhiteTimeControl", white.text()) + tag_line("BlackTimeControl", black.text());
  if (game.start_clocks() != Clocks{white.first_time(), black.first_time()}) {
    text += tag_line("StartClocks", clocks_text(game.start_clocks()));
  }
  if (game.clocks() != game.clocks_at_last_move()) text += tag_line("Clocks", clocks_text(game.clocks()));
  return text;
}

std::string tag_section(const Game& game) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kRoster{
      {{"Event", "?"}, {"Site", "?"}, {"Date", "????.??.??"}, {"Round", "-"}, {"White", "?"}, {"Black", "?"}}};
  std::string text;
  for (const auto& [name, unknown] : kRoster) {
    const std::string value = game.notes.tag(name);
    text += tag_line(name, value.empty() ? unknown : value);
  }
  std::string variant(game.rules().name);
  variant[0] = static_cast<char>(variant[0] - 'a' + 'A');
  text += tag_line("Result", result_text(game.outcome())) + tag_line("Variant", variant);
  if (game.start().setup() != start_position(game.rules()).setup()) {
    text += tag_line("SetUp", "1") + tag_line("FEN", to_fen(game.start()));
  }
  text += clock_tags(game);
  for (const auto& [cause, name] : kTerminations) {
    if (game.outcome().value_or(Outcome{}).cause == cause) text += tag_line("Termination", name);
  }
  if (const std::optional<Machines>& machines = game.notes.machines) {
    text += tag_line("Machine", kMachineNames[((*machines)[kWhite] ? 1 : 0) + ((*machines)[kBlack] ? 2 : 0)]);
  }
  for (const auto& [name, value] : game.notes.tags) {
    const auto is_it = [&tag = name](const auto& entry) { return entry.first == tag; };
    if (std::ranges::none_of(kRoster, is_it)) text += tag_line(name, value);
  }
  return text;
}

// A comment cannot hold the sign that ends it, and a line that starts with % would be skipped.
void add_comment(std::string comment, const std::string& clock, std::vector<std::string>& words) {
  std::ranges::replace(comment, '}', ')');
  std::ranges::replace_if(comment, is_control, ' ');
  const std::size_t first = words.size();
  for (const std::string_view word : split_words(comment)) {
    if (word.starts_with('%') && words.size() > first) {
      words.back().append(" ").append(word);
    } else {
      words.emplace_back(word);
    }
  }
  if (!clock.empty()) words.push_back("[%clk " + clock + "]");
  if (words.size() == first) return;
  words[first].insert(0, "{");
  words.back() += '}';
}

}  // namespace

std::string to_pgn(const Game& game) {
  std::vector<std::string> words;
  add_comment(game.notes.comment, "", words);
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    const Position& position = game.positions()[ply];
    const PlayedMove& played = game.moves()[ply];
    std::string number;
    if (position.turn() == kWhite || words.empty() || words.back().ends_with('}')) {
      number = std::to_string(position.move_number()) + (position.turn() == kWhite ? ". " : "... ");
    }
    words.push_back(number + to_san(position, played.move));
    add_comment(played.comment, game.is_timed(position.turn()) ? clock_text(played.clocks[position.turn()]) : "",
                words);
  }
  words.emplace_back(result_text(game.outcome()));

  std::string text = tag_section(game);
  constexpr std::size_t kLineWidth = 79;
  std::size_t column = kLineWidth;
  for (const std::string& word : words) {
    const bool fits = column + 1 + word.size() <= kLineWidth;
    column = fits ? column + 1 + word.size() : word.size();
    text += (fits ? " " : "\n") + word;
  }
  return text + "\n";
}

}  // namespace antibase
