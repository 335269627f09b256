// An opening book: a move for each of some positions. docs/engine.md describes its text.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/position.h"
#include "engine/evaluation/score.h"

namespace antibase {

struct BookMove {
  Move move;
  Score score = 0;
};

class Book {
 public:
  static constexpr std::uint64_t kMostFileBytes = std::uint64_t{64} << 20;

  // Both throw InputError, which names the line. Of two lines with one position, the first counts.
  static Book parse(std::string_view text);
  static Book read(const std::filesystem::path& path);

  // With its line feed.
  static std::string line_for(const Position& position, const BookMove& entry);

  // Nothing has checked a book's scores, so they are estimates at most.
  std::optional<BookMove> find(const Position& position) const;

  std::size_t size() const { return moves_.size(); }

 private:
  void add_line(std::string_view line);

  std::map<std::pair<const Rules*, std::uint64_t>, BookMove> moves_;
};

// That of data/book.epd.
Book standard_book();

}  // namespace antibase
