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

  // Tab completes the first word from `first_words`, and a later one as a file's name. Empty at the end of the input.
  std::optional<std::string> read(const std::string& prompt, std::vector<std::string> first_words);

 private:
  bool is_terminal_;
  system::LineReader lines_;
};

// As typed at the prompt, where no shell has seen it. Throws InputError if it is empty.
std::string file_named(std::string_view text);

}  // namespace antibase::app
