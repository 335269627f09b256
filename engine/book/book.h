// An opening book, which maps positions to moves. Its text is EPD, as docs/engine.md describes. A book never changes
// once it is read, so threads may share it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/position.h"
#include "engine/evaluation/score.h"

namespace antibase::engine {

struct BookMove {
  Move move;
  Score score = 0;
};

class Book {
 public:
  static constexpr std::uint64_t kMostFileBytes = std::uint64_t{64} << 20;

  // Both throw InputError, which names any bad line. If two lines have the same position, the first one counts.
  static Book parse(std::string_view text);
  static Book read(const std::filesystem::path& path);

  // Formats one line of a book, with its line feed.
  static std::string line_for(const Position& position, const BookMove& entry);

  // Empty if the book has no legal move for the position. Nothing has checked a book's scores, so they are clamped to
  // the range of estimates, and never count as proofs.
  std::optional<BookMove> find(const Position& position) const;

  std::size_t size() const { return moves_.size(); }

 private:
  void add_line(std::string_view line);

  // The key is the rule set and the position's hash.
  std::map<std::pair<const Rules*, std::uint64_t>, BookMove> moves_;
};

// The built-in book, from data/book.epd.
Book standard_book();

}  // namespace antibase::engine
