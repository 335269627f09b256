// A table's statistics, with the colours as the caller wrote its material.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "probe/table_store.h"
#include "probe/values.h"

namespace antibase::analysis {

// Counts the wins and losses of one side to move by their distance in one metric. In a partial table the distances are
// upper bounds.
struct Histogram {
  // Indexed by the distance in plies. The last entry, if there is one, is not zero.
  std::vector<std::uint64_t> wins;
  std::vector<std::uint64_t> losses;

  std::optional<Position> longest_win;
  std::optional<Position> longest_loss;
  int longest_plies = 0;
};

struct SideSummary {
  // In a partial table, the cursed wins, draws and blessed losses all count as undecided.
  std::uint64_t wins = 0;
  std::uint64_t cursed_wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t blessed_losses = 0;
  std::uint64_t losses = 0;

  Histogram dtz;
  std::optional<Histogram> dtw;

  std::uint64_t undecided() const { return cursed_wins + draws + blessed_losses; }
};

struct TableSummary {
  // With the caller's rules and colours, which may not be those of the files.
  probe::TableId name;

  int spawn_limit = probe::kNoSpawnLimit;
  std::array<SideSummary, 2> sides{};  // by the side to move

  // If the sides have no dtw histogram, this says why.
  probe::Failure dtw_failure{};

  bool is_partial() const { return spawn_limit != probe::kNoSpawnLimit; }
};

// Throws MissingAnswer if the table's wdl file is missing or cannot be used.
TableSummary summarise_table(probe::TableStore& store, const Rules& rules, const Board& board, Material material);

}  // namespace antibase::analysis
