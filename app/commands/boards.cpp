// antibase boards, and antibase layout
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/fen.h"
#include "data/named_boards.h"

namespace antibase::app {

ExitStatus run_boards(const Settings& settings) {
  Json boards = Json::array();
  for (const data::NamedBoard& named : data::named_boards()) {
    boards.push_back({{"name", named.name}, {"board", to_fen(named.board)}, {"about", named.about}});
    if (!settings.json) print(fmt::format("{:<19}{}\n{:<19}{}\n", named.name, named.about, "", to_fen(named.board)));
  }
  if (settings.json) print_json({{"boards", boards}});
  return ExitStatus::kDone;
}

ExitStatus run_layout(const Settings& settings, const LayoutPairs& pairs, std::uint64_t seed) {
  const std::string board = to_fen(random_layout(settings.board(), pairs, seed));
  if (settings.json) {
    print_json({{"board", board}, {"seed", seed}});
  } else {
    print(board + "\n");
  }
  return ExitStatus::kDone;
}

}  // namespace antibase::app
