// The terminal that the standard streams may be joined to.
#pragma once

#include <cstddef>
#include <cstdio>

namespace antibase {

bool is_terminal(std::FILE* stream);

// 80 if the stream is not a terminal.
std::size_t terminal_columns(std::FILE* stream);

// Call it before any other thread runs. A line editor and `terminal_takes_utf8` both need it.
void adopt_users_character_set();
bool terminal_takes_utf8();

}  // namespace antibase
