// The kernels' share of writing and reading a file: turning the slabs of one block into stored planes, and back.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "generator/solver/solver_state.h"
#include "probe/format/plane_block.h"

namespace antibase {

// A block's planes before compression. It is large, and meant to be reused.
struct PackedBlock {
  static constexpr std::size_t kMostPackedPlanes = std::size_t{kBlockSlabs} * kMostDistanceBits;

  std::array<SlabPlanes, kBlockSlabs> slabs;

  // For each slab, the planes in which any bit matters.
  std::array<unsigned, kBlockSlabs> cared;

  // Each list has room for a vector to be stored past its end.
  ExceptionLists<std::uint8_t> ends;
  std::array<std::uint8_t, (kMostPackedPlanes * 8) + 64> word_masks;
  std::array<std::uint8_t, (kMostPackedPlanes * 64) + 64> byte_masks;
  std::array<std::uint8_t, (kMostPackedPlanes * 512) + 64> bytes;

  // From a solution for dtz: the plies of each position that the planes have as lost, in stored order.
  std::size_t losses;
  std::array<Ply, std::size_t{kBlockSlabs} * kSlabPositions> loss_plies;

  // All zero between uses.
  std::array<Ply, kSlabPositions> plies_of_slab{};

  // NOLINTNEXTLINE(modernize-use-equals-default): a defaulted constructor would let make_unique clear every list.
  PackedBlock() {}

  void clear() {
    slabs = {};
    cared = {};
    ends = {word_masks.data(), byte_masks.data(), bytes.data()};
    losses = 0;
  }
};

// A solution for dtz gives the planes of a wdl file and the list of a dtz file; one for dtw gives a dtw file's planes.
struct PackWork {
  const SlabIndex& index;
  const SideState& side;
  Color turn;
  Metric solved_for;
  SlabRange slabs;  // all in one block
  PackedBlock& block;
};

// Fills in `values` for every position, those with captures too. `context` has the tables that these lead to.
struct UnpackWork {
  const ExitContext& context;
  Worker& worker;
  SlabValues& values;
  bool transposed;
  Color turn;
  SlabRange slabs;
  PlaneBlock wdl;
  PlaneBlock dtw;  // used if the context's metric is dtw
};

}  // namespace antibase
