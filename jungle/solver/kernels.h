// The solver's inner loops. They are compiled once for each instruction set, and all give the same results.
#pragma once

#include <atomic>
#include <string_view>

#include "jungle/solver/links.h"

namespace antibase::jungle {

// What the kernels need to know of the cell piece and the row piece.
struct InnerPieces {
  explicit InnerPieces(const Layout& layout);

  Gait cell_gait;
  Gait row_gait = kWalks;
  Squares rows;

  // Placements of the two, before the outer pieces are considered.
  Slab placed;    // each is on the board, in Black's den, or gone
  Slab going_on;  // neither is in the den
  Slab one_left;  // also, one of them is on the board
  Slab stored;    // both are on the board, and neither is in the den
};

// The last position of a slab that was decided, among those that the table stores.
struct Latest {
  std::uint8_t ply = 0;
  Square row = 0;
  Square cell = 0;
};

// One side's part in the search for one side's wins. Each pointer is to an array with an item for each slab.
struct Half {
  Side turn = kWhite;
  bool is_winner = false;
  const Links* links = nullptr;

  // If this is the winner, the positions not yet known to be won; otherwise those known to be lost. Either way, they
  // are the positions into which the other side wants to move. A slab before the first and one after the last may be
  // read.
  Slab* targets = nullptr;

  // Set when a slab that this one leads to has changed.
  std::atomic<bool>* is_stale = nullptr;
  Latest* latest = nullptr;
};

struct Sweep {
  const Layout& layout;
  const InnerPieces& inner;
  const Half& own;
  const Half& next;

  // The loser's positions with no move. A slab's are filled in only if it has any.
  Slab* stuck;
  std::uint8_t* has_stuck;

  std::uint8_t* plies;  // of Black's positions, by their index in the table
  int ply;
};

// Of the stored positions of a slab.
struct SlabCounts {
  std::uint32_t positions = 0;
  std::uint32_t decided = 0;
  std::uint32_t stuck = 0;
};

struct Kernels {
  std::string_view name;

  // These three work on the slabs from `begin` up to `end`. The first sets the targets to those of ply 0.
  void (*start)(const Sweep& sweep, std::size_t begin, std::size_t end);
  void (*find_stuck)(const Sweep& sweep, std::size_t begin, std::size_t end);

  // Finds the positions that end in exactly `sweep.ply` plies, and returns whether there are any.
  bool (*advance)(const Sweep& sweep, std::size_t begin, std::size_t end);

  SlabCounts (*count)(const Sweep& sweep, std::size_t slab);

  // Gives each of a slab's cells that is no position the value of the same cell in the row before, so that the values
  // compress better. `occupied` has the squares of the outer pieces.
  void (*fill_gaps)(const InnerPieces& inner, Squares occupied, std::uint8_t* plies);
};

// Those that this processor can run, the fastest first.
std::vector<const Kernels*> supported_kernels();

namespace avx512 {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace portable {
extern const Kernels kKernels;
}

}  // namespace antibase::jungle
