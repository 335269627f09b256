// The wins that a file leaves out, since a look at their moves finds them. docs/format.md gives the reasons.
#pragma once

#include "core/attacks.h"
#include "probe/format/table_id.h"

namespace antibase::probe {

// Tables with fewer men leave out no wins, which keeps the search for an omitted win short.
inline constexpr int kLeastMenWithOmissions = 4;

// Whether a wdl file may leave out the wins by an offer, which is a move that forces the opponent to make a losing
// capture. A partial table may not, since its dependencies may later be replaced by tables that decide more.
inline bool may_omit_offers(const TableId& table, int spawn_limit) {
  return table.material.men() >= kLeastMenWithOmissions && !table.finished() && spawn_limit == kNoSpawnLimit;
}

// The squares on which a pawn of the side to move makes a dtw file store a win. All the moves of any other win stay in
// the table, so the generator can measure it again without loading more tables of the same size.
constexpr Bitboard squares_before_promotion(const Board& board, Color color) {
  const Bitboard one_step = pawn_advances(opponent(color), board.promotion_squares(color));
  return one_step | (pawn_advances(opponent(color), one_step) & rank_squares(relative_rank(color, 1)));
}

// Whether a dtw file leaves out those other wins.
inline bool omits_win_distances(const TableId& table) {
  return may_omit_offers(table, kNoSpawnLimit) && table.board.all_power_ups() == 0 && !table.one_sided();
}

}  // namespace antibase::probe
