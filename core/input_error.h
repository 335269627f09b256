// The error for a text or a position that the user must correct. It is how core/ reports every failure.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace antibase::inline core {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An error about a file, which names the line of `text` that has the byte offset `place`. The text starts
// on the file's line `first_line`.
InputError error_at(std::string_view text, std::size_t place, const std::string& cause, std::size_t first_line = 1);

// Makes a user's text safe to put in a message: it is quoted, it is cut if long, and every byte outside printable ASCII
// is escaped.
std::string quote(std::string_view text);

}  // namespace antibase::inline core
