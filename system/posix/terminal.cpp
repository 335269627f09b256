#include "system/terminal.h"

#include <langinfo.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <clocale>
#include <string_view>

namespace antibase::system {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_columns(std::FILE* stream) {
  winsize size{};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// NOLINTBEGIN(concurrency-mt-unsafe): the locale is set before there are threads
void adopt_users_character_set() { static_cast<void>(std::setlocale(LC_CTYPE, "")); }

bool terminal_takes_utf8() { return std::string_view(nl_langinfo(CODESET)) == "UTF-8"; }
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace antibase::system
