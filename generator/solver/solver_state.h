// The slab solver's state for each slab of a table. SlabSolver owns it, and the kernels work on it.
//
// A quiet move is one that is not an exit, so it stays in its slice. A position is "forced" if the side to move has a
// capture, since captures are compulsory. It is "open" if it has no capture and is not yet decided. An open position is
// "held" while it cannot be lost whatever its quiet moves lead to, because it has an exit that does not lose, or whose
// loss is not yet due.
//
// An exit is scheduled for the ply on which it counts. For dtz that is ply 1, or ply 101 if the result is cursed or
// blessed. For dtw it is one more than the distance of the position that it leads to.
#pragma once

#include <array>
#include <cstdint>

#include "generator/solver/routes.h"
#include "generator/solver/slab_values.h"
#include "generator/solver/tally.h"

namespace antibase::generator {

using Ply = std::uint16_t;
inline constexpr Ply kNever = 0xFFFF;

// The positions of one slab that are won, or lost, on one ply, as a node of a linked list in an arena. The set is
// packed as a file packs a plane. The struct is followed in memory by the set's bytes that are not zero, and then by
// one mask for each row in `rows`, which says where those bytes belong.
struct Record {
  Record* next;
  Bitboard rows;
  Ply ply;
  std::uint16_t bytes;
  bool is_of_captures;  // set for losses in which the side to move has a capture
};

// A slab's decided positions, as lists of records. Within a stage, the latest ply comes first. A win is listed only if
// a file or an exit needs its distance.
struct Settled {
  Record* losses = nullptr;
  Record* wins = nullptr;
};

// One side to move of the table. A slab's entries are valid while its wave is in memory.
struct SideValues {
  SideValues(SlabId slabs, probe::Metric metric) : values(slabs, most_planes(metric)), forced(slabs), settled(slabs) {}

  SlabValues values;
  system::PageArray<Slab*> forced;  // the positions with a capture
  system::PageArray<Settled> settled;
};

// Says when a slab next has work, so that a pass can skip the others. It is small because every pass reads it for every
// slab.
struct SlabAgenda {
  // The plies of the slab's next scheduled win and next scheduled loss, or kNever. The seeding pass sets them first.
  Ply next_win = 0;
  Ply next_loss = 0;

  // Wake-up flags, which any thread may set atomically. `may_win` means that the slab has a quiet move to a slab with
  // new losses, and is indexed by the parity of the ply on which that move wins. `may_lose` means that it has a quiet
  // move to a slab with new wins.
  std::array<std::uint8_t, 2> may_win{};
  std::uint8_t may_lose = 0;

  // `is_closed` is set when a pass finds no open position in the slab, and `is_safe` when it finds that every open
  // position is held.
  bool is_closed = false;
  bool is_safe = false;
};

// The newest losses of a slab, from which the wins of ply `for_ply` are found. There may be two records, because the
// losses by a capture are recorded apart from the others.
struct FrontierLosses {
  const Record* first = nullptr;
  const Record* second = nullptr;
  Ply for_ply = 0;
};

// The sets that a slab needs only while one stage is being solved. A null pointer is an empty set.
struct SlabStage {
  Slab* open = nullptr;  // stored only if SliceSide::keeps_open
  Slab* held = nullptr;
  Slab* passing = nullptr;  // positions whose only move is a pass

  // The positions whose best exit wins, or loses, with the earliest ply first. A record leaves its list when its ply
  // comes.
  Record* scheduled_wins = nullptr;
  Record* scheduled_losses = nullptr;

  Settled settled;
};

// One side to move of the slice that is being solved. The arrays start at its first slab.
struct SliceSide {
  system::PageArray<SlabAgenda> agenda;
  system::PageArray<SlabStage> stage;
  std::array<system::PageArray<FrontierLosses>, 2> frontier;  // for even and odd plies

  // Whether SlabStage::open is stored. If not, the open positions are derived from the won, lost and forced planes,
  // which is slower but takes a quarter less memory.
  bool keeps_open = false;

  // Wins get records from ply `first_listed_win` on. Distances are written to planes from ply `first_in_planes` on,
  // since only those are read by a later exit.
  Ply first_listed_win = kNever;
  Ply first_in_planes = kNever;
};

// A stage is the part of each slab that one run of the ply loop solves. Usually that is the whole slab. But if an inner
// man is a pawn, a slab holds many slices, and there is a stage for each of the pawn's ranks.
struct Stage {
  Bitboard rows = kAllSquares;
  Bitboard lanes = kAllSquares;
};

// The caches, counts and arenas of the thread that runs a sweep. No other thread uses them.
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
  Ply next_due_ply = kNever;  // the earliest ply of an exit that is still scheduled
};

}  // namespace antibase::generator
