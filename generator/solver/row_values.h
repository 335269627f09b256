// Planes of which only some rows are kept, the same in every slab.
#pragma once

#include <array>
#include <cstdint>

#include "generator/solver/slab.h"
#include "generator/solver/slab_memory.h"
#include "system/page_array.h"

namespace antibase {

// The words of one row lie together. Threads may work on different slabs at once.
class RowValues {
 public:
  RowValues(SlabId slabs, Bitboard rows) : rows_(rows), words_(slabs), used_planes_(slabs) {
    for (std::uint8_t place = 0; const Square row : Squares(rows)) places_[row] = place++;
  }

  int used_planes(SlabId slab) const { return used_planes_[slab]; }

  // As in SlabValues.
  struct Row {
    const Bitboard* words;
    int used_planes;

    Bitboard word(int plane) const { return (plane < used_planes ? words : kEmptySlab.rows.data())[plane]; }
  };
  Row row(SlabId slab, Square square) const {
    assert(contains(rows_, square));
    return {words_[slab] + (std::ptrdiff_t{places_[square]} * used_planes_[slab]), used_planes_[slab]};
  }

  // Returns the words to fill, a row at a time.
  Bitboard* add_slab(SlabId slab, int planes, Arena& arena) {
    const std::size_t bytes = sizeof(Bitboard) * planes * count(rows_);
    used_planes_[slab] = static_cast<std::uint8_t>(planes);
    words_[slab] = reinterpret_cast<Bitboard*>(arena.reserve_bytes(bytes));
    arena.commit_bytes(bytes);
    return words_[slab];
  }

 private:
  Bitboard rows_;
  std::array<std::uint8_t, kSquares> places_{};
  PageArray<Bitboard*> words_;
  PageArray<std::uint8_t> used_planes_;
};

}  // namespace antibase
