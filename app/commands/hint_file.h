// Reads the file of `prove --hints`.
#pragma once

#include "analysis/proving/hints.h"
#include "app/settings.h"

namespace antibase::app {

// Takes every move of every game, with the variations. Throws InputError.
analysis::Hints read_hints(const Settings& settings, const std::string& path);

}  // namespace antibase::app
