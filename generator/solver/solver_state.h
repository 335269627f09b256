// What the solver knows of each slab of a table. The ply loop owns it, and the kernels work on it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "generator/solver/routes.h"
#include "generator/solver/slab_values.h"
#include "generator/solver/tally.h"

namespace antibase {

using Ply = std::uint16_t;
inline constexpr Ply kNever = 0xFFFF;

// The positions of one slab that were lost on one ply. A word for each bit of `rows` follows it in memory.
struct LossRecord {
  const LossRecord* earlier;
  Bitboard rows;
  std::uint64_t ply;

  const Bitboard* words() const { return reinterpret_cast<const Bitboard*>(this + 1); }
  Bitboard* words() { return reinterpret_cast<Bitboard*>(this + 1); }
};

// A null pointer is an empty set.
struct SlabSets {
  Slab* forced = nullptr;   // positions with a capture; never null
  Slab* open = nullptr;     // positions with no capture that are not yet decided
  Slab* stamped = nullptr;  // positions whose best exit wins or loses on a later ply, which the distance planes hold
  Slab* safe = nullptr;     // positions that an exit keeps from being lost
  Slab* passing = nullptr;  // positions whose only move is a pass
  const LossRecord* losses = nullptr;
};

// Small, because every pass reads it for every slab.
struct SlabAgenda {
  Ply next_stamp = kNever;
  Ply last_loss = kNever;

  // Set by any thread, atomically: the slab has a quiet move to one with new losses, or to one with new wins.
  std::uint8_t may_win = 0;
  std::uint8_t may_lose = 0;

  // The newest LossRecord is not yet in the lost plane.
  bool holds_losses = false;
};

struct SideState {
  SlabValues values;
  std::vector<SlabSets> sets;
  std::vector<SlabAgenda> agenda;
};

// What one thread keeps to itself.
struct alignas(64) Worker {
  Arena arena;
  Routes routes;
  Tally tally{};
};

// Where a pawn is an inner man, a slab holds many slices, and they are solved a rank at a time.
struct Stage {
  Bitboard rows = kAllSquares;
  Bitboard lanes = kAllSquares;
};

// One thread's share of a pass over the slabs of a slice, for both sides to move.
struct Sweep {
  const ExitContext& context;
  std::array<SideState, 2>& sides;
  Worker& worker;
  SlabRange slabs;
  Stage stage;
  Ply ply;
};

struct SweepResult {
  bool settled_any = false;
  Ply next_stamp = kNever;
};

}  // namespace antibase
