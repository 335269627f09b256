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

// For a file: it gives the line that this place in the text is on.
InputError error_at(std::string_view text, std::size_t place, const std::string& cause);

// A user's text for a message: in quotes, cut if long, and with every byte outside printable ASCII escaped.
std::string quote(std::string_view text);

}  // namespace antibase
