// Splits text into lines, which may end with LF, CR LF or CR. They come as UTF-8, decoded by system/text.h.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "system/text.h"

namespace antibase::system {

// For one thread.
class LineReader {
 public:
  // A line of more than `longest` bytes comes back cut to `longest` + 1, so that the caller can tell.
  // `start` holds the bytes that have already been read from the input. If that is all of them, it may be closed.
  LineReader(File input, std::size_t longest, std::string start = {})
      : input_(std::move(input), std::move(start)), longest_(longest) {}

  // The next line that is not blank, or nothing at the end. It waits for no input beyond that line, so it suits a pipe
  // whose writer awaits an answer. Throws std::system_error.
  std::optional<std::string> next();

  // The number of the line that `next` last returned, counted from 1 and with the blank lines.
  int line_number() const { return line_number_; }

  // Appends the next line, blank or not, with an LF if it had any line ending. No-break spaces become plain ones, and a
  // final Control-Z is dropped. A line of more than `longest` bytes comes in several parts. Returns whether more may
  // follow. Throws std::system_error.
  bool append_plain_line(std::string& text);

  // Decodes a whole file in that way.
  static std::string plain_text(std::string_view bytes);

 private:
  bool has_input();
  std::string next_line();

  // Appends the next byte of the line. Returns false at the end of the line.
  bool take_byte(std::string& bytes);

  TextInput input_;
  std::size_t longest_;
  std::string buffer_;
  std::size_t taken_ = 0;
  int line_number_ = 0;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace antibase::system
