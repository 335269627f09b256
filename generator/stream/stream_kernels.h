// The stream solver's vector code. Each object here is for one thread.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "generator/solver/kernels.h"
#include "generator/storage/table_source.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/open_positions.h"

namespace antibase {

// What the side that has not just moved can do in the positions of one slab. Its two bits for a position are:
//   00  a zeroing move wins, or the position is illegal              10  its best capture draws
//   01  it has no capture                                            11  all its captures lose
// A third marks the rare cases: a cursed win as 00, a blessed loss as 10, and a game that is lost already as 01.
struct Replies {
  Slab first;
  Slab second;
};

// Its pieces are taken when it is first filled, and are used again for the next group.
struct CubeReplies {
  static constexpr int kRepliesInChunk = MemoryPool::kChunkBytes / sizeof(Replies);

  std::array<Replies*, kSquares / kRepliesInChunk> chunks;

  // The slabs that have any 11, any 10, and any third bit. Only the last have a third plane.
  Bitboard losing_slabs;
  Bitboard drawing_slabs;
  Bitboard rare_slabs;
  std::array<Slab*, kSquares> third_planes;

  Replies& of(Square middle) const { return chunks[middle / kRepliesInChunk][middle % kRepliesInChunk]; }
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
  BothSides& sides;
  bool keeps_all_wins;  // as in PlyWork

  OpenPositions& open() const { return sides[mover]; }
};

// A streamer holds up to this many bytes of open positions, and then hands them to their pages together.
inline constexpr std::size_t kMostWaitingBytes = (std::size_t{2} << 20) - (std::size_t{64} << 10);

class Streamer {
 public:
  virtual ~Streamer() = default;

  // Also counts the other side's positions, and the results of those with a capture. The third planes go to
  // an arena that need last only as long as the group.
  virtual void evaluate_replies(CubeRange cubes, GroupReplies group, Arena& arena, Arena& for_group) = 0;

  // Once the whole group has its replies. In place, `cubes` must be of one page.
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
};

class PlyWorker {
 public:
  virtual ~PlyWorker() = default;

  // Each returns whether it settled any position. The losses of both sides come before the wins of that ply.
  virtual bool settle_losses(const PlyStep& step, PageId page) = 0;
  virtual bool settle_wins(const PlyStep& step, PageId page) = 0;

  Tally tally;
};

// One side to move of some slices. The positions with a capture have their values from the routes, and the others from
// the records of `results`.
struct SliceValues {
  const CubeIndex& index;
  Color turn;
  std::span<const CaptureRoute> routes;
  const PackedSet* results = nullptr;
  bool has_one_order = false;  // of like inner men, in the results
};

// It is given the cubes of one page.
class PageWorker {
 public:
  virtual ~PageWorker() = default;
  virtual void work_on(CubeRange cubes) = 0;
};

// What a move into one cube is worth. A slab that is used has the other side's losses, and then so many bits of its
// distances, turned over where it loses.
struct GroupCube {
  Bitboard used;
  Bitboard losing;  // the slabs that have any loss
  std::array<const Slab*, kSquares> planes;
  std::array<std::uint8_t, kSquares> bits;
};

struct Group {
  GroupCube* lists;
  CubeRange cubes;

  bool has(CubeId cube) const { return cube - cubes.begin < cubes.size(); }
  GroupCube& of(CubeId cube) const { return lists[cube - cubes.begin]; }
};

// The whole group is prepared first. Then each call is for cubes of one page.
class GroupWorker {
 public:
  virtual ~GroupWorker() = default;
  virtual void prepare(CubeRange cubes, Group group, Arena& for_group) = 0;
  virtual void work_on(CubeRange cubes, Group group) = 0;

  Tally tally;
};

// The best pawn's move, or move to a power-up, in each position with no capture. For dtw it leaves out the draws, and
// the moves that lose unless the position is among `losses`.
struct ExitWork {
  struct Earlier {
    const CubeIndex* index = nullptr;
    const PackedSet* exits = nullptr;
  };

  const CubeIndex& index;
  Color mover;
  Metric metric;
  PackedSet& exits;
  std::array<const SliceValues*, 2> after_steps{};  // single and double
  const SliceValues* after_promotion = nullptr;
  const ExitContext* power_ups = nullptr;
  Earlier earlier{};  // the best of other moves, in the same order of the men; it may be `exits` itself
  const PackedSet* losses = nullptr;
};

// The positions before a promotion whose distances need those of the wins after it.
struct Promoters {
  const CubeIndex& index;
  const PackedSet& losses;
};

// What is wanted of a table's positions with no capture, besides the losses. The rest read as won at once.
struct WantedValues {
  bool draws = false;
  bool wins = false;                     // their dtw
  const Promoters* promoters = nullptr;  // if only the wins after their moves matter
};

// What the files hold for some slices. It becomes records.
struct GatherWork {
  const CubeIndex& index;
  Color turn;
  Metric metric;
  WantedValues wanted;
  PackedSet& stored;

  // Set by any thread, atomically, for each cube that a position with kOfferMark has a move to.
  std::span<std::uint8_t> is_needed;
};

// For each page, the lines that are on their way to it.
struct LineLists {
  explicit LineLists(PageId pages) : lists(pages), locks(pages) {}

  std::vector<ItemList<LineEntry>> lists;
  std::vector<std::mutex> locks;
};

struct SendWork {
  const GatherWork& to;
  const TableSource& source;
  const Numbering& files;
  const Orientation& orientation;
  LineLists& lines;
};

class StoredSender {
 public:
  virtual ~StoredSender() = default;
  virtual void send(BlockSpan slabs) = 0;
  virtual void flush() = 0;
};

// Takes the positions that an offer wins out of what the files hold. For wdl the results are one plane, of the losses.
struct OfferWork {
  const GatherWork& read;
  SliceValues replies;  // its routes serve after every offer
  bool stores_all_wins;
  PackedSet& results;
};

// Adds the distances of the wins that a dtw file omits.
struct MeasureWork {
  SliceValues own;
  SliceValues other;  // with the same slices at least, and the distances of its losses
  const PackedSet& exits;
  const Promoters* promoters;
  PackedSet& results;
};

// Gives a table below its planes.
struct FillWork {
  SliceValues source;
  Metric metric;
  const SlabIndex& index;
  SlabValues& values;
};

class SlabFiller {
 public:
  virtual ~SlabFiller() = default;

  // It takes the cubes that start among the slabs.
  virtual void fill_cubes(SlabRange slabs, Arena& arena) = 0;
};

struct PlyWork {
  const CubeIndex& index;
  BothSides& sides;
  Metric metric;
  std::array<bool, 2> keeps_all_wins;  // in the history; for dtw it keeps those that the file stores in any case
};

struct PackingWork {
  const CubeIndex& index;
  const BothSides& sides;
  const Numbering& files;
  Metric metric;
  int spawn_limit;
};

// A worker may refer to its work for as long as it lives.
struct StreamKernels {
  std::unique_ptr<PageWorker> (*new_exit_finder)(const ExitWork&);
  std::unique_ptr<Streamer> (*new_streamer)(const StreamWork&);
  std::unique_ptr<GroupWorker> (*new_distance_streamer)(const StreamWork&);
  std::unique_ptr<PlyWorker> (*new_ply_worker)(const PlyWork&);
  std::unique_ptr<BlockPacker> (*new_block_packer)(const PackingWork&);

  // The steps of loading some slices.
  std::unique_ptr<StoredSender> (*new_stored_sender)(const SendWork&);
  std::unique_ptr<PageWorker> (*new_gatherer)(const GatherWork&, LineLists&);
  std::unique_ptr<GroupWorker> (*new_offer_remover)(const OfferWork&);
  std::unique_ptr<GroupWorker> (*new_win_measurer)(const MeasureWork&);
  std::unique_ptr<SlabFiller> (*new_slab_filler)(const FillWork&);
};

}  // namespace antibase
