// Finds where the value of an exit is stored.
//
// An exit is a zeroing move: a capture, a pawn move, or a move onto a power-up. It leads to positions that are already
// solved, either in an earlier slice of the same table or in a subtable, which is any other table that a move leads to.
// A route names that table, and says which of its axes each man has there.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "generator/solver/placement.h"
#include "generator/solver/slab_index.h"
#include "generator/solver/slab_values.h"
#include "probe/dependencies.h"

namespace antibase::generator {

// One side to move of a solved table, in memory. The arenas own the planes that `values` points to. Once it is loaded
// it does not change, so any number of threads may read it.
struct Subtable {
  std::shared_ptr<const SlabIndex> index;
  std::vector<Arena> arenas;
  SlabValues values;
  bool transposed = false;  // the row man and the lane man have changed places
  bool is_partial = false;  // it was solved with a spawn limit
};

// The row man and the lane man.
using InnerMen = std::array<Piece, 2>;

inline InnerMen inner_men_of(const probe::Numbering& numbering) {
  return {numbering.piece(numbering.row_axis()), numbering.piece(numbering.lane_axis())};
}

struct ExitValue {
  Result result = Result::kDraw;
  int distance = 0;  // as in SlabValues
};

// Everything that is needed to evaluate the exits of one table. It shares ownership of the subtables, but does not own
// `index` or `own_values`. Threads may read it at the same time.
struct ExitContext {
  const SlabIndex* index = nullptr;
  probe::Metric metric = probe::Metric::kDtz;

  // A spawn that would put more men than this on the board counts as an exit to a draw.
  int spawn_limit = probe::kNoSpawnLimit;

  // If set, the only exits are the moves that take a power-up, and those that let a pawn take one en passant.
  bool has_power_ups_alone = false;
  // If set, the solver keeps the distance of every win, as a listing needs (see listing.h).
  bool is_for_listing = false;

  // A table may be here several times, with its men in different orders. A route uses the one that is quickest to read.
  std::multimap<probe::TableSide, std::shared_ptr<const Subtable>> subtables{};

  // Indexed by the colour that promotes without a capture: the values after its best choice of promotion. The new man
  // has the first axis, and is labelled as the last kind that the rules list. If an entry is null, the table of each
  // kind is in `subtables` instead.
  std::array<std::shared_ptr<const Subtable>, 2> promotions{};

  // As `promotions`, for a pawn that promotes by capturing. The key is the material after the move. A material that is
  // not here is read from `subtables`.
  std::map<Material, std::shared_ptr<const Subtable>> promotions_by_capture{};

  // The values just after a man has landed on a power-up, with that man on the first axis. A landing that is not here
  // is read from `subtables`.
  std::map<probe::Landing, std::shared_ptr<const Subtable>> landings{};

  // The table's own values, by the side to move, which a pawn's step leads to. Needed only while solving.
  std::array<const SlabValues*, 2> own_values{};

  // Evaluates one position that no table stores, through the probe library. There are two such cases: a king who is
  // exposed when a power-up destroys his blocker, and en passant that involves a power-up. Needed only while solving.
  // It is called from many threads at once.
  std::function<ExitValue(const Position&)> value_of_rare{};
};

// How to read the values of a placement from another table. It owns nothing that it points to.
struct Route {
  // Null if `result` holds for every position.
  const SlabValues* values = nullptr;
  const SlabIndex* index = nullptr;
  Result result = Result::kDraw;
  Symmetry flip = kIdentity;  // applied to every square, where the table is stored mirrored
  std::array<std::uint8_t, probe::kMostMen> slot_of_axis{};  // for each axis there, a slot of the placement

  // The axes that the placement's row man and lane man have in that table, or -1 if there is no such man.
  int row_axis = -1;
  int lane_axis = -1;
};

// How the values of a route are read, from the quickest way to the slowest: a whole slab as it is, a whole slab
// transposed, 64 separate words, or one position at a time.
enum class Reading : std::uint8_t { kAsStored, kTransposed, kByLines, kByPositions };

Reading reading_of(const Route& route);

// Forces the man in `slot` onto `axis`, even if there are other men of his kind. The default forces nothing.
struct FixedAxis {
  int slot = -1;
  int axis = -1;
};

// Matches the men of `placement` to the axes of `index`. The caller sets the route's `values`. `transposed` is as in
// Subtable.
Route route_to(const SlabIndex& index, bool transposed, const probe::Orientation& orientation,
               const Placement& placement, FixedAxis fixed = {});

// `placement` must have just been reached by an exit from the context's table. Throws std::logic_error if the context
// lacks the table that it leads to.
Route find_route(const ExitContext& context, const Placement& placement, Color turn);

// A cache of find_route. It is not thread-safe, so each thread has its own. The context must outlive it, and the routes
// that it returns stay valid as long as it lives.
class Routes {
 public:
  explicit Routes(const ExitContext& context) : context_(&context) {}

  const Route& find(const Placement& placement, Color turn) {
    const Key key = key_of(placement, turn);
    const std::uint64_t hash = (key.kinds + (key.rest * 0x9E3779B97F4A7C15)) * 0xD6E8FEB86659FD93;
    Entry*& head = buckets_[hash >> (64 - kBucketBits)];
    for (const Entry* entry = head; entry != nullptr; entry = entry->next) {
      if (entry->key == key) return entry->route;
    }
    head = &entries_.emplace_back(Entry{key, find_route(*context_, placement, turn), head});
    return head->route;
  }

 private:
  static constexpr int kBucketBits = 8;

  struct Key {
    std::uint64_t kinds;
    std::uint64_t rest;
    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    Route route;
    const Entry* next;
  };

  static Key key_of(const Placement& placement, Color turn) {
    std::uint64_t kinds = 0;
    for (const Piece piece : placement.pieces) kinds = (kinds << 8) | piece.kind;
    std::uint64_t rest = (std::uint64_t{placement.power_up_taken} << 8) | turn;
    rest = (rest << 8) | static_cast<std::uint8_t>(placement.taker_slot);
    for (const std::uint8_t slots : placement.slots) rest = (rest << 8) | slots;
    for (const std::int8_t slot : placement.inner_slots) rest = (rest << 8) | static_cast<std::uint8_t>(slot);
    return {kinds, rest};
  }

  const ExitContext* context_;
  std::array<Entry*, 1 << kBucketBits> buckets_{};
  std::deque<Entry> entries_;
};

}  // namespace antibase::generator
