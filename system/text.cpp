#include "system/text.h"

#include <array>
#include <system_error>
#include <utility>

namespace antibase::system {

Encoding marked_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return Encoding::kUtf16Little;
  return bytes.starts_with("\xFE\xFF") ? Encoding::kUtf16Big : Encoding::kUtf8;
}

std::string TextInput::read() try {
  std::string text;
  while ((text = take_whole_characters()).empty() && file_.is_open()) {
    std::array<char, 4096> bytes{};
    const std::size_t size = file_.read_some(bytes);
    if (size == 0) file_ = File();
    pending_.append(bytes.data(), size);
  }
  return text;
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "cannot read the input");
}

// A read may end within the byte order mark, within a unit of UTF-16, or between the two units of a surrogate pair.
std::string TextInput::take_whole_characters() {
  if (!encoding_) {
    if (file_.is_open() && (pending_.empty() || pending_ == "\xFF" || pending_ == "\xFE")) return {};
    encoding_ = marked_encoding(pending_);
  }
  if (encoding_ == Encoding::kUtf8) return std::exchange(pending_, {});
  std::size_t size = pending_.size() - (pending_.size() % 2);
  const std::size_t high_byte = size - (encoding_ == Encoding::kUtf16Big ? 2 : 1);
  if (size > 0 && file_.is_open() && (pending_[high_byte] & 0xFC) == 0xD8) size -= 2;
  const std::string whole = pending_.substr(0, size);
  pending_.erase(0, size);
  return to_utf8(whole, *encoding_).text;
}

std::string decode_line(std::string_view bytes) {
  DecodedText line = to_utf8(bytes, Encoding::kUtf8);
  if (!line.is_valid) line = to_utf8(bytes, Encoding::kWindows1252);
  replace_all(line.text, "\xEF\xBB\xBF", "");
  return line.text;
}

void replace_all(std::string& text, std::string_view part, std::string_view replacement) {
  std::string changed;
  std::size_t start = 0;
  for (std::size_t found = 0; (found = text.find(part, start)) != std::string::npos; start = found + part.size()) {
    changed.append(text, start, found - start).append(replacement);
  }
  if (start > 0) text = changed.append(text, start);
}

}  // namespace antibase::system
