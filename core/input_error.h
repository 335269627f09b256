// The error for text or a position that the user must correct.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace antibase {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// For a file. Lines count from 1.
inline InputError error_at_line(std::size_t line, const std::string& cause) {
  return InputError{"line " + std::to_string(line) + ": " + cause};
}

// A user's text for a message: in quotes, cut if long, and with every byte outside printable ASCII escaped.
std::string quote(std::string_view text);

}  // namespace antibase
