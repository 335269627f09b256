#include "generator/syzygy/stream_values.h"

#include <algorithm>

#include "generator/solver/resources.h"

namespace antibase::generator::syzygy {
namespace {

// Each bucket takes some memory even if it is nearly empty, and each thread takes some for each index of a bucket. So
// buckets grow when there would be more than this many.
constexpr int kBitsOfManyBuckets = 12;
constexpr int kMostBucketBits = 24;

// A thread collects entries until there are enough to be worth locking each bucket for.
std::size_t entries_of_a_batch(const BucketGrid& grid) {
  return std::clamp<std::size_t>(64 * grid.buckets(), 1 << 14, 1 << 20);
}

}  // namespace

BucketGrid::BucketGrid(const Index& index, int parts, int alphabet)
    : value_bits(static_cast<int>(std::bit_width(static_cast<unsigned>(alphabet - 1)))),
      bits(std::clamp(static_cast<int>(std::bit_width(index.size(0) * parts)) - kBitsOfManyBuckets,
                      std::countr_zero(Points::kMostLength), std::min(kMostBucketBits, 32 - value_bits))) {
  for (int part = 0; part < 4; ++part)
    firsts[part + 1] = firsts[part] + (part < parts ? ((index.size(part) - 1) >> bits) + 1 : 0);
}

// One thread's share of the sorting.
class StreamValues::Sender {
 public:
  Sender(StreamValues& to, const probe::Numbering& numbering, const Layout& layout, const ValueMap& values,
         SpillStore& store)
      : to_(to),
        numbering_(numbering),
        values_(values),
        store_(store),
        waiting_(entries_of_a_batch(to.grid_) + (std::size_t{2} * kSymmetries * kSquares)) {
    std::uint64_t matched = 0;
    for (int axis = 0; axis < numbering.men(); ++axis) {
      int man = 0;
      while (has_bit(matched, man) || layout.men[man] != numbering.piece(axis)) ++man;
      matched |= bit_at(man);
      shifts_[axis] = 8 * man;
    }
    for (std::vector<std::uint64_t>& part : counts) part.resize(values.alphabet());
  }

  void send(const ListedSlab& slab) {
    const probe::AxisSquares outer = numbering_.squares_of_slab(slab.number);
    PackedSquares fixed = 0;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) fixed |= PackedSquares{outer[axis]} << shifts_[axis];
    for (int row = 0; row < kSquares; ++row) {
      const Bitboard offered = values_.of_offered == ValueMap::kFree ? 0 : slab.offered[row];
      if ((offered | slab.listed[row]) == 0) continue;
      const PackedSquares with_row = fixed | (static_cast<PackedSquares>(row) << shifts_[numbering_.row_axis()]);
      send_row(with_row, offered, [this](int /*lane*/) { return values_.of_offered; });
      send_row(with_row, slab.listed[row],
               [&](int lane) { return values_.of_code[slab.codes[(kSquares * row) + lane]]; });
      if (size_ >= entries_of_a_batch(to_.grid_)) flush();
    }
  }

  void flush() {
    const BucketGrid& grid = to_.grid_;
    const int entry_bits = grid.bits + grid.value_bits;
    sorted_.fill(grid.buckets(), [&](const auto& visit) {
      for (const std::uint64_t entry : std::span(waiting_).first(size_))
        visit(entry >> entry_bits, static_cast<std::uint32_t>(entry & (bit_at(entry_bits) - 1)));
    });
    size_ = 0;
    for (std::size_t bucket = 0; bucket < grid.buckets(); ++bucket) {
      if (sorted_.of(bucket).empty()) continue;
      const std::scoped_lock lock(to_.locks_[bucket]);
      to_.buckets_[bucket].append(store_, sorted_.of(bucket));
    }
  }

  std::array<std::vector<std::uint64_t>, 4> counts;

 private:
  template <class ValueOf>
  void send_row(PackedSquares with_row, Bitboard lanes, const ValueOf& value_of) {
    const BucketGrid grid = to_.grid_;
    const int shift = shifts_[numbering_.lane_axis()];
    std::uint64_t* end = &waiting_[size_];
    for (const int lane : Bits(lanes)) {
      const int value = value_of(lane);
      if (value == ValueMap::kFree) continue;
      to_.index_.for_each_place(with_row | (static_cast<PackedSquares>(lane) << shift),
                                [&](int part, std::uint64_t index) {
                                  *end++ = (((grid.firsts[part] << grid.bits) + index) << grid.value_bits) | value;
                                  ++counts[part][value];
                                });
    }
    size_ = end - waiting_.data();
  }

  StreamValues& to_;
  const probe::Numbering& numbering_;
  const ValueMap& values_;
  SpillStore& store_;
  std::array<int, probe::kMostMen> shifts_{};  // of each axis in PackedSquares
  // Each has the bucket's number above an entry.
  std::vector<std::uint64_t> waiting_;
  std::size_t size_ = 0;
  Buckets<std::uint32_t> sorted_;
};

StreamValues::StreamValues(const Listing& listing, Color turn, const Layout& layout, const ValueMap& values,
                           SpillStore& store, system::Team& team, const std::function<void(double)>& progress)
    : index_(layout),
      grid_(index_, parts_of(listing.numbering().table().material), values.alphabet()),
      buckets_(grid_.buckets()),
      locks_(grid_.buckets()) {
  PerThread<Listing::Scratch> scratch(team);
  PerThread<Sender> senders(team);
  const std::uint64_t blocks = listing.grid().side_blocks();
  team.for_each_part(blocks, std::clamp<std::size_t>(blocks / 4096, 1, 64), [&](std::size_t begin, std::size_t end) {
    Sender& sender =
        senders.own_from([&] { return std::make_unique<Sender>(*this, listing.numbering(), layout, values, store); });
    for (std::size_t block = begin; block < end; ++block)
      listing.for_each_slab(turn, block, ~0U, scratch.own(), [&](const ListedSlab& slab) { sender.send(slab); });
    progress(static_cast<double>(end - begin) / static_cast<double>(blocks));
  });
  counts_.fill(std::vector<std::uint64_t>(values.alphabet()));
  for (const std::unique_ptr<Sender>& sender : senders.all()) {
    if (!sender) continue;
    sender->flush();
    for (std::size_t part = 0; part < counts_.size(); ++part)
      std::ranges::transform(counts_[part], sender->counts[part], counts_[part].begin(), std::plus());
  }
}

void StreamValues::for_each_stretch(int part, std::size_t bucket, std::uint32_t length, Value common, Scratch& scratch,
                                    const std::function<void(const Points&)>& visit) const {
  const std::uint64_t indexes = std::min(bit_at(grid_.bits), size(part) - (bucket << grid_.bits));
  scratch.values.resize(std::max<std::size_t>(scratch.values.size(), indexes));
  scratch.is_point.assign((indexes + 63) / 64, 0);
  buckets_[grid_.firsts[part] + bucket].for_each_run([&](std::span<const std::uint32_t> entries) {
    const int value_bits = grid_.value_bits;
    for (const std::uint32_t entry : entries) {
      const std::uint32_t index = entry >> value_bits;
      scratch.values[index] = static_cast<Value>(entry - (index << value_bits));
      scratch.is_point[index / 64] |= bit_at(static_cast<int>(index));
    }
  });
  Points& points = scratch.points;
  for (std::uint64_t start = 0; start < indexes; start += length) {
    points.length = static_cast<std::uint32_t>(std::min<std::uint64_t>(length, indexes - start));
    points.common.clear();
    points.rare.clear();
    for (std::uint32_t first = 0; first < points.length; first += 64) {
      for (const int place : Bits(scratch.is_point[(start + first) / 64])) {
        const Value value = scratch.values[start + first + place];
        (value == common ? points.common : points.rare).emplace_back(first + place, value);
      }
    }
    visit(points);
  }
}

std::uint64_t StreamValues::thread_bytes(const BucketGrid& grid) {
  const std::uint64_t sorting = 16 * entries_of_a_batch(grid);
  const std::uint64_t reading =
      (bit_at(grid.bits) * sizeof(Value) * 17 / 16) + (2 * sizeof(Point) * Points::kMostLength);
  return std::max(sorting, reading);
}

}  // namespace antibase::generator::syzygy
