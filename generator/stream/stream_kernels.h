// The stream solver's vector code. Each object here is for one thread.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "generator/solver/kernels.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/open_positions.h"

namespace antibase {

// What the side that has not just moved can do in the positions of one slab. Its two bits for a position are:
//   00  it has a capture that wins, or the position is illegal       10  its best capture draws
//   01  it has no capture                                            11  all its captures lose
// A third marks the rare cases: a cursed win as 00, a blessed loss as 10, and a game that is lost already as 01.
struct Replies {
  Slab first;
  Slab second;
};

// Its pieces are taken when it is first filled, and are used again for the next group.
struct CubeReplies {
  static constexpr int kRepliesInPiece = MemoryPool::kPieceBytes / sizeof(Replies);

  std::array<Replies*, kSquares / kRepliesInPiece> pieces;

  // The slabs that have any 11, any 10, and any third bit. Only the last have a third plane.
  Bitboard losing_slabs;
  Bitboard drawing_slabs;
  Bitboard rare_slabs;
  std::array<Slab*, kSquares> third_planes;

  Replies& of(Square middle) const { return pieces[middle / kRepliesInPiece][middle % kRepliesInPiece]; }
  Slab& rare(Square middle) const { return *third_planes[middle]; }
};

struct GroupReplies {
  CubeReplies* cubes;
  CubeId first;
  std::atomic<bool>* has_rare;  // in any cube

  CubeReplies& of(CubeId cube) const { return cubes[cube - first]; }
};

// The search for one side's open positions.
struct StreamWork {
  const CubeIndex& order;
  const CubeIndex& plies_order;  // the same object if the table streams in place
  Color mover;
  std::span<const CaptureRoute> replies;
  OpenPositions& open;
};

// A streamer holds up to this many bytes of open positions, and then hands them to their pages together.
inline constexpr std::size_t kMostWaitingBytes = (std::size_t{2} << 20) - (std::size_t{64} << 10);

class Streamer {
 public:
  virtual ~Streamer() = default;

  // Also counts the other side's positions, and the results of those with a capture. The third planes go to
  // an arena that need last only as long as the group.
  virtual void value_replies(CubeRange cubes, GroupReplies group, Arena& arena, Arena& for_group) = 0;

  // Once the whole group has its replies. In place, `cubes` must be one page.
  virtual void find_open(CubeRange cubes, GroupReplies group) = 0;

  // Unless in place: each streamer hands over what it still holds, and then each page takes in its arrivals.
  virtual void flush() = 0;
  virtual void take_arrivals(PageId page) = 0;

  // Those that it has met with no capture, and those that it has put in pages. Like men are told apart. Over all the
  // streamers, the difference is the offers.
  virtual std::uint64_t quiet_positions() const = 0;
  virtual std::uint64_t open_positions() const = 0;

  Tally tally;
};

// One side's half of a ply.
struct PlyStep {
  Color turn;
  Ply ply;
  bool other_wins_early;  // whether the other side has open positions that are won on ply 0 or 1
};

class PlyWorker {
 public:
  virtual ~PlyWorker() = default;

  // Each returns whether it settled any position. The losses of both sides come before the wins of that ply.
  virtual bool settle_losses(const PlyStep& step, PageId page) = 0;
  virtual bool settle_wins(const PlyStep& step, PageId page) = 0;

  Tally tally;
};

struct StreamKernels {
  std::unique_ptr<Streamer> (*new_streamer)(const StreamWork&);
  std::unique_ptr<PlyWorker> (*new_ply_worker)(const CubeIndex&, BothSides&);
  std::unique_ptr<BlockPacker> (*new_block_packer)(const CubeIndex&, const BothSides&, const Numbering& files);
};

}  // namespace antibase
