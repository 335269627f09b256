// Errors as the visitors of a public server see them.
#pragma once

#include <exception>
#include <string>

namespace antibase::app {

// Says what went wrong, with no path and no command. An error's own text is used only if its type cannot name a file.
std::string public_message(const std::exception& error);

}  // namespace antibase::app
