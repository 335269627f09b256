// Reads a table into memory, or the part of it that follows a promotion or a landing, and works out again all that its
// files leave out. A context here has the tables that the captures of TableSource::movers lead to. All of it throws
// FileError and OutOfMemory.
#pragma once

#include <vector>

#include "generator/storage/table_source.h"

namespace antibase {

struct Loaded {
  std::vector<Arena> arenas;
  SlabValues values;
};

// One side to move, whole.
Loaded load_side(const TableSource& source, ExitContext context, Color turn, bool transposed,
                 const Resources& resources);

// The positions of `parent`'s board in which a pawn has just become `promoted`, who is first.
Numbering numbering_after_promotion(const TableId& parent, Piece promoted);

// The positions after it, with the man who has landed first. He must be no pawn.
Numbering numbering_after(const Landing& landing);

// Loads the positions of the context's numbering, which is one of those two, from the files of the table with `index`.
// Of those values and the ones in `worst` from its slab `first` on, it leaves there whichever are worse for the side to
// move.
void load_part(const TableSource& source, const SlabIndex& index, ExitContext context, Loaded& worst, SlabId first,
               const Resources& resources);

}  // namespace antibase
