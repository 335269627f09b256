#include "system/line_reader.h"

#include <utility>

namespace antibase::system {
namespace {

// Control-Z ends some files from DOS.
bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\f\v\x1A") == std::string_view::npos; }

}  // namespace

bool LineReader::has_input() {
  if (taken_ == buffer_.size()) {
    buffer_ = input_.read();
    taken_ = 0;
  }
  return !buffer_.empty();
}

std::string LineReader::next_line() {
  std::string bytes;
  while (!(at_end_ = !has_input())) {
    const char byte = buffer_[taken_++];
    if (std::exchange(after_carriage_return_, byte == '\r') && byte == '\n') continue;
    if (byte == '\n' || byte == '\r') break;
    if (bytes.size() <= longest_) bytes += byte;
  }
  ++line_number_;
  std::string line = decode_line(bytes);
  if (bytes.size() > longest_) line.resize(longest_ + 1, ' ');
  return line;
}

std::optional<std::string> LineReader::next() {
  while (!at_end_) {
    if (std::string line = next_line(); line.size() > longest_ || !is_blank(line)) return line;
  }
  return std::nullopt;
}

std::string LineReader::plain_text(std::string_view bytes) {
  LineReader lines(File(), std::string::npos, std::string(bytes));
  std::string text = lines.next_line();
  while (!lines.at_end_) text.append("\n").append(lines.next_line());
  replace_all(text, "\xC2\xA0", " ");
  if (text.ends_with('\x1A')) text.pop_back();
  return text;
}

}  // namespace antibase::system
