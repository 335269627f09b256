#include "analysis/table_summary.h"

#include <numeric>

namespace antibase::analysis {
namespace {

Histogram histogram_of(const probe::SideStatistics& side, const probe::Orientation& orientation) {
  const probe::Numbering numbering(orientation.table);
  const auto example = [&](const std::vector<std::uint64_t>& by_plies, const probe::AxisSquares& squares) {
    return by_plies.empty() ? std::nullopt : std::optional(numbering.position(squares, orientation));
  };
  return {side.wins, side.losses, example(side.wins, side.longest_win), example(side.losses, side.longest_loss),
          side.longest_plies()};
}

std::uint64_t within_fifty_moves(std::span<const std::uint64_t> by_plies) {
  const auto in_time = by_plies.first(std::min<std::size_t>(by_plies.size(), kFiftyMovePlies + 1));
  return std::reduce(in_time.begin(), in_time.end());
}

}  // namespace

TableSummary summarise_table(probe::TableStore& store, const Rules& rules, const Board& board, Material material) {
  const probe::TableId table = probe::table_of(rules, board, material);
  const probe::TableFile& wdl = *store.require(store.file_of({table, probe::Metric::kWdl}));
  const probe::Expected<const probe::TableFile*> dtw = store.file_of({table, probe::Metric::kDtw});
  TableSummary summary{
      .name = {&rules, board, material}, .spawn_limit = wdl.header().spawn_limit, .dtw_failure = dtw.failure()};
  for (const Color turn : kColors) {
    const probe::Orientation orientation = probe::orient(rules, board, material, turn);
    // The wdl file has the counts by dtz.
    const probe::SideStatistics& counts = wdl.statistics()[orientation.turn];
    SideSummary& side = summary.sides[turn];
    side.wins = within_fifty_moves(counts.wins);
    side.cursed_wins = std::reduce(counts.wins.begin(), counts.wins.end()) - side.wins;
    side.draws = counts.draws;
    side.losses = within_fifty_moves(counts.losses);
    side.blessed_losses = std::reduce(counts.losses.begin(), counts.losses.end()) - side.losses;
    side.dtz = histogram_of(counts, orientation);
    if (dtw) side.dtw = histogram_of((*dtw)->statistics()[orientation.turn], orientation);
  }
  return summary;
}

}  // namespace antibase::analysis
