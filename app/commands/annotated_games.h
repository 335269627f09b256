// Prints a game as `analyse` does by default: as PGN with the review written into it, or as JSON.
#pragma once

#include "analysis/review/many_games.h"
#include "app/settings.h"

namespace antibase::app {

// A game that has no findings is copied unchanged, and `error` says why. `names_file` adds the file's name to the
// summary on standard error.
void print_annotated(const Settings& settings, analysis::ReviewedGame& reviewed, const std::string& file,
                     const std::string& error, bool names_file);

}  // namespace antibase::app
