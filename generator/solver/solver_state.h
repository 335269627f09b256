// What the solver knows of each slab of a table. The ply loop owns it, and the kernels work on it.
#pragma once

#include <array>
#include <cstdint>

#include "generator/solver/routes.h"
#include "generator/solver/slab_values.h"
#include "generator/solver/tally.h"

namespace antibase {

using Ply = std::uint16_t;
inline constexpr Ply kNever = 0xFFFF;

// The positions of one slab that are won, or lost, on one ply. They are packed as a file packs a plane: the bytes that
// are not zero follow in memory, and then a mask of those for each row.
struct Record {
  Record* next;
  Bitboard rows;
  Ply ply;
  std::uint16_t bytes;
  bool is_of_captures;  // set for losses in which the side to move has a capture
};

// Lists of records, the latest ply of each stage first. A win is listed only if a file or an exit needs its distance.
struct Settled {
  Record* losses = nullptr;
  Record* wins = nullptr;
};

// One side to move of the table. A slab's entries are valid while its wave is in memory.
struct SideValues {
  SideValues(SlabId slabs, Metric metric) : values(slabs, most_planes(metric)), forced(slabs), settled(slabs) {}

  SlabValues values;
  PageArray<Slab*> forced;  // the positions with a capture
  PageArray<Settled> settled;
};

// Small, because every pass reads it for every slab.
struct SlabAgenda {
  // The plies of the first stamps, which the first pass sets.
  Ply next_win = 0;
  Ply next_loss = 0;

  // Set by any thread, atomically: the slab has a quiet move to one with new losses, by the parity of the ply on which
  // that wins; or to one with new wins.
  std::array<std::uint8_t, 2> may_win{};
  std::uint8_t may_lose = 0;

  // Whether a pass has found that no position is open, or that all that are open are held.
  bool is_closed = false;
  bool is_safe = false;
};

// The newest losses of a slab, for the ply after theirs to look at. Those by a capture, or a mate, have a record apart.
struct FrontierLosses {
  const Record* first = nullptr;
  const Record* second = nullptr;
  Ply for_ply = 0;
};

// What a slab has only while one stage is solved. A null pointer is an empty set.
struct SlabStage {
  Slab* open = nullptr;     // positions with no capture that are not yet decided, if the slice keeps this set
  Slab* held = nullptr;     // positions that are not lost, or not yet, whatever their quiet moves lead to
  Slab* passing = nullptr;  // positions whose only move is a pass

  // The positions whose best exit wins or loses, the earliest ply first. A record leaves its list when it falls due.
  Record* scheduled_wins = nullptr;
  Record* scheduled_losses = nullptr;

  Settled settled;
};

// One side to move of the slice that is being solved. The arrays start at its first slab.
struct SliceSide {
  PageArray<SlabAgenda> agenda;
  PageArray<SlabStage> stage;
  std::array<PageArray<FrontierLosses>, 2> frontier;  // for even and odd plies

  // The open positions follow from three other planes, which is slower but takes a quarter less memory.
  bool keeps_open = false;

  // Wins are listed from this ply on, and distances from the other are put in planes.
  Ply first_listed_win = kNever;
  Ply first_in_planes = kNever;
};

// Where a pawn is an inner man, a slab holds many slices, and they are solved a rank at a time.
struct Stage {
  Bitboard rows = kAllSquares;
  Bitboard lanes = kAllSquares;
};

// What one thread keeps to itself.
struct SweepWorker {
  Routes& routes;
  Tally& tally;
  Arena& planes;
  Arena& records;  // freed sooner than the planes, once the wave is written
};

inline constexpr SlabId kMostSlabsOfPart = 256;

// One thread's share of a pass over the slabs of a slice, for both sides to move.
struct Sweep {
  const ExitContext& context;
  std::array<SideValues, 2>& table;
  std::array<SliceSide, 2>& slice;
  SlabId first_of_slice;
  SweepWorker worker;
  SlabRange slabs;
  Stage stage;
  Ply ply;
};

struct SweepResult {
  bool settled_any = false;
  Ply next_due_ply = kNever;
};

}  // namespace antibase
