#include "engine/protocols/session.h"

#include <algorithm>
#include <mutex>

#include "core/words.h"
#include "engine/protocols/protocol.h"

namespace antibase::engine {

void run_session(Engine& engine, const std::string& default_folder,
                 const std::function<std::optional<std::string>()>& read_line,
                 const std::function<void(std::string_view)>& write) {
  std::mutex writing;
  const SendLine send = [&](std::string_view text) {
    // Replace control characters. A line break in a file's name would start a new line of the protocol, and an escape
    // could reach a terminal.
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }, ' ');
    const std::scoped_lock lock(writing);
    write(line);
  };
  Options options(engine, default_folder);
  std::unique_ptr<Protocol> protocol;
  while (const std::optional<std::string> line = read_line()) {
    const std::vector<std::string_view> words = split_words(*line);
    if (words.empty()) continue;
    if (words[0] == "quit") return;
    if (!protocol) {
      const bool is_xboard = words[0] == "xboard" || words[0] == "protover";
      protocol = is_xboard ? make_xboard(engine, options, send) : make_uci(engine, options, send);
    }
    protocol->handle(*line);
  }
  if (protocol) protocol->finish();
}

}  // namespace antibase::engine
