// The kernels' share of writing and reading a file: turning the slabs of one block into its lists, and back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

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

// One block of a solution.
struct PackWork {
  const SlabIndex& index;
  const std::array<SideState, 2>& sides;
  Metric solved_for;
  Color turn;
  BlockSpan block;
};

// One side to move of a table that is being loaded. A set that is not wanted has no slabs.
struct LoadedSide {
  // Null if the side is there only for its captures.
  SlabValues* values = nullptr;

  // The positions with a capture, until the files have been read; and then the wins whose dtw they leave out.
  std::vector<Slab*> unread{};

  // The positions that the other side wins by offering.
  std::vector<Slab*> losing_captures{};
};

// One thread's share of a step in loading a table. `context` has the tables that the captures lead to.
struct LoadWork {
  const ExitContext& context;
  Worker& worker;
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

}  // namespace antibase
