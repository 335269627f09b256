// antibase perft
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "system/parallel.h"

namespace antibase::app {

ExitStatus run_perft(const Settings& settings, const PerftOptions& options) {
  const Position position = position_named(settings, options.position);
  const MoveList moves = options.depth > 0 ? legal_moves(position) : MoveList();
  std::vector<std::uint64_t> counts(moves.size());
  system::parallel_for(counts.size(), settings.threads(), [&](std::size_t place, int /*thread*/) {
    counts[place] = perft(position.after(moves[static_cast<int>(place)]), options.depth - 1);
  });

  std::uint64_t nodes = options.depth == 0 ? 1 : 0;
  Json by_move = Json::object();
  for (int place = 0; place < moves.size(); ++place) {
    nodes += counts[place];
    by_move[to_uci(moves[place])] = counts[place];
    if (options.divide && !settings.json) print(fmt::format("{} {}\n", to_uci(moves[place]), counts[place]));
  }
  if (settings.json) {
    print_json({{"nodes", nodes}, {"moves", by_move}});
  } else {
    print(fmt::format("{}\n", nodes));
  }
  return ExitStatus::kDone;
}

}  // namespace antibase::app
