// A compact form of SlabValues that keeps only some of the 64 rows, the same ones in every slab.
#pragma once

#include <array>
#include <cstdint>

#include "generator/solver/slab.h"
#include "generator/solver/slab_memory.h"
#include "system/page_array.h"

namespace antibase::generator {

// The words of one row's planes are next to each other in memory. They belong to the arena that add_slab was given.
// Threads may work on different slabs at once.
class RowValues {
 public:
  RowValues(SlabId slabs, Bitboard rows) : rows_(rows), words_(slabs), used_planes_(slabs) {
    for (std::uint8_t place = 0; const Square row : Squares(rows)) places_[row] = place++;
  }

  int used_planes(SlabId slab) const { return used_planes_[slab]; }

  // One row of each plane of a slab. A plane that the slab lacks reads as empty.
  struct Row {
    const Bitboard* words;
    int used_planes;

    Bitboard word(int plane) const { return (plane < used_planes ? words : kEmptySlab.rows.data())[plane]; }
  };
  Row row(SlabId slab, Square square) const {
    assert(contains(rows_, square));
    return {words_[slab] + (std::ptrdiff_t{places_[square]} * used_planes_[slab]), used_planes_[slab]};
  }

  // Allocates a slab's rows, and returns the words for the caller to fill: all the planes of the first row, then all
  // those of the second, and so on.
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
  system::PageArray<Bitboard*> words_;
  system::PageArray<std::uint8_t> used_planes_;
};

}  // namespace antibase::generator
