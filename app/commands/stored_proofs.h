// The proofs that `stats` and `verify` go through.
#pragma once

#include <functional>
#include <vector>

#include "app/settings.h"
#include "probe/proofs/proof_file.h"

namespace antibase {

// Those of all the folders, or of --rules and --board if they are given. One that cannot be opened goes to `on_error`.
std::vector<ProofFile> stored_proofs(const Settings& settings, const std::function<void(const FileError&)>& on_error);

}  // namespace antibase
