// Where the moves of each slab lead.
//
// The solver's slabs also have the positions in which pieces are gone or in a den. So a capture is a move like any
// other, and a table is solved with no other table at hand.
#pragma once

#include <span>

#include "jungle/tables/layout.h"
#include "system/team.h"

namespace antibase::jungle {

// A move of an outer piece, or one of Black's pieces that the cell piece or the row piece may take.
struct Link {
  enum Flag : std::uint8_t {
    kWithCellPiece = 1,  // the capture is allowed: of that piece if this is a move, and otherwise by it
    kWithRowPiece = 2,
    kFromLandOnly = 4,  // the cell piece is a rat, and its victim is not
    kMirrored = 8,      // the move leads to the mirror image of the slab
  };

  std::uint32_t slab = 0;  // after the move, or without the victim
  Square square = kGone;   // where the move ends, or where the victim stands
  std::uint8_t flags = 0;

  // The water that a leap crosses, moved down by kFirstWater squares. White's rat must not be there.
  static constexpr int kFirstWater = square_at(1, 3);
  std::uint32_t over = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

// For one slab, and one side to move.
struct SlabLinks {
  enum class State : std::uint8_t {
    kUnused,         // two outer pieces share a square
    kOver,           // an outer piece is in a den, or Black has no piece
    kOnlyInnerLeft,  // White has no outer piece, so the game is over once the cell piece and the row piece are gone
    kGoingOn,
  };
  static constexpr std::uint32_t kNotStored = UINT32_MAX;

  Squares occupied = 0;               // by the outer pieces
  std::uint32_t stored = kNotStored;  // the slab's number in the table's file
  State state = State::kUnused;
  Square black_rat = kGone;
  int moves = 0;
  int size = 0;

  // The first `moves` are moves, and the rest up to `size` are victims. A side has at most two outer pieces, and with
  // two White has only one enemy.
  std::array<Link, 9> links{};

  bool is_live() const { return state >= State::kOnlyInnerLeft; }
};

// All slabs, for one side to move.
class Links {
 public:
  // Keeps its memory from table to table.
  void find(const Layout& layout, Side turn, system::Team& team);

  static std::uint64_t bytes_for(std::size_t slabs);

  const SlabLinks& operator[](std::size_t slab) const { return slabs_[slab]; }

  // The slabs from which this side has a move into that one.
  std::span<const std::uint32_t> sources(std::size_t slab) const {
    return {sources_.data() + starts_[slab], sources_.data() + starts_[slab + 1]};
  }

 private:
  void find_sources(Side turn);

  std::vector<SlabLinks> slabs_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> sources_;
};

}  // namespace antibase::jungle
