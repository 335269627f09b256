#include "core/input_error.h"

#include <algorithm>

namespace antibase::inline core {

InputError error_at(std::string_view text, std::size_t place, const std::string& cause, std::size_t first_line) {
  return InputError{"line " + std::to_string(first_line + std::ranges::count(text.substr(0, place), '\n')) + ": " +
                    cause};
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string quoted = "'";
  for (const char letter : text.substr(0, kLongest)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && byte <= '~') {
      quoted += letter;
    } else {
      quoted += {'\\', 'x', kHexDigits[byte >> 4], kHexDigits[byte & 15]};
    }
  }
  return quoted + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace antibase::inline core
