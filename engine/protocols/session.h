// Runs the engine's side of a conversation with a GUI, from the first line to the last.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/engine.h"

namespace antibase::engine {

// Speaks XBoard if the first command is `xboard` or `protover`, and else UCI. It returns at `quit`, or when `read_line`
// returns nothing. `write` is called with one line at a time, and by one thread at a time.
void run_session(Engine& engine, const std::string& default_folder,
                 const std::function<std::optional<std::string>()>& read_line,
                 const std::function<void(std::string_view)>& write);

}  // namespace antibase::engine
