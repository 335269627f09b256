#include "system/line_reader.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace antibase {
namespace {

void replace_all(std::string& text, std::string_view part, std::string_view other) {
  std::string changed;
  std::size_t start = 0;
  for (std::size_t found = 0; (found = text.find(part, start)) != std::string::npos; start = found + part.size()) {
    changed.append(text, start, found - start).append(other);
  }
  if (start > 0) text = changed.append(text, start);
}

// Control-Z ends some files from DOS.
bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\f\v\x1A") == std::string_view::npos; }

}  // namespace

bool LineReader::has_bytes(std::size_t size) try {
  while (buffer_.size() - taken_ < size && input_.is_open()) {
    std::array<char, 4096> bytes{};
    const std::size_t got = input_.read_some(bytes);
    if (got == 0) input_ = File();
    buffer_.erase(0, std::exchange(taken_, 0)).append(bytes.data(), got);
  }
  return buffer_.size() - taken_ >= size;
} catch (const std::system_error& error) {
  throw std::runtime_error("cannot read the input: " + error.code().message());
}

Encoding LineReader::marked_encoding() {
  if (!has_bytes(1) || buffer_.find_first_of("\xFE\xFF") != 0 || !has_bytes(2)) return Encoding::kUtf8;
  if (buffer_.starts_with("\xFF\xFE")) return Encoding::kUtf16Little;
  return buffer_.starts_with("\xFE\xFF") ? Encoding::kUtf16Big : Encoding::kUtf8;
}

std::string LineReader::next_line() {
  if (!encoding_) encoding_ = marked_encoding();
  const Encoding encoding = *encoding_;
  const std::size_t unit = unit_bytes(encoding);
  const std::size_t low_byte = encoding == Encoding::kUtf16Big ? 1 : 0;
  std::string bytes;
  while (!(at_end_ = !has_bytes(unit))) {
    const std::string_view code = std::string_view(buffer_).substr(taken_, unit);
    taken_ += unit;
    const char letter = unit == 1 || code[1 - low_byte] == 0 ? code[low_byte] : '?';
    if (std::exchange(after_carriage_return_, letter == '\r') && letter == '\n') continue;
    if (letter == '\n' || letter == '\r') break;
    if (bytes.size() / unit <= longest_) bytes += code;
  }
  ++line_number_;
  DecodedText line = to_utf8(bytes, encoding);
  if (!line.sound && unit == 1) line = to_utf8(bytes, Encoding::kWindows1252);
  replace_all(line.text, "\xEF\xBB\xBF", "");
  if (bytes.size() / unit > longest_) line.text.resize(longest_ + 1, ' ');
  return line.text;
}

std::optional<std::string> LineReader::next() {
  while (!at_end_) {
    if (std::string line = next_line(); line.size() > longest_ || !is_blank(line)) return line;
  }
  return std::nullopt;
}

std::string LineReader::plain_text(std::string_view bytes) {
  LineReader lines(File(), bytes.size(), std::string(bytes));
  std::string text = lines.next_line();
  while (!lines.at_end_) text.append("\n").append(lines.next_line());
  replace_all(text, "\xC2\xA0", " ");
  if (text.ends_with('\x1A')) text.pop_back();
  return text;
}

}  // namespace antibase
