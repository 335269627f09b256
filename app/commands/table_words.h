// Reads the words by which `generate`, `copy`, `remove` and `find` choose tables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/settings.h"
#include "generator/folder/table_choice.h"

namespace antibase::app {

struct TableWords {
  std::vector<std::string> words;  // materials, patterns, positions and files of games
  std::optional<int> men;
  bool pawnless = false;
};

// Sorts the words into materials, patterns and positions. Throws InputError.
generator::TableChoice read_choice(const Settings& settings, const TableWords& typed);

}  // namespace antibase::app
