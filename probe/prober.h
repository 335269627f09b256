// The values of any position, from what the files store and a short search for what they leave out.
//
// Files leave out positions with a capture, since captures are compulsory and lead to smaller tables; positions in
// which the side not to move is in check; many wins by an offer; and the distances of most wins, which follow from
// those of losses.
#pragma once

#include "core/position.h"
#include "probe/table_store.h"
#include "probe/values.h"

namespace antibase::probe {

// All these functions are thread-safe, and ignore the position's halfmove clock.

// The exact values. With partial tables, they fail with kUndecided if the result is unknown, and with kOnlyBound if
// only a bound on the distance is known.
Expected<Wdl> probe_wdl(TableStore& store, const Position& position);
Expected<Dtz> probe_dtz(TableStore& store, const Position& position);
Expected<Dtw> probe_dtw(TableStore& store, const Position& position);

// Exact results, with distances that may be upper bounds. A winner who lowers the bound with each move wins within it.
Expected<Dtz> probe_dtz_at_most(TableStore& store, const Position& position);
Expected<Dtw> probe_dtw_at_most(TableStore& store, const Position& position);

// A value as the files give it, even if partial tables leave it undecided.
template <class Value>
struct Finding {
  Value value;

  // Set if a partial table was used. A draw or a cursed result is then undecided, and a distance is an upper bound.
  bool is_partial = false;
};

Expected<Finding<Wdl>> find_wdl(TableStore& store, const Position& position);
Expected<Finding<Dtz>> find_dtz(TableStore& store, const Position& position);
Expected<Finding<Dtw>> find_dtw(TableStore& store, const Position& position);

inline bool is_decided(Finding<Wdl> wdl) {
  return !wdl.is_partial || wdl.value == Wdl::kWin || wdl.value == Wdl::kLoss;
}

// Whether the move to `after` spawns more men than the spawn limit of the position's table allows, so that the table
// was solved without it.
bool passes_spawn_limit(TableStore& store, const Position& position, const Position& after);

}  // namespace antibase::probe
