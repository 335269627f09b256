// Whether the standard streams are a terminal, and what it can show.
#pragma once

#include <cstddef>
#include <cstdio>

namespace antibase::system {

bool is_terminal(std::FILE* stream);

// The terminal's width, or 80 if the stream is not a terminal.
std::size_t terminal_columns(std::FILE* stream);

// Takes the locale's character set from the environment, which the line editor and `terminal_takes_utf8` both need.
// Call it before any other thread starts.
void adopt_users_character_set();
bool terminal_takes_utf8();

}  // namespace antibase::system
