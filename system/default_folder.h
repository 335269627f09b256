// Where both programs look for tables unless they are told.
#pragma once

#include <filesystem>

#include "system/path_text.h"
#include "system/process.h"

namespace antibase::system {

// $ANTIBASE_DIR, or else "antibase" in the user's data folder. Empty if the user has none.
inline std::filesystem::path default_table_folder() {
  if (const std::string named = environment_variable("ANTIBASE_DIR"); !named.empty()) return path_from_utf8(named);
  const std::filesystem::path data = user_data_folder();
  return data.empty() ? data : data / "antibase";
}

}  // namespace antibase::system
