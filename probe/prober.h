// The values of any position, from what the files store and a short search for what they leave out.
//
// Files leave out positions with a capture, since captures are compulsory and lead to smaller tables; positions in
// which the side not to move is in check; many wins by an offer; and the distances of most wins, which follow from
// those of losses.
#pragma once

#include "core/position.h"
#include "probe/table_store.h"
#include "probe/values.h"

namespace antibase {

// All of these ignore the position's halfmove clock.

// The true values. Partial tables fail with kUndecided where they have no result, and with kOnlyBound for a distance.
Expected<Wdl> probe_wdl(TableStore& store, const Position& position);
Expected<Dtz> probe_dtz(TableStore& store, const Position& position);
Expected<Dtw> probe_dtw(TableStore& store, const Position& position);

// The true results, with distances that may be upper bounds. A winner who lowers a bound with each move keeps to it.
Expected<Dtz> probe_dtz_at_most(TableStore& store, const Position& position);
Expected<Dtw> probe_dtw_at_most(TableStore& store, const Position& position);

// A value as the files have it.
template <class Value>
struct Finding {
  Value value;

  // It rests on a partial table. So a draw or a cursed result is undecided, and a distance is an upper bound.
  bool is_partial = false;
};

Expected<Finding<Wdl>> find_wdl(TableStore& store, const Position& position);
Expected<Finding<Dtz>> find_dtz(TableStore& store, const Position& position);
Expected<Finding<Dtw>> find_dtw(TableStore& store, const Position& position);

inline bool is_decided(Finding<Wdl> wdl) {
  return !wdl.is_partial || wdl.value == Wdl::kWin || wdl.value == Wdl::kLoss;
}

// Whether the move to `after` is one that the position's own table does not follow.
bool passes_spawn_limit(TableStore& store, const Position& position, const Position& after);

}  // namespace antibase
