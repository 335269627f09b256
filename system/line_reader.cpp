#include "system/line_reader.h"

#include <stdexcept>
#include <string_view>
#include <utility>

#include "system/file.h"

namespace antibase {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Control-Z ends some files from DOS.
bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\f\v\x1A") == std::string_view::npos; }

}  // namespace

int LineReader::next_byte() {
  if (held_back_ != EOF) return std::exchange(held_back_, EOF);
  const int byte = at_end_ ? EOF : std::getc(input_);
  at_end_ = byte == EOF;
  return byte;
}

// In UTF-16, a character beyond ASCII comes back as a question mark: no FEN has one.
int LineReader::next_character() {
  const int first = next_byte();
  if (first == EOF || encoding_ == Encoding::kBytes) return first;
  if (encoding_ == Encoding::kUnknown && first != 0xFF && first != 0xFE) {
    encoding_ = Encoding::kBytes;
    return first;
  }
  const int second = next_byte();
  if (second == EOF) return '?';
  if (encoding_ == Encoding::kUnknown) {
    if ((first ^ second) != 1) {
      encoding_ = Encoding::kBytes;
      held_back_ = second;
      return first;
    }
    encoding_ = first == 0xFF ? Encoding::kLittleEndian : Encoding::kBigEndian;
  }
  const int code = encoding_ == Encoding::kLittleEndian ? first | (second << 8) : second | (first << 8);
  if (code == 0xFEFF || code == 0xA0) return ' ';
  return code < 0x80 ? code : '?';
}

std::optional<std::string> LineReader::next() {
  std::string line;
  while (true) {
    const int character = next_character();
    if (std::exchange(after_carriage_return_, character == '\r') && character == '\n') continue;
    if (character != EOF && character != '\n' && character != '\r') {
      if (line.size() <= longest_) line += static_cast<char>(character);
      continue;
    }
    if (std::ferror(input_) != 0) throw std::runtime_error("cannot read the input: " + last_system_error());
    ++line_number_;
    if (line.size() > longest_) return line;
    // It may start any line of files that were joined.
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    if (!is_blank(line)) return line;
    if (character == EOF) return std::nullopt;
    line.clear();
  }
}

}  // namespace antibase
