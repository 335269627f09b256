// The interface to the stream solver's SIMD code, which is in kernels/.
//
// A *Work struct holds the arguments of one pass. It owns nothing, and is shared by all the threads. Each thread makes
// its own worker for it through StreamKernels, and no worker is thread-safe. Workers throw as SpillStore does.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "generator/solver/kernels.h"
#include "generator/storage/table_source.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/open_positions.h"

namespace antibase::generator {

// What the mover's opponent can do in each position of one slab. A position's bits in `first` and `second` are:
//   00  an exit wins, or the position is illegal     10  the best capture draws
//   01  there is no capture                          11  every capture loses
// A third plane marks the rare cases. With its bit set, 00 is a cursed win, 10 is a blessed loss, and 01 is a game that
// is already lost.
struct Replies {
  Slab first;
  Slab second;
};

// The replies of one cube. Its chunks are allocated when it is first filled, and are reused for the next group.
struct CubeReplies {
  static constexpr int kRepliesInChunk = MemoryPool::kChunkBytes / sizeof(Replies);

  std::array<Replies*, kSquares / kRepliesInChunk> chunks;

  // The slabs that have any 11, any 10, and any third bit. Only `rare_slabs` have a third plane.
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
  // For a listing (see solver/listing.h), a position stays open if only a pawn has an offer in it.
  bool is_for_listing;

  OpenPositions& open() const { return sides[mover]; }
};

// A streamer buffers up to this many bytes of open positions before it delivers them to their pages.
inline constexpr std::size_t kMostWaitingBytes = (std::size_t{2} << 20) - (std::size_t{64} << 10);

// One thread's part in finding a side's open positions for dtz.
class Streamer {
 public:
  virtual ~Streamer() = default;

  // The first pass. It also counts the other side's legal positions, and the results of those that have a capture. The
  // third planes are allocated from `for_group`, which need only last as long as the group.
  virtual void evaluate_replies(CubeRange cubes, GroupReplies group, Arena& arena, Arena& for_group) = 0;

  // The second pass, which needs the replies of the whole group. If the table streams in place, `cubes` must lie in one
  // page.
  virtual void find_open(CubeRange cubes, GroupReplies group) = 0;

  // These two are needed only if the table does not stream in place. First every streamer is flushed, and then each
  // page merges its arrivals.
  virtual void flush() = 0;
  virtual void take_arrivals(PageId page) = 0;

  // How many positions with no capture it has seen, and how many open positions it has added to pages. Both count each
  // order of like men. Summed over all the streamers, their difference is the number of wins by an offer.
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

  // Each returns whether it settled any position. On each ply, both sides' losses must be settled before any wins.
  virtual bool settle_losses(const PlyStep& step, PageId page) = 0;
  virtual bool settle_wins(const PlyStep& step, PageId page) = 0;

  Tally tally;
};

// A view of the values of some slices, for one side to move. No such values are stored whole. A position with a capture
// is evaluated through `routes`, and any other is looked up in the records of `results`. If it is in no record, it is
// won.
struct SliceValues {
  const CubeIndex& index;
  Color turn;
  std::span<const CaptureRoute> routes;
  const PackedSet* results = nullptr;
  bool has_one_order = false;  // `results` has only one order of like inner men
};

// A pass in which each call handles the cubes of one page.
class PageWorker {
 public:
  virtual ~PageWorker() = default;
  virtual void work_on(CubeRange cubes) = 0;
};

// The other side's values in one cube of a group, which tell what a move into that cube is worth. For each slab in
// `used`, `planes` points to a plane of losses, followed by `bits` planes of distances. The distances of the losses are
// complemented, so that a greater number is better for the mover.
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

// A pass in two phases. `prepare` is called for all the cubes of a group first. Then each call of `work_on` handles
// cubes of one page.
class GroupWorker {
 public:
  virtual ~GroupWorker() = default;
  virtual void prepare(CubeRange cubes, Group group, Arena& for_group) = 0;
  virtual void work_on(CubeRange cubes, Group group) = 0;

  Tally tally;
};

// Finds the best pawn move, or move onto a power-up, in each position that has no capture, and writes it to `exits`.
// For dtw it leaves out the moves that draw, and keeps those that lose only for the positions in `losses`.
struct ExitWork {
  struct Earlier {
    const CubeIndex* index = nullptr;
    const PackedSet* exits = nullptr;
  };

  const CubeIndex& index;
  Color mover;
  probe::Metric metric;
  PackedSet& exits;
  std::array<const SliceValues*, 2> after_steps{};  // after a single step, and after a double step
  const SliceValues* after_promotion = nullptr;
  const ExitContext* power_ups = nullptr;
  // The best of the moves that were evaluated earlier, with the men in the same order. It may be `exits` itself.
  Earlier earlier{};
  const PackedSet* losses = nullptr;
};

// The lost positions in which a pawn can promote. Their distances depend on those of the other side's wins after the
// promotion.
struct Promoters {
  const CubeIndex& index;
  const PackedSet& losses;
};

// Which values to load for the positions with no capture. The losses are always loaded. A position that is not loaded
// reads as won at distance 0.
struct WantedValues {
  bool draws = false;
  bool wins = false;                     // the dtw of the wins
  const Promoters* promoters = nullptr;  // if set, only of the wins that follow their promotions
};

// Collects what the files hold for some slices, as records in `stored`.
struct GatherWork {
  const CubeIndex& index;
  Color turn;
  probe::Metric metric;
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

// Reads the files, and sends their lines to the pages that `to` will gather.
struct SendWork {
  const GatherWork& to;
  const TableSource& source;
  const probe::Numbering& files;
  const probe::Orientation& orientation;
  LineLists& lines;
};

class StoredSender {
 public:
  virtual ~StoredSender() = default;
  virtual void send(probe::BlockSpan slabs) = 0;
  virtual void flush() = 0;
};

// Corrects what was read from the files, by removing the positions that an offer wins. For wdl the results are one
// plane, of the losses. Otherwise they are records.
struct OfferWork {
  const GatherWork& read;
  SliceValues replies;  // its routes must cover the captures after every offer
  bool stores_all_wins;
  PackedSet& results;
};

// Adds the distances of the wins that a dtw file omits.
struct MeasureWork {
  SliceValues own;
  SliceValues other;  // must have at least the same slices, with the distances of its losses
  const PackedSet& exits;
  const Promoters* promoters;
  PackedSet& results;
};

// Expands loaded slices into the dense planes of a Subtable.
struct FillWork {
  SliceValues source;
  probe::Metric metric;
  const SlabIndex& index;
  SlabValues& values;
};

class SlabFiller {
 public:
  virtual ~SlabFiller() = default;

  // Fills each cube whose first slab is in `slabs`, even if it ends beyond them.
  virtual void fill_cubes(SlabRange slabs, Arena& arena) = 0;
};

struct PlyWork {
  const CubeIndex& index;
  BothSides& sides;
  probe::Metric metric;
  // By colour: whether every win goes into the history. The wins that a dtw file stores go there in any case.
  std::array<bool, 2> keeps_all_wins;
};

struct PackingWork {
  const CubeIndex& index;
  const BothSides& sides;
  const probe::Numbering& files;
  probe::Metric metric;
  int spawn_limit;
  bool is_for_listing;
};

// Each function makes the worker of one thread. The work that it is given must outlive the worker.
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

}  // namespace antibase::generator
