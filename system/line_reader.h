// Reads text as editors and shells save it, with any line endings, and gives it as UTF-8 without byte order marks.
//
// It is UTF-16 if it starts with that mark. Otherwise each line is UTF-8, or else Windows-1252, which covers Latin-1:
// collections of games are joined from files of both.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "system/file.h"
#include "system/text.h"

namespace antibase {

class LineReader {
 public:
  // A longer line comes back cut to one byte more than `longest`, so that the caller can tell.
  // `start` has been read from the input already, which need not be open.
  LineReader(File input, std::size_t longest, std::string start = {})
      : input_(std::move(input)), longest_(longest), buffer_(std::move(start)) {}

  // Skips blank lines. It waits for nothing beyond the end of the line that it returns. Throws std::runtime_error.
  std::optional<std::string> next();

  int line_number() const { return line_number_; }

  // All of a text at once, with line feeds, a space for a no-break space, and no final Control-Z.
  static std::string plain_text(std::string_view bytes);

 private:
  bool has_bytes(std::size_t size);
  Encoding marked_encoding();
  std::string next_line();

  File input_;
  std::size_t longest_;
  std::string buffer_;
  std::size_t taken_ = 0;
  std::optional<Encoding> encoding_;
  int line_number_ = 0;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace antibase
