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

bool LineReader::take_byte(std::string& bytes) {
  while (!(at_end_ = !has_input())) {
    const char byte = buffer_[taken_++];
    if (std::exchange(after_carriage_return_, byte == '\r') && byte == '\n') continue;
    if (byte == '\n' || byte == '\r') break;
    bytes += byte;
    return true;
  }
  return false;
}

std::string LineReader::next_line() {
  std::string bytes;
  while (take_byte(bytes)) {
    if (bytes.size() - 1 > longest_) bytes.pop_back();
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

bool LineReader::append_plain_line(std::string& text) {
  std::string bytes;
  bool goes_on = true;
  // A part ends with an ASCII byte if it can, so that no character is split.
  const auto is_full = [&] {
    return bytes.size() > longest_ && (static_cast<unsigned char>(bytes.back()) < 0x80 || bytes.size() / 2 > longest_);
  };
  while (goes_on && !is_full()) goes_on = take_byte(bytes);
  std::string line = decode_line(bytes);
  replace_all(line, "\xC2\xA0", " ");
  if (at_end_ && line.ends_with('\x1A')) line.pop_back();
  text += line;
  if (!goes_on && !at_end_) text += '\n';
  return !at_end_;
}

std::string LineReader::plain_text(std::string_view bytes) {
  LineReader lines(File(), std::string::npos, std::string(bytes));
  std::string text;
  while (lines.append_plain_line(text)) {
  }
  return text;
}

}  // namespace antibase::system
