// The lines that a player types. On a terminal they can be edited, and Tab completes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/line_reader.h"

namespace antibase::app {

class Keyboard {
 public:
  Keyboard();

  // Reads one line, or returns nothing at the end of the input. Tab completes the first word from `first_words`, and
  // any later word as a file name.
  std::optional<std::string> read(const std::string& prompt, std::vector<std::string> first_words);

 private:
  bool is_terminal_;
  system::LineReader lines_;
};

// Returns the file name that was typed at the prompt. It removes quotes and expands "~/", as a shell would have. Throws
// InputError if the text is empty.
std::string file_named(std::string_view text);

}  // namespace antibase::app
