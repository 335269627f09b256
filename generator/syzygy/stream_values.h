// Sorts the positions of a listing into the order of a Syzygy file.
//
// A "stream" is the values of one part of a table, for one side to move, in the order of their indexes. Readers never
// look at most of them, so only the others are handled, as "points". Each position is sent to the bucket that holds its
// index, and buckets that do not fit in memory go to the scratch file.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "generator/stream/entry_list.h"
#include "generator/syzygy/index.h"
#include "generator/syzygy/listing_reader.h"
#include "generator/syzygy/points.h"
#include "system/team.h"

namespace antibase::generator::syzygy {

// What a stream holds for each position of a listing.
struct ValueMap {
  static constexpr int kFree = -1;  // no reader looks at it

  std::vector<std::int16_t> of_code;

  // Every value is less than this.
  int alphabet() const { return std::max<int>(std::ranges::max(of_code), 0) + 1; }
};

// How a table's indexes are divided among buckets. It does not depend on the layout.
struct BucketGrid {
  BucketGrid(const Index& index, int parts, int alphabet);

  int value_bits;
  int bits;                             // of an index within its bucket
  std::array<std::size_t, 5> firsts{};  // the first bucket of each part, and then the number of buckets
  std::size_t buckets() const { return firsts.back(); }
  std::size_t buckets_of(int part) const { return firsts[part + 1] - firsts[part]; }
};

// The streams of one side to move. Threads may read different buckets at once. It throws as SpillStore does.
class StreamValues {
 public:
  // Sorts a side of the listing. `progress` is called from any thread, with each further fraction that is done.
  StreamValues(const Listing& listing, Color turn, const Layout& layout, const ValueMap& values, SpillStore& store,
               system::Team& team, const std::function<void(double)>& progress);

  // The working memory of one thread.
  struct Scratch {
    std::vector<Value> values;
    std::array<std::vector<std::uint64_t>, 2> is_point;  // the rare ones, and the common ones
    Points points;
  };

  std::uint64_t size(int part) const { return index_.size(part); }
  std::size_t buckets(int part) const { return grid_.buckets_of(part); }
  // How many points have each value. A few are counted more than once.
  const std::vector<std::uint64_t>& counts(int part) const { return counts_[part]; }

  // Calls `visit` for each stretch of `length` indexes in a bucket, in order. That must be a power of two, from 64 to
  // Points::kMostLength.
  void for_each_stretch(int part, std::size_t bucket, std::uint32_t length, Value common, Scratch& scratch,
                        const std::function<void(const Points&)>& visit) const;
  void clear(int part, std::size_t bucket) { buckets_[grid_.firsts[part] + bucket].clear(); }

  // The most memory that a thread needs for sorting or for reading.
  static std::uint64_t thread_bytes(const BucketGrid& grid);

 private:
  class Sender;

  Index index_;
  BucketGrid grid_;
  std::vector<ItemList<std::uint32_t>> buckets_;  // an entry has the index within the bucket, above the value
  std::vector<std::mutex> locks_;
  std::array<std::vector<std::uint64_t>, 4> counts_;
};

}  // namespace antibase::generator::syzygy
