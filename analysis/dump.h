// Lists every position of a table, with its result, its best move and its length.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "probe/table_store.h"

namespace antibase::analysis {

struct DumpEntry {
  // The result for the side to move, ignoring the fifty-move rule. Empty if a partial table leaves it undecided.
  std::optional<Result> result{};

  std::optional<Move> move{};

  // The number of plies to the end of the game. Empty for a draw, and for every position of a partial table that has no
  // dtw file.
  std::optional<int> plies{};
  bool plies_is_bound = false;
};

// Calls `take` with batches of positions, and an entry for each position. The order does not depend on the number of
// threads. The positions have their colours as in `name`, even if the table is stored with the colours swapped. Throws
// MissingAnswer.
void dump_table(probe::TableStore& store, const probe::TableId& name, int threads,
                const std::function<void(std::span<const Position>, std::span<const DumpEntry>)>& take);

}  // namespace antibase::analysis
