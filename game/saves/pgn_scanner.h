// Splits PGN into tokens, and a file into games. It reports bad text as a token and does not throw, so that one bad
// game does not hide the others.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace antibase::game {

struct PgnToken {
  enum Type : std::uint8_t {
    kEnd,
    kTag,
    kComment,
    kBracketed,  // in square brackets, but not a tag
    kWord,
    kResult,
    kOpen,
    kClose,
    kFault,  // its text is the cause
  };

  Type type = kEnd;
  std::size_t start = 0;
  std::string text{};
  std::string tag_name{};
};

class PgnScanner {
 public:
  // The text must outlive the scanner.
  explicit PgnScanner(std::string_view text, std::size_t start = 0) : text_(text), place_(start) {}

  PgnToken next();

  // The offset of the end of the last token.
  std::size_t place() const { return place_; }
  void go_to(std::size_t place);

 private:
  std::string_view take_until(std::string_view stops);
  PgnToken take_comment();
  std::size_t end_of_nested_comment(std::size_t start);
  PgnToken take_bracketed();
  void take_words();
  bool moves_follow(std::size_t place) const;

  std::string_view text_;
  std::size_t place_;
  std::deque<PgnToken> waiting_;
  bool braces_nest_ = true;
};

// PGN's spelling of a result, if the word is any usual way to write one.
std::optional<std::string_view> result_in(std::string_view word);

// Whether the text starts with a tag or a first move.
bool starts_game(std::string_view text);

struct PgnExtent {
  std::size_t start = 0;
  std::size_t end = 0;
};

// The offsets of each game in the text. Other text, such as titles, may lie between the games.
std::vector<PgnExtent> find_pgn_games(std::string_view text);
bool has_pgn_game(std::string_view text);

// Whether the text is one game, with only white space around it.
bool is_one_pgn_game(std::string_view text);

}  // namespace antibase::game
