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

// These ignore the position's halfmove clock.
Expected<Wdl> probe_wdl(TableStore& store, const Position& position);
Expected<Dtz> probe_dtz(TableStore& store, const Position& position);
Expected<Dtw> probe_dtw(TableStore& store, const Position& position);

}  // namespace antibase
