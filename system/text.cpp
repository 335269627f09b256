#include "system/text.h"

#include <bit>
#include <optional>

namespace antibase {
namespace {

constexpr char32_t kUnknownCharacter = 0xFFFD;

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

std::u32string from_utf16(std::string_view bytes, bool little_endian) {
  std::u32string text;
  for (std::size_t place = 0; place + 1 < bytes.size(); place += 2) {
    const char32_t low = static_cast<unsigned char>(bytes[place + (little_endian ? 0 : 1)]);
    const char32_t code = low | (static_cast<unsigned char>(bytes[place + (little_endian ? 1 : 0)]) << 8);
    if (code >> 10 == 0xDC00 >> 10 && !text.empty() && text.back() >> 10 == 0xD800 >> 10) {
      text.back() = 0x10000 + ((text.back() & 0x3FF) << 10) + (code & 0x3FF);
    } else {
      text += code;
    }
  }
  return text;
}

// A byte that starts no sound sequence is taken for Latin-1.
std::u32string from_utf8(std::string_view bytes) {
  std::u32string text;
  for (std::size_t place = 0; place < bytes.size();) {
    const auto lead = static_cast<unsigned char>(bytes[place++]);
    const int more = std::countl_one(lead) - 1;
    bool sound = more >= 1 && more <= 3 && place + more <= bytes.size();
    char32_t code = sound ? lead & (0x3F >> more) : 0;
    for (int next = 0; sound && next < more; ++next) {
      const auto byte = static_cast<unsigned char>(bytes[place + next]);
      sound = byte >> 6 == 2;
      code = (code << 6) | (byte & 0x3F);
    }
    text += sound ? code : lead;
    if (sound) place += more;
  }
  return text;
}

void append_utf8(char32_t code, std::string& text) {
  if (is_surrogate(code) || code > 0x10FFFF || code == 0xFFFE || code == 0xFFFF) code = kUnknownCharacter;
  int more = 0;
  for (const char32_t limit : {0x80, 0x800, 0x10000}) more += code >= limit ? 1 : 0;
  text += static_cast<char>(more == 0 ? code : (0xFF80 >> more) | (code >> (6 * more)));
  while (more-- > 0) text += static_cast<char>(0x80 | ((code >> (6 * more)) & 0x3F));
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  const bool little_endian = bytes.starts_with("\xFF\xFE");
  std::string text;
  char32_t previous = 0;
  for (const char32_t code :
       little_endian || bytes.starts_with("\xFE\xFF") ? from_utf16(bytes, little_endian) : from_utf8(bytes)) {
    if (code == '\r') {
      text += '\n';
    } else if (code != 0xFEFF && (code != '\n' || previous != '\r')) {
      append_utf8(code == 0xA0 ? ' ' : code, text);
    }
    previous = code;
  }
  if (text.ends_with('\x1A')) text.pop_back();
  return text;
}

}  // namespace antibase
