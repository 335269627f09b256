// Loads a table into memory, or only the part of it that follows a promotion or a landing.
//
// Loading decodes the files, and then works out what they leave out. The positions with a capture take their values
// from smaller tables, and the omitted wins are one ply from the other side's losses. So the ExitContext must hold the
// tables that the captures of TableSource::movers lead to. Loading throws FileError and OutOfMemory.
#pragma once

#include <vector>

#include "generator/storage/table_source.h"

namespace antibase::generator {

// The arenas own the memory that the values point to.
struct Loaded {
  std::vector<Arena> arenas;
  SlabValues values;
};

// Loads all the positions with `turn` to move. If `transposed`, the row man and the lane man change places.
Loaded load_side(const TableSource& source, ExitContext context, Color turn, bool transposed,
                 const Resources& resources);

// Numbers the positions of `parent`'s board in which a pawn has just become `promoted`. That man is on the first axis.
probe::Numbering numbering_after_promotion(const probe::TableId& parent, Piece promoted);

// Numbers the positions after a landing. The man who has landed is on the first axis, and must not be a pawn.
probe::Numbering numbering_after(const probe::Landing& landing);

// Loads the positions of the context's numbering, which must come from one of the two functions above. `index` is that
// of the whole table in `source`. Each value is compared with the one in `worst`, counting from slab `first`, and
// `worst` keeps whichever is worse for the side to move.
void load_part(const TableSource& source, const SlabIndex& index, ExitContext context, Loaded& worst, SlabId first,
               const Resources& resources);

}  // namespace antibase::generator
