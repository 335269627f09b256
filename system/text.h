// Turns bytes into UTF-8, with the system's own converter.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace antibase {

enum class Encoding : std::uint8_t { kUtf8, kUtf16Little, kUtf16Big, kWindows1252 };

constexpr std::size_t unit_bytes(Encoding encoding) {
  return encoding == Encoding::kUtf16Little || encoding == Encoding::kUtf16Big ? 2 : 1;
}

struct DecodedText {
  std::string text;
  bool sound = true;  // nothing had to be replaced by U+FFFD
};

DecodedText to_utf8(std::string_view bytes, Encoding encoding);

}  // namespace antibase
