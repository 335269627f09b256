// Finds the table that a placement belongs to after a zeroing move, and the axis of each of its men there.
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

namespace antibase {

// One side to move of a solved table, whole and in memory.
struct Subtable {
  std::shared_ptr<const SlabIndex> index;
  std::vector<Arena> arenas;
  SlabValues values;
  bool transposed = false;  // the row man and the lane man have changed places
  bool is_partial = false;
};

// The row man and the lane man.
using InnerMen = std::array<Piece, 2>;

inline InnerMen inner_men_of(const Numbering& numbering) {
  return {numbering.piece(numbering.row_axis()), numbering.piece(numbering.lane_axis())};
}

struct ExitValue {
  Result result = Result::kDraw;
  int distance = 0;  // as in SlabValues
};

// All that is needed to value the exits of a table.
struct ExitContext {
  const SlabIndex* index = nullptr;
  Metric metric = Metric::kDtz;

  // A spawn that makes more men is an exit that neither wins nor loses.
  int spawn_limit = kNoSpawnLimit;

  // If set, the only exits are the moves that take a power-up, and those that let a pawn take one en passant.
  bool has_power_ups_alone = false;

  // A table may be here in several orders of its men, and a route takes the one that is quickest to read.
  std::multimap<TableSide, std::shared_ptr<const Subtable>> subtables{};

  // By the colour that promotes without a capture: the values after its best choice of man. The new man is first, and
  // of the last kind that the rules list. If this is null, the tables themselves are among the subtables.
  std::array<std::shared_ptr<const Subtable>, 2> promotions{};

  // The same for a pawn who promotes by a capture, by the men that there then are. Any other reads the subtables.
  std::map<Material, std::shared_ptr<const Subtable>> promotions_by_capture{};

  // The values after these landings, with the man who has landed first. Any other reads one of the subtables.
  std::map<Landing, std::shared_ptr<const Subtable>> landings{};

  // Where a pawn's step leads, by the side to move. Needed only while solving.
  std::array<const SlabValues*, 2> own_values{};

  // Values a position that no table stores. Needed only while solving, and called from many threads.
  std::function<ExitValue(const Position&)> value_of_rare{};
};

struct Route {
  // Null if `result` holds for every position.
  const SlabValues* values = nullptr;
  const SlabIndex* index = nullptr;
  Result result = Result::kDraw;
  Symmetry flip = kIdentity;
  std::array<std::uint8_t, kMostMen> slot_of_axis{};

  // The axes of the men on the rows and on the lanes, or -1.
  int row_axis = -1;
  int lane_axis = -1;
};

// How the values of a route are read, from the quickest way to the slowest.
enum class Reading : std::uint8_t { kAsStored, kTurned, kByLines, kByPositions };

Reading reading_of(const Route& route);

// A man that must take one axis, though he may be like others.
struct FixedAxis {
  int slot = -1;
  int axis = -1;
};

// A route with no values yet. `transposed` is as in Subtable.
Route route_to(const SlabIndex& index, bool transposed, const Orientation& orientation, const Placement& placement,
               FixedAxis fixed = {});

// `placement` has just been reached by a zeroing move from the context's table.
Route find_route(const ExitContext& context, const Placement& placement, Color turn);

// Remembers each route that it finds. For one thread.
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

}  // namespace antibase
