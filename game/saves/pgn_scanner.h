// Takes PGN apart into tokens, and a file into games. It refuses nothing, so that one bad game hides no other.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace antibase {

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
  explicit PgnScanner(std::string_view text, std::size_t start = 0) : text_(text), place_(start) {}

  PgnToken next();

  // The end of the last token.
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

// As PGN has it, for any usual way to write one.
std::optional<std::string_view> result_in(std::string_view word);

struct PgnExtent {
  std::size_t start = 0;
  std::size_t end = 0;
};

// Between them may be other text, such as titles.
std::vector<PgnExtent> find_pgn_games(std::string_view text);
bool has_pgn_game(std::string_view text);

// With nothing else but white space.
bool is_one_pgn_game(std::string_view text);

}  // namespace antibase
