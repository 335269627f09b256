// Declares the subcommands and options under `antibase jungle`.
#pragma once

#include "app/commands/option_readers.h"
#include "app/jungle/commands.h"

namespace antibase::app {

// Gives a command the options that all have, and says what it does.
using FinishCommand = std::function<void(CLI::App& command, std::function<ExitStatus()> action)>;

// The settings and the options are filled in by parsing, and must outlive the actions.
void add_jungle_commands(CLI::App& program, const Settings& settings, JungleOptions& options,
                         const FinishCommand& finish);

}  // namespace antibase::app
