#include "system/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace antibase::system {

DecodedText to_utf8(std::string_view bytes, Encoding encoding) {
  constexpr std::array kNames{"UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"};
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  // No byte becomes more than three.
  DecodedText decoded{std::string(3 * bytes.size(), '\0')};
  const char* const name = kNames[static_cast<int>(encoding)];
  iconv_t converter = iconv_open("UTF-8", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw std::system_error(errno, std::generic_category(), name);
  char* input = const_cast<char*>(bytes.data());
  char* output = decoded.text.data();
  std::size_t unread = bytes.size();
  std::size_t room = decoded.text.size();
  while (unread > 0 && iconv(converter, &input, &unread, &output, &room) == static_cast<std::size_t>(-1)) {
    const std::size_t skipped = std::min(unit_bytes(encoding), unread);
    input += skipped;
    unread -= skipped;
    output += kReplacement.copy(output, room);
    room -= kReplacement.size();
    decoded.is_valid = false;
  }
  iconv_close(converter);
  decoded.text.resize(decoded.text.size() - room);
  return decoded;
}

}  // namespace antibase::system
