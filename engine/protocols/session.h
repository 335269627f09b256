// The engine's side of a conversation with a GUI.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/engine.h"

namespace antibase {

// Speaks XBoard if the first line is one of its greetings, and else UCI, until a quit or the end of the input.
// `write` is called with one line at a time, by one thread at a time.
void run_session(Engine& engine, const std::string& default_folder,
                 const std::function<std::optional<std::string>()>& read_line,
                 const std::function<void(std::string_view)>& write);

}  // namespace antibase
