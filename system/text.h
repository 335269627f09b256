// Turns the bytes of a text file into UTF-8. Every failure throws std::system_error.
//
// The system's converter does the decoding, but must be told the encoding, and a text file does not name its own. So
// this is the one place that chooses: a file that starts with UTF-16's byte order mark is UTF-16, and in any other a
// line that is not valid UTF-8 is Windows-1252, the superset of Latin-1 in which PGN is often written. The choice is
// made for each line because collections of games are joined from files of both kinds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "system/file.h"

namespace antibase::system {

enum class Encoding : std::uint8_t { kUtf8, kUtf16Little, kUtf16Big, kWindows1252 };

constexpr std::size_t unit_bytes(Encoding encoding) {
  return encoding == Encoding::kUtf16Little || encoding == Encoding::kUtf16Big ? 2 : 1;
}

struct DecodedText {
  std::string text;
  bool is_valid = true;  // false if some bytes had to be replaced by U+FFFD
};

// The system's converter: iconv, or on Windows MultiByteToWideChar.
DecodedText to_utf8(std::string_view bytes, Encoding encoding);

// The kind of UTF-16 that the byte order mark at the start names, or else kUtf8.
Encoding marked_encoding(std::string_view bytes);

// Reads a file or a pipe, and converts it if it is UTF-16. So in what it gives, a line ends at the byte CR or LF.
class TextInput {
 public:
  // `start` holds the bytes that have already been read from the file. If that is all of them, it may be closed.
  TextInput(File file, std::string start) : file_(std::move(file)), pending_(std::move(start)) {}

  // Waits only until it has something to give. An empty string means the end of the input.
  std::string read();

 private:
  std::string take_whole_characters();

  File file_;
  std::string pending_;
  std::optional<Encoding> encoding_;
};

// One line of what a TextInput gave, as UTF-8 and without byte order marks.
std::string decode_line(std::string_view bytes);

// Replaces every occurrence of `part`, which must not be empty.
void replace_all(std::string& text, std::string_view part, std::string_view replacement);

}  // namespace antibase::system
