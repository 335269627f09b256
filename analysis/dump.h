// Lists every position of a table, with its result, its best move and its length.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "probe/table_store.h"

namespace antibase::analysis {

struct DumpEntry {
  // Without the fifty-move rule. Empty if a partial table leaves it undecided.
  std::optional<Result> result{};

  std::optional<Move> move{};

  // To the end of the game. A draw has none, and nor has any position of a partial table with no dtw file.
  std::optional<int> plies{};
  bool plies_is_bound = false;
};

// Gives `take` the positions in batches, with an entry for each. Their order is the same on any number of threads.
// `name` has the colours that the positions are to have. Throws MissingAnswer.
void dump_table(probe::TableStore& store, const probe::TableId& name, int threads,
                const std::function<void(std::span<const Position>, std::span<const DumpEntry>)>& take);

}  // namespace antibase::analysis
