#include "game/saves/pgn_moves.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::game {
namespace {

// A variation that is nested deeper than this is kept as text and not replayed. So is every variation once
// kMostUnreadVariations have failed, since each failure is slow.
constexpr int kDeepestVariation = 100;
constexpr int kMostUnreadVariations = 10'000;

struct Sign {
  std::string_view written;
  std::string_view glyph;
};

// The signs that annotators write after a move, with the glyph that PGN has for each. Where one ends as another does,
// the longer comes first.
constexpr auto kSigns = std::to_array<Sign>({
    {"\u203C", "!!"},    {"\u2047", "??"},   {"\u2049", "!?"},   {"\u2048", "?!"},   {"\u25A1", "$7"},
    {"=/\u221E", "$44"}, {"=\u221E", "$44"}, {"\u2BF9", "$44"},  {"\u00A9", "$44"},  {"\u221E", "$13"},
    {"~", "$13"},        {"+=", "$14"},      {"+/=", "$14"},     {"\u2A72", "$14"},  {"=+", "$15"},
    {"=/+", "$15"},      {"\u2A71", "$15"},  {"+/-", "$16"},     {"\u00B1", "$16"},  {"-/+", "$17"},
    {"\u2213", "$17"},   {"+-", "$18"},      {"-+", "$19"},      {"\u2299", "$22"},  {"\u2A00", "$22"},
    {"\u25CB", "$26"},   {"\u27F3", "$32"},  {"\u21BB", "$32"},  {"\u2191", "$36"},  {"\u2192", "$40"},
    {"\u21C6", "$132"},  {"\u21C4", "$132"}, {"\u2295", "$138"}, {"\u2A01", "$138"},
});

// These count only as words of their own, since straight after a square they would be part of a promotion.
constexpr auto kLoneSigns = std::to_array<Sign>({{"=", "$10"}, {"TN", "$146"}, {"N", "$146"}, {"D", "$220"}});

// These stand before the move, and perhaps before its number: "with the idea", "better is" and the like.
constexpr auto kLeadingSigns = std::to_array<Sign>({{"\u2206", "$140"},
                                                    {"\u0394", "$140"},
                                                    {"\u2207", "$141"},
                                                    {"\u2313", "$142"},
                                                    {"\u2264", "$143"},
                                                    {"RR", "$145"}});

// Whether the byte is part of a letter beyond ASCII.
bool is_symbol(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

// Takes one glyph off the end of a word, or gives none.
std::string take_last_glyph(std::string_view& word) {
  for (const auto& [written, glyph] : kSigns) {
    if (!word.ends_with(written)) continue;
    word.remove_suffix(written.size());
    return std::string(glyph);
  }
  for (const auto& [written, glyph] : kLoneSigns) {
    const std::string_view rest = word.substr(0, word.size() - written.size());
    if (!word.ends_with(written) ||
        !(rest.empty() || rest.ends_with('!') || rest.ends_with('?') || is_symbol(rest.back())))
      continue;
    word = rest;
    return std::string(glyph);
  }
  if (const std::size_t dollar = word.rfind('$'); dollar != std::string_view::npos) {
    if (const std::int64_t number = parse_integer(word.substr(dollar + 1)).value_or(-1); number >= 0) {
      word = word.substr(0, dollar);
      return fmt::format("${}", number);
    }
  }
  const std::string_view marks = word.substr(word.find_last_not_of("!?") + 1);
  word.remove_suffix(marks.size());
  return std::string(marks.substr(0, 2));
}

// Takes the glyphs off the end of a word. What is left is a move, or empty.
std::vector<std::string> take_glyphs(std::string_view& word) {
  std::vector<std::string> glyphs;
  for (std::string glyph; !(glyph = take_last_glyph(word)).empty();) glyphs.push_back(glyph);
  std::ranges::reverse(glyphs);
  word = word.substr(0, word.find('$'));
  for (const std::string_view en_passant : {"e.p", "ep"}) {
    if (word.ends_with(en_passant)) word.remove_suffix(en_passant.size());
  }
  if (word != "--" && word.find_first_not_of("+-=/#.") == std::string_view::npos) word = {};
  return glyphs;
}

// Takes the move's number and any leading signs off the start of a word, and gives the signs' glyphs.
std::vector<std::string> take_leading_glyphs(std::string_view& word) {
  std::vector<std::string> glyphs;
  word = without_move_number(word);
  for (const auto& [written, glyph] : kLeadingSigns) {
    if (!word.starts_with(written)) continue;
    glyphs.emplace_back(glyph);
    word = without_move_number(word.substr(written.size()));
  }
  return glyphs;
}

// Annotators use a null move to show a threat. Under some rules it is a legal pass.
bool is_null_move(std::string_view word) {
  return word == "Z0" || word == "<>" || equals_ignoring_case(word, "null") || names_pass(word);
}

// Whether the word belongs to a phrase such as "Black resigns".
bool tells_of_end(std::string_view word) {
  return is_among(lower_cased(word), "white black resigns resigned wins draw drawn agreed");
}

class MoveReader {
 public:
  MoveReader(std::string_view text, std::size_t start) : text_(text), scanner_(text, start) {}

  PgnMoves read(const Position& start, std::size_t first_line) try {
    moves_.main_line = read_line(start, 0);
    return std::move(moves_);
  } catch (const InputError& error) {
    throw error_at(text_, token_.start, error.what(), first_line);
  }

 private:
  // A line being read, with the positions before and after its last move.
  struct LineSoFar {
    Variation variation;
    Position before;
    Position position;
    std::vector<std::string> glyphs_of_next_move{};

    std::vector<std::string>& comments() {
      return variation.moves.empty() ? variation.comments : variation.moves.back().annotation.comments;
    }

    void add(Move move) {
      if (variation.moves.size() == kMostGamePlies) {
        throw InputError(fmt::format("a game may have at most {} plies", kMostGamePlies));
      }
      variation.moves.push_back({.move = move, .shows_clock = false});
      before = std::exchange(position, position.after(move));
    }
  };

  // Returns false at the end of the line. `opening` is where a variation starts.
  bool advance(int depth, std::size_t opening) {
    token_ = scanner_.next();
    if (token_.type == PgnToken::kFault) throw InputError(token_.text);
    if (token_.type == PgnToken::kEnd && depth > 0) {
      token_.start = opening;
      throw InputError("a variation is not closed");
    }
    return token_.type != PgnToken::kEnd && (token_.type != PgnToken::kClose || depth == 0);
  }

  Variation read_line(const Position& start, int depth) {
    const std::size_t opening = token_.start;
    LineSoFar line{{}, start, start};
    // Tokens from one run of letters share a start. If one cannot be replayed, the whole run is kept as text.
    std::size_t run_start = 0;
    std::size_t moves_before_run = 0;
    while (advance(depth, opening)) {
      if (std::exchange(run_start, token_.start) != token_.start) moves_before_run = line.variation.moves.size();
      if (token_.type == PgnToken::kOpen) {
        read_variation(line, depth + 1);
      } else if (token_.type == PgnToken::kResult && depth == 0) {
        moves_.result = token_.text;
      } else if (token_.type != PgnToken::kWord || (depth == 0 && tells_of_end(token_.text))) {
        if (!token_.text.empty()) line.comments().push_back(token_.text);
      } else if (depth == 0 && is_illegal_null_move(line.position)) {
        line.comments().push_back(rest_of_main_line());
      } else if (depth == 0) {
        read_word(line);
      } else if (!could_read_word(line)) {
        while (line.variation.moves.size() > moves_before_run) line.variation.moves.pop_back();
        line.variation.unread = rest_of_variation(token_.start, opening);
        break;
      }
    }
    std::ranges::move(line.glyphs_of_next_move, std::back_inserter(line.comments()));
    return std::move(line.variation);
  }

  void read_variation(LineSoFar& line, int depth) {
    if (line.variation.moves.empty()) {
      line.comments().push_back('(' + rest_of_variation(token_.start + 1, token_.start) + ')');
      return;
    }
    Variation variation;
    if (depth > kDeepestVariation || moves_.unread_variations > kMostUnreadVariations) {
      variation.unread = rest_of_variation(token_.start + 1, token_.start);
    } else {
      variation = read_line(line.before, depth);
    }
    line.variation.moves.back().annotation.variations.push_back(std::move(variation));
  }

  // Skips the rest of the variation, and returns its text.
  std::string rest_of_variation(std::size_t start, std::size_t opening) {
    for (int depth = 1; depth > 0;) {
      if (!advance(depth, opening)) --depth;
      if (token_.type == PgnToken::kOpen) ++depth;
    }
    ++moves_.unread_variations;
    return std::string(text_.substr(start, token_.start - start));
  }

  bool is_illegal_null_move(const Position& position) const {
    std::string_view word = without_move_number(token_.text);
    take_glyphs(word);
    return is_null_move(word) && !legal_moves(position).contains(Move::pass());
  }

  // Skips the rest of the moves, and returns their text up to the result.
  std::string rest_of_main_line() {
    const std::size_t start = token_.start;
    std::size_t end = scanner_.place();
    for (int depth = 0; advance(0, start) && (token_.type != PgnToken::kResult || depth > 0); end = scanner_.place()) {
      if (token_.type == PgnToken::kOpen) ++depth;
      if (token_.type == PgnToken::kClose && depth > 0) --depth;
    }
    if (token_.type == PgnToken::kResult) moves_.result = token_.text;
    moves_.ends_at_null_move = true;
    return std::string(text_.substr(start, end - start));
  }

  bool could_read_word(LineSoFar& line) const try {
    read_word(line);
    return true;
  } catch (const InputError&) {
    return false;
  }

  void read_word(LineSoFar& line) const {
    std::string_view word = token_.text;
    std::ranges::move(take_leading_glyphs(word), std::back_inserter(line.glyphs_of_next_move));
    std::vector<std::string> glyphs = take_glyphs(word);
    if (!word.empty() && std::ranges::all_of(word, is_symbol)) {
      // PGN has no glyph for this symbol, so it is kept as a comment.
      line.comments().emplace_back(word);
    } else if (!word.empty()) {
      std::ranges::move(std::exchange(line.glyphs_of_next_move, {}), std::back_inserter(glyphs));
      // People leave out a pass, and word processors turn it into a dash.
      if (looks_like_move(word) && word.substr(0, 2) != word.substr(2) &&
          legal_moves(line.position).contains(Move::pass())) {
        line.add(Move::pass());
      }
      line.add(parse_move(line.position, is_null_move(word) ? "--" : word));
    }
    std::vector<std::string>& kept =
        line.variation.moves.empty() ? line.comments() : line.variation.moves.back().annotation.glyphs;
    kept.insert(kept.end(), glyphs.begin(), glyphs.end());
  }

  std::string_view text_;
  PgnScanner scanner_;
  PgnToken token_;
  PgnMoves moves_;
};

}  // namespace

PgnMoves read_pgn_moves(std::string_view text, std::size_t first_line, std::size_t start, const Position& position) {
  return MoveReader(text, start).read(position, first_line);
}

}  // namespace antibase::game
