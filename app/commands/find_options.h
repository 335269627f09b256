// The options of `antibase find`, as they were typed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/find/finder.h"
#include "app/commands/table_words.h"

namespace antibase::app {

struct FindOptions {
  TableWords choice;
  std::vector<std::string> results;
  std::optional<std::string> turn;
  std::optional<std::string> dtz;
  std::optional<std::string> dtw;
  std::vector<std::string> men_on_squares;
  bool no_capture = false;
  bool only_move = false;
  bool underpromotion = false;
  bool zugzwang = false;

  bool longest = false;
  bool records = false;
  std::optional<std::string> metric;
  std::optional<std::uint64_t> limit;
  std::optional<std::uint64_t> sample;
  std::optional<std::uint64_t> seed;
  bool count = false;
  bool pgn = false;
};

// Parses the options into a request. It chooses a seed for a sample that has none. Throws InputError.
analysis::FindRequest read_find_request(const Settings& settings, const FindOptions& options);

}  // namespace antibase::app
