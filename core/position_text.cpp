#include "core/position_text.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::inline core {
namespace {

// Removes `opening`, in any letter case, from the start of the text. Returns whether it was there.
bool take_opening(std::string_view& text, std::string_view opening) {
  if (!equals_ignoring_case(text.substr(0, opening.size()), opening)) return false;
  text = trimmed(text.substr(opening.size()));
  return true;
}

bool is_address(std::string_view text) {
  return take_opening(text, "http://") || take_opening(text, "https://") || take_opening(text, "lichess.org/") ||
         take_opening(text, "www.");
}

std::string unescaped(std::string_view part) {
  std::string text;
  for (std::size_t place = 0; place < part.size(); ++place) {
    const std::string digits(part.substr(place + 1, part[place] == '%' ? 2 : 0));
    unsigned char byte = 0;
    const bool is_escape =
        digits.size() == 2 && std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr == digits.data() + 2;
    text += is_escape ? static_cast<char>(byte) : part[place];
    if (text.back() == '+' && !is_escape) text.back() = ' ';
    if (is_escape) place += 2;
  }
  return text;
}

struct Pasted {
  std::string text;
  std::string variant{};
  std::optional<std::int64_t> shown_ply{};
};

// As in https://lichess.org/analysis/antichess/FEN and /analysis/pgn/MOVES#PLY.
Pasted read_path(const std::string& path, std::string_view fragment) {
  const std::vector<std::string_view> steps = split_words(path, "/");
  const auto board = std::ranges::find_if(steps, [](auto step) { return step == "analysis" || step == "editor"; });
  Pasted pasted;
  if (board == steps.end()) {
    if (rules_known_as(steps.back()) != nullptr || path.find("tablebase.lichess.") != std::string::npos) {
      pasted.variant = steps.back();
    }
    return pasted;
  }
  Words rest(board + 1, steps.end());
  if (!rest.empty() && rest[0] != "pgn" && rest.size() != 8) {
    pasted.variant = rest[0];
    rest = rest.subspan(1);
  }
  pasted.text = text_of(rest);
  if (rest.empty() || rest[0] == "pgn") {
    pasted.text = "startpos moves " + std::string(text_of(rest.subspan(rest.empty() ? 0 : 1)));
    pasted.shown_ply = parse_integer(fragment);
  }
  return pasted;
}

// The query may give the position, its moves and its rules too.
Pasted read_address(std::string_view address) {
  const std::size_t query = std::min(address.find_first_of("?#"), address.size());
  Pasted pasted = read_path(unescaped(address.substr(0, query)), address.substr(address.find('#') + 1));
  std::string more;
  for (std::string_view parameter : split_words(address.substr(query), "?#&")) {
    if (take_opening(parameter, "fen=")) {
      pasted.text = unescaped(parameter);
    } else if (take_opening(parameter, "moves=") || take_opening(parameter, "play=")) {
      more += " moves " + unescaped(parameter);
    } else {
      // The address ends at a space, and what was typed after it goes with the position.
      const std::size_t end = std::min(parameter.find_first_of(kWhiteSpace), parameter.size());
      more += parameter.substr(end);
      parameter = parameter.substr(0, end);
      if (take_opening(parameter, "variant=") || take_opening(parameter, "rules=")) pasted.variant = parameter;
    }
  }
  if (pasted.text.empty()) {
    throw InputError("the address " + quote(address) +
                     " holds no position; give that of an analysis board, or the game's PGN");
  }
  pasted.text += more;
  return pasted;
}

const Rules& rules_of(const Pasted& pasted, RulesChoice choice) {
  if (choice.overrides_text) return *choice.rules;
  if (const auto name =
          pasted.text.find("variant") != std::string::npos ? epd_operand(pasted.text, "variant") : std::nullopt) {
    if (const Rules* const rules = rules_known_as(*name)) return *rules;
  }
  // Lichess uses "standard" and "fromPosition" for any board that has just been set up, so they name no rules.
  const bool is_named = !pasted.variant.empty() && pasted.variant != "standard" && pasted.variant != "fromPosition";
  return is_named ? rules_named(pasted.variant) : *choice.rules;
}

// Takes off a tag's brackets, a protocol's words and quotation marks.
std::string unwrapped(std::string_view text) {
  text = trimmed(text);
  const bool is_tag = take_opening(text, "[");
  for (const std::string_view opening : {"position ", "setboard ", "fen:", "fen ", "fen\t"})
    take_opening(text, opening);
  std::string closers = is_tag ? "]" : "";
  if (text.find_first_of("\"'`") == 0) closers.insert(0, 1, text.front());
  std::string bare(text.substr(closers.size() - (is_tag ? 1 : 0)));
  for (const char closer : closers) {
    if (const std::size_t place = bare.find(closer); place != std::string::npos) bare[place] = ' ';
  }
  return bare;
}

Pasted read_pasted(std::string_view text) {
  const std::string bare(trimmed(unwrapped(with_ascii_punctuation(text))));
  return is_address(bare) ? read_address(bare) : Pasted{bare};
}

}  // namespace

const Rules& rules_of_text(std::string_view text, RulesChoice choice) {
  return rules_of(read_pasted(text.substr(0, kLongestFen)), choice);
}

std::vector<Position> read_position(std::string_view text, RulesChoice choice, const Board& board) {
  // parse_fen throws the error for a text that is too long.
  if (text.size() > kLongestFen) return {parse_fen(text, *choice.rules)};
  Pasted pasted = read_pasted(text);
  const Rules& rules = rules_of(pasted, choice);
  std::string_view rest = pasted.text;
  if (take_opening(rest, "startpos")) {
    rest.remove_prefix(rest.starts_with('_') ? 1 : 0);
    if (!rest.empty() && !equals_ignoring_case(rest.substr(0, 4), "move") && rest.find_first_of("#;") != 0) {
      throw InputError("only the word moves may follow startpos, and not " + quote(rest));
    }
    pasted.text = to_fen(start_position(rules, board)) + ' ' + std::string(rest);
  }

  const auto [start, moves] = parse_fen_and_moves(pasted.text, rules);
  std::vector game{start};
  for (const std::string& word : moves) {
    const std::string_view move = without_move_number(word);
    if (move.empty() || move == "moves" || std::ssize(game) - 1 == pasted.shown_ply) continue;
    try {
      game.push_back(game.back().after(parse_move(game.back(), move)));
    } catch (const InputError& error) {
      throw InputError("move " + std::to_string(game.size()) + " of the list: " + error.what());
    }
  }
  return game;
}

bool is_meant_as_position(std::string_view text) {
  const std::string bare = unwrapped(with_ascii_punctuation(text.substr(0, kLongestFen)));
  std::string_view start = trimmed(bare);
  return is_address(start) || take_opening(start, "startpos") ||
         std::ranges::count(start.substr(0, start.find_first_of(kWhiteSpace)), '/') >= 2;
}

bool is_remark(std::string_view line) { return trimmed(line).starts_with('#'); }

}  // namespace antibase::inline core
