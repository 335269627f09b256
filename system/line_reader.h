// Reads text a line at a time, as editors and shells save it: any line ending, and UTF-8 or UTF-16 with its mark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

namespace antibase {

class LineReader {
 public:
  // A longer line comes back cut to one character more than `longest`, so that the caller can tell.
  LineReader(std::FILE* input, std::size_t longest) : input_(input), longest_(longest) {}

  // Skips blank lines. It waits for nothing beyond the end of the line that it returns.
  std::optional<std::string> next();

  int line_number() const { return line_number_; }

 private:
  enum class Encoding : std::uint8_t { kUnknown, kBytes, kLittleEndian, kBigEndian };

  int next_byte();
  int next_character();

  std::FILE* input_;
  std::size_t longest_;
  Encoding encoding_ = Encoding::kUnknown;
  int line_number_ = 0;
  int held_back_ = EOF;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace antibase
