// The kernels' share of writing and reading a file: turning the slabs of one block into its lists, and back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>

#include "generator/solver/row_values.h"
#include "generator/solver/solver_state.h"
#include "probe/format/distance_block.h"
#include "probe/format/plane_block.h"

namespace antibase {

// The lists of up to this many planes for each slab. Each has room for a vector to be stored past its end.
template <std::size_t PlanesOfASlab>
struct PackedPlanes {
  static constexpr std::size_t kPlanes = kBlockSlabs * PlanesOfASlab;

  PlaneLists<std::uint8_t> ends;
  std::array<std::uint8_t, (kPlanes * 8) + 64> word_masks;
  std::array<std::uint8_t, (kPlanes * 64) + 64> byte_masks;
  std::array<std::uint8_t, (kPlanes * 512) + 64> bytes;

  void clear() { ends = {word_masks.data(), byte_masks.data(), bytes.data()}; }

  void append_to(Bytes& payload) {
    payload.insert(payload.end(), word_masks.data(), ends.word_masks);
    payload.insert(payload.end(), byte_masks.data(), ends.byte_masks);
    payload.insert(payload.end(), bytes.data(), ends.bytes);
  }
};

// A block of a wdl file, before compression.
struct PackedResults {
  std::array<SlabPlanes, kBlockSlabs> slabs;

  // For each slab, the planes in which any bit matters.
  std::array<unsigned, kBlockSlabs> cared;

  PackedPlanes<kWdlPlanes> exceptions;

  void clear() {
    slabs = {};
    cared = {};
    exceptions.clear();
  }
};

// A block of a dtz or dtw file, before compression.
struct PackedDistances {
  std::uint32_t slabs_with_changes;
  PackedPlanes<1> changes;

  std::size_t listed;
  std::array<Ply, (std::size_t{kBlockSlabs} * kSlabPositions) + 64> plies;

  void clear() {
    slabs_with_changes = 0;
    changes.clear();
    listed = 0;
  }
};

// Turns a solution into the blocks of its files. It is given both lists empty.
class BlockPacker {
 public:
  virtual ~BlockPacker() = default;

  virtual void pack(Color turn, BlockSpan block, PackedResults& results, PackedDistances& distances) = 0;
};

// One block of a solution.
struct PackWork {
  const SlabIndex& index;
  const std::array<SideValues, 2>& sides;
  Metric solved_for;
  int spawn_limit;
  Color turn;
  BlockSpan block;
};

// One side to move of a table that is being loaded.
struct LoadedSide {
  // Null if the side is there only for its captures.
  SlabValues* values = nullptr;

  // The positions with a capture, until the files have been read; and then the wins whose dtw they leave out.
  PageArray<Slab*> unread{};

  // The positions that the other side wins by offering, if they are wanted.
  PageArray<Slab*>* losing_captures = nullptr;
};

// One thread's share of a step in loading a table. `context` has the tables that the captures lead to.
struct LoadWork {
  const ExitContext& context;
  Routes& routes;
  Arena& arena;    // for the values
  Arena& scratch;  // for the other sets
  std::array<LoadedSide, 2>& sides;
  Color turn;
  SlabRange slabs;
};

// One block of a file.
struct StoredBlock {
  BlockSpan span;
  std::uint32_t format;
  bool omits_wins;
  std::optional<PlaneBlock> planes{};
  DistanceBlock distances{};  // if it has no planes
};

// What one file holds for one side to move, where a man may just have been promoted. If he is an inner man, he is made
// the row man, and only his rows are kept. Otherwise only his slabs are.
struct StoredPlanes {
  const SlabIndex& index;
  Bitboard squares;  // of that man, in any image
  int axis;
  int most_planes;
  bool omits_wins;
  std::variant<SlabValues, RowValues> planes;
  Route route;  // from the positions with that man first

  bool is_transposed() const { return axis == index.numbering().lane_axis(); }

  bool keeps(SlabId slab) const {
    const Numbering& numbering = index.numbering();
    for (int like = 0; like < numbering.outer_men(); ++like) {
      if (numbering.piece(like) == numbering.piece(axis) && contains(squares, index.squares(slab)[like])) return true;
    }
    return axis >= numbering.outer_men();
  }
};

// One thread's share of laying a table out in another order of its men. The source's inner men must be two of the last
// three in that order.
struct ReorderWork {
  const Route& source;
  const SlabIndex& index;
  SlabValues& values;
  Arena& arena;
  SlabRange slabs;
};

}  // namespace antibase
