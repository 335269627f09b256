#include "game/saves/pgn_scanner.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::game {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kResults{{{"1-0", "1-0"},
                                                                                 {"1:0", "1-0"},
                                                                                 {"0-1", "0-1"},
                                                                                 {"0:1", "0-1"},
                                                                                 {"1/2-1/2", "1/2-1/2"},
                                                                                 {"1/2:1/2", "1/2-1/2"},
                                                                                 {"0.5-0.5", "1/2-1/2"},
                                                                                 {"1/2", "1/2-1/2"},
                                                                                 {"*", "*"}}};

// The length of the quotation mark, straight or curled, that the text starts with.
std::size_t quotation_mark(std::string_view text) {
  if (text.starts_with('"')) return 1;
  return text.starts_with('\xE2') && with_ascii_punctuation(text.substr(0, 3)) == "\"" ? 3 : 0;
}

// Where the value starts, if the text starts as in: [Name "
std::size_t start_of_tag_value(std::string_view text) {
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_+#=:-").find(static_cast<char>(letter)) != kNowhere;
  };
  const std::size_t name = text.find_first_not_of(" \t", 1);
  if (!text.starts_with('[') || name == kNowhere || !is_in_name(text[name])) return kNowhere;
  const auto name_end =
      static_cast<std::size_t>(std::ranges::find_if_not(text.substr(name), is_in_name) - text.begin());
  const std::size_t mark = std::min(text.find_first_not_of(" \t", name_end), text.size());
  const std::size_t length = quotation_mark(text.substr(mark));
  return length > 0 ? mark + length : kNowhere;
}

// The offset within a comment at which another game starts, if any. A game that was cut off in a comment must not
// swallow the next.
std::size_t start_of_swallowed_game(std::string_view comment) {
  const std::size_t tag = comment.find("[Event \"");
  const std::size_t line_end = comment.find('\n', tag);
  return line_end != kNowhere && start_of_tag_value(comment.substr(line_end + 1)) != kNowhere ? tag : kNowhere;
}

// Looks for a game at `place`, and then at the start of each later line.
std::size_t start_of_next_game(std::string_view text, std::size_t place) {
  while ((place = text.find_first_not_of(kWhiteSpace, place)) != kNowhere && !starts_game(text.substr(place))) {
    place = text.find('\n', place);
  }
  return place;
}

std::size_t start_of_first_game(std::string_view text) {
  const std::size_t start = text.find_first_not_of(kWhiteSpace);
  const bool is_title = start != kNowhere && std::string_view("[{;%").find(text[start]) == kNowhere;
  return is_title ? start_of_next_game(text, start) : start;
}

// Comments that follow a result with no blank line between belong to its game. Returns where that ends.
std::size_t end_of_last_comments(std::string_view text, PgnScanner& scanner) {
  while (true) {
    const std::size_t end = scanner.place();
    const std::size_t next = text.find_first_not_of(kWhiteSpace, end);
    const bool is_comment = next != kNowhere && (text[next] == '{' || text[next] == ';');
    if (!is_comment || std::ranges::count(text.substr(end, next - end), '\n') > 1) return end;
    scanner.go_to(end);
    if (scanner.next().type != PgnToken::kComment) return end;
  }
}

std::string men_and_turn(std::string_view fen) {
  const std::vector<std::string_view> fields = split_words(fen);
  return std::string(text_of(Words(fields).first(std::min<std::size_t>(fields.size(), 2))));
}

// Tells where one game's tags give way to the next game's, with no moves or blank line between.
class TagRepeats {
 public:
  // `end` is that of the token before. Lichess has written a tag twice in one game, so the games part at a second Event
  // or FEN only if some tag then has another value.
  std::optional<std::size_t> end_of_game_at(const PgnToken& tag, std::size_t end) {
    const std::string value = tag.tag_name == "FEN" ? men_and_turn(tag.text) : tag.text;
    const auto [earlier, is_new] = values_.try_emplace(tag.tag_name, value);
    if (is_new) return std::nullopt;
    if (!first_repeat_ && (tag.tag_name == "Event" || tag.tag_name == "FEN")) first_repeat_ = end;
    return earlier->second != value ? first_repeat_ : std::nullopt;
  }

  bool has(const std::string& name) const { return values_.contains(name); }

 private:
  std::map<std::string, std::string> values_;
  std::optional<std::size_t> first_repeat_;
};

// A game ends with its result, or where another's tags start. The scanner is left where the next may start.
std::size_t end_of_game(std::string_view text, PgnScanner& scanner) {
  TagRepeats tags;
  bool has_moves = false;
  bool has_broken_tag = false;
  int depth = 0;
  for (std::size_t end = scanner.place();; end = scanner.place()) {
    const PgnToken token = scanner.next();
    if (token.type == PgnToken::kEnd) return end;
    if (token.type == PgnToken::kResult && depth == 0) return end_of_last_comments(text, scanner);
    if (token.type == PgnToken::kTag) {
      const bool after_gap = std::ranges::count(text.substr(end, token.start - end), '\n') > 1;
      const bool starts_anew = has_moves || (after_gap && (tags.has(token.tag_name) || has_broken_tag));
      if (const std::optional<std::size_t> game_end = starts_anew ? end : tags.end_of_game_at(token, end)) {
        scanner.go_to(*game_end);
        return *game_end;
      }
    }
    if (token.type == PgnToken::kOpen) ++depth;
    if (token.type == PgnToken::kClose && depth > 0) --depth;
    has_broken_tag = has_broken_tag || token.type == PgnToken::kBracketed || token.type == PgnToken::kFault;
    has_moves = has_moves || token.type == PgnToken::kWord;
  }
}

}  // namespace

bool starts_game(std::string_view text) {
  return start_of_tag_value(text) != kNowhere || text.starts_with("1.") || text.starts_with("1)");
}

std::optional<std::string_view> result_in(std::string_view word) {
  const std::string plain = without_spaces(with_ascii_punctuation(word));
  for (const auto& [written, result] : kResults) {
    if (plain == written) return result;
  }
  return std::nullopt;
}

void PgnScanner::go_to(std::size_t place) {
  place_ = place;
  waiting_.clear();
}

std::string_view PgnScanner::take_until(std::string_view stops) {
  const std::string_view taken = text_.substr(place_, text_.find_first_of(stops, place_) - place_);
  place_ += taken.size();
  return taken;
}

PgnToken PgnScanner::next() {
  while (waiting_.empty()) {
    const std::size_t start = text_.find_first_not_of(kWhiteSpace, place_);
    if (start == kNowhere) return {PgnToken::kEnd, text_.size()};
    place_ = start;
    switch (text_[start]) {
      case '{': return take_comment();
      case '[': return take_bracketed();
      case ';':
      case '%': return {PgnToken::kComment, start, std::string(trimmed(take_until("\n").substr(1)))};
      case '(': return {PgnToken::kOpen, place_++};
      case ')': return {PgnToken::kClose, place_++};
      default: take_words();
    }
  }
  PgnToken token = std::move(waiting_.front());
  waiting_.pop_front();
  return token;
}

PgnToken PgnScanner::take_comment() {
  const std::size_t start = place_;
  std::size_t end = start + 1;
  bool is_nested = false;
  // It goes from brace to brace, so that a file of comments that are never closed is read only once.
  for (std::size_t from = end; true; from = end + 1) {
    end = std::min(text_.find_first_of("{}", from), text_.size());
    if (end < text_.size() && text_[end] == '}') break;
    const std::size_t next_game = start_of_swallowed_game(text_.substr(from, end - from));
    if (next_game != kNowhere || end == text_.size()) {
      place_ = next_game != kNowhere ? from + next_game : end;
      return {PgnToken::kFault, start, "a comment is not closed"};
    }
    is_nested = true;
  }
  if (const std::size_t outer = is_nested && !moves_follow(end + 1) ? end_of_nested_comment(start) : kNowhere;
      outer != kNowhere)
    end = outer;
  place_ = end + 1;
  return {PgnToken::kComment, start, std::string(trimmed(text_.substr(start + 1, end - start - 1)))};
}

// The standard ends a comment at the first closing brace, but people nest them.
std::size_t PgnScanner::end_of_nested_comment(std::size_t start) {
  int depth = 0;
  for (std::size_t brace = start; braces_nest_ && brace != kNowhere; brace = text_.find_first_of("{}", brace + 1)) {
    depth += text_[brace] == '{' ? 1 : -1;
    if (depth == 0) return brace;
  }
  braces_nest_ = false;
  return kNowhere;
}

PgnToken PgnScanner::take_bracketed() {
  const std::size_t start = place_;
  const std::size_t value = start_of_tag_value(text_.substr(start));
  if (value == kNowhere) {
    ++place_;
    take_until("[]\n");
    if (text_.substr(place_).starts_with(']')) ++place_;
    return {PgnToken::kBracketed, start, std::string(text_.substr(start, place_ - start))};
  }
  const std::string_view head = text_.substr(start + 1, value - 1);
  PgnToken tag{PgnToken::kTag, start, "", std::string(trimmed(head.substr(0, head.find_first_of("\"\xE2"))))};
  for (place_ = start + value; place_ < text_.size() && text_[place_] != '\n'; ++place_) {
    const std::string_view rest = text_.substr(place_);
    // Some programs leave quotes in a value unescaped, so it ends only at one that a bracket follows.
    const std::size_t mark = quotation_mark(rest);
    const std::size_t after = mark > 0 ? rest.find_first_not_of(" \t", mark) : kNowhere;
    if (after != kNowhere && rest[after] == ']' &&
        (mark == 1 || !head.ends_with('"') || rest.substr(after + 1).starts_with('\n'))) {
      place_ += after + 1;
      return tag;
    }
    // Nor do they escape the backslash that ends a path.
    if ((rest.starts_with("\\\"") || rest.starts_with("\\\\")) && !rest.starts_with("\\\"]\n")) ++place_;
    tag.text += text_[place_];
  }
  return {PgnToken::kFault, start, "the tag " + quote(tag.tag_name) + " is not closed"};
}

// One run of letters may hold several words, as "e3,b5" and "Bxb5*" do.
void PgnScanner::take_words() {
  const std::size_t start = place_;
  // As in "1 - 0".
  const std::string_view line = text_.substr(start, std::min<std::size_t>(text_.substr(start, 20).find('\n'), 20));
  if (const auto result = line.size() < 20 ? result_in(line) : std::nullopt) {
    place_ += trimmed(line).size();
    waiting_.push_back({PgnToken::kResult, start, std::string(*result)});
    return;
  }
  take_until(" \t\n\r\f\v{;()[");
  const std::string_view after = text_.substr(place_, 3);
  if (after.size() == 3 && after[0] == '(' && after[2] == ')' && kind_of_letter(after[1])) place_ += after.size();
  const std::string plain = with_ascii_punctuation(text_.substr(start, place_ - start));
  for (std::string_view word : split_words(plain, " ,")) {
    word = word.substr(0, word.find_last_not_of('.') + 1);
    const auto* const result =
        std::ranges::find_if(kResults, [word](const auto& one) { return word.ends_with(one.first); });
    if (result != kResults.end()) word.remove_suffix(result->first.size());
    if (!word.empty()) waiting_.push_back({PgnToken::kWord, start, std::string(word)});
    // A star on a move in the middle of a game marks a footnote.
    if (result != kResults.end() && (word.empty() || !moves_follow(place_))) {
      waiting_.push_back({PgnToken::kResult, start, std::string(result->second)});
    }
  }
}

bool PgnScanner::moves_follow(std::size_t place) const {
  const std::vector<std::string_view> words = split_words(text_.substr(place, 40));
  // Move 1 may be the start of another game.
  if (words.empty() || (words[0].starts_with("1.") && !words[0].starts_with("1.."))) return false;
  return without_move_number(words[0]).empty() || looks_like_move(without_move_number(words[0]));
}

std::vector<PgnExtent> find_pgn_games(std::string_view text) {
  std::vector<PgnExtent> games;
  std::size_t start = start_of_first_game(text);
  for (PgnScanner scanner(text); start != kNowhere; start = start_of_next_game(text, scanner.place())) {
    scanner.go_to(start);
    games.push_back({start, end_of_game(text, scanner)});
  }
  return games;
}

bool has_pgn_game(std::string_view text) { return start_of_first_game(text) != kNowhere; }

bool is_one_pgn_game(std::string_view text) {
  const std::vector<PgnExtent> games = find_pgn_games(text);
  return games.size() == 1 && trimmed(text.substr(games[0].start, games[0].end - games[0].start)) == trimmed(text);
}

}  // namespace antibase::game
