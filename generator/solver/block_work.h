// The arguments of the kernels that write and read table files, and the buffers that they fill. A file is a sequence of
// blocks, and a block holds a run of slabs (see docs/format.md).
//
// The *Work structs own nothing. Each describes one call of a kernel on one thread.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>

#include "generator/solver/row_values.h"
#include "generator/solver/solver_state.h"
#include "probe/format/distance_block.h"
#include "probe/format/plane_block.h"

namespace antibase::generator {

// The sparse form of a block's planes, as three lists: masks of the words that are not zero, masks of the bytes that
// are not zero, and those bytes. Each list has 64 spare bytes, so that a whole vector can be stored at its end.
template <std::size_t PlanesOfASlab>
struct PackedPlanes {
  static constexpr std::size_t kPlanes = probe::kBlockSlabs * PlanesOfASlab;

  probe::PlaneLists<std::uint8_t> ends;
  std::array<std::uint8_t, (kPlanes * 8) + 64> word_masks;  // where the next plane will be appended
  std::array<std::uint8_t, (kPlanes * 64) + 64> byte_masks;
  std::array<std::uint8_t, (kPlanes * 512) + 64> bytes;

  void clear() { ends = {word_masks.data(), byte_masks.data(), bytes.data()}; }

  void append_to(system::Bytes& payload) {
    payload.insert(payload.end(), word_masks.data(), ends.word_masks);
    payload.insert(payload.end(), byte_masks.data(), ends.byte_masks);
    payload.insert(payload.end(), bytes.data(), ends.bytes);
  }
};

// A block of a wdl file, before compression.
struct PackedResults {
  std::array<probe::SlabPlanes, probe::kBlockSlabs> slabs;

  // For each slab, a mask of the planes that have a bit which a reader may look at. The other planes are don't-cares.
  std::array<unsigned, probe::kBlockSlabs> cared;

  PackedPlanes<probe::kWdlPlanes> exceptions;

  void clear() {
    slabs = {};
    cared = {};
    exceptions.clear();
  }
};

// A block of a dtz or dtw file, before compression. Distances are run-length coded: `changes` marks the positions at
// which the distance differs from the one before, and `plies` lists the new distances.
struct PackedDistances {
  std::uint32_t slabs_with_changes;
  PackedPlanes<1> changes;

  std::size_t listed;  // how many of `plies` are filled
  std::array<Ply, (std::size_t{probe::kBlockSlabs} * probe::kSlabPositions) + 64> plies;

  void clear() {
    slabs_with_changes = 0;
    changes.clear();
    listed = 0;
  }
};

// Turns a solved table into the blocks of its files. The caller clears `results` and `distances` before each call.
class BlockPacker {
 public:
  virtual ~BlockPacker() = default;

  virtual void pack(Color turn, probe::BlockSpan block, PackedResults& results, PackedDistances& distances) = 0;
};

// One block of a table that the slab solver has solved.
struct PackWork {
  const SlabIndex& index;
  const std::array<SideValues, 2>& sides;
  probe::Metric solved_for;
  int spawn_limit;
  Color turn;
  probe::BlockSpan block;
};

// One side to move of a table that is being loaded.
struct LoadedSide {
  // Null if this side's values are not wanted, and only its losing captures are computed.
  SlabValues* values = nullptr;

  // For each slab, a working set whose meaning changes as loading goes on. After load_captures it has the positions
  // with a capture. After load_results it has the wins and losses with no capture. After load_distances it has the wins
  // whose dtw the file omits.
  system::PageArray<Slab*> unread{};

  // If not null, this receives the positions in which every capture loses. A move into one of them is an offer.
  system::PageArray<Slab*>* losing_captures = nullptr;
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
  probe::BlockSpan span;
  bool omits_wins;
  std::optional<probe::PlaneBlock> planes{};
  probe::DistanceBlock distances{};  // used only if `planes` is empty
};

// The part of one file that is needed just after a promotion, for one side to move: the positions with the new man on
// one of `squares`. If he is an inner man, he is made the row man, and only the rows of those squares are kept. If he
// is an outer man, only the slabs with him on those squares are kept.
struct StoredPlanes {
  const SlabIndex& index;
  Bitboard squares;  // where the new man may stand, in any symmetric image
  int axis;
  int most_planes;
  bool omits_wins;
  std::variant<SlabValues, RowValues> planes;
  Route route;  // leads here from the numbering that has the new man first

  bool is_transposed() const { return axis == index.numbering().lane_axis(); }

  bool keeps(SlabId slab) const {
    const probe::Numbering& numbering = index.numbering();
    for (int like = 0; like < numbering.outer_men(); ++like) {
      if (numbering.piece(like) == numbering.piece(axis) && contains(squares, index.squares(slab)[like])) return true;
    }
    return axis >= numbering.outer_men();
  }
};

// One thread's share of copying a table into another order of its men. The source's two inner men must be among the
// last three men of the new order.
struct ReorderWork {
  const Route& source;
  const SlabIndex& index;
  SlabValues& values;
  Arena& arena;
  SlabRange slabs;
};

}  // namespace antibase::generator
