#include "generator/syzygy/stream_values.h"

#include <algorithm>

#include "generator/solver/resources.h"

namespace antibase::generator::syzygy {
namespace {

// Each bucket takes some memory even if it is nearly empty, and each thread takes some for each index of a bucket. So
// buckets grow when there would be more than this many.
constexpr int kBitsOfManyBuckets = 12;
constexpr int kMostBucketBits = 24;

// A thread collects this many entries for a bucket before it locks it.
std::size_t entries_of_a_batch(const BucketGrid& grid) {
  return std::clamp<std::size_t>((1 << 19) / grid.buckets(), 64, 1024);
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
        batch_(entries_of_a_batch(to.grid_)),
        waiting_(batch_ * to.grid_.buckets()),
        sizes_(to.grid_.buckets()) {
    std::uint64_t matched = 0;
    for (int axis = 0; axis < numbering.men(); ++axis) {
      int man = 0;
      while (has_bit(matched, man) || layout.men[man] != numbering.piece(axis)) ++man;
      matched |= bit_at(man);
      men_[axis] = man;
    }
    for (std::vector<std::uint64_t>& part : counts) part.resize(values.alphabet());
  }

  [[gnu::flatten]] void send(const ListedSlab& slab) {
    const probe::AxisSquares outer = numbering_.squares_of_slab(slab.number);
    PackedSquares fixed = 0;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) fixed |= PackedSquares{outer[axis]} << (8 * men_[axis]);
    const Bitboard with_offered = values_.of_code[kOfferedCode] == ValueMap::kFree ? 0 : kAllSquares;
    for (const Square row : Squares(kAllSquares)) {
      const Bitboard lanes = (slab.offered[row] & with_offered) | slab.listed[row];
      if (lanes == 0) continue;
      send_line(
          {fixed | (PackedSquares{row} << (8 * men_[numbering_.row_axis()])), men_[numbering_.lane_axis()], lanes},
          &slab.codes[std::size_t{kSquares} * row]);
    }
  }

  [[gnu::noinline]] void flush(std::size_t bucket) {
    const std::span<const std::uint32_t> entries(&waiting_[bucket * batch_], std::exchange(sizes_[bucket], 0));
    const BucketGrid& grid = to_.grid_;
    std::vector<std::uint64_t>& of_part =
        counts[std::ranges::upper_bound(grid.firsts, bucket) - grid.firsts.begin() - 1];
    for (const auto value_mask = static_cast<std::uint32_t>(bit_at(grid.value_bits) - 1);
         const std::uint32_t entry : entries)
      ++of_part[entry & value_mask];
    const std::scoped_lock lock(to_.locks_[bucket]);
    to_.buckets_[bucket].append(store_, entries);
  }

  std::array<std::vector<std::uint64_t>, 4> counts;

 private:
  // The members are copied, so that the compiler need not read them again after each store.
  void send_line(const Index::Line& line, const std::uint16_t* codes) {
    to_.index_.for_each_place(line, [&, bits = to_.grid_.bits, value_bits = to_.grid_.value_bits, batch = batch_,
                                     of_code = values_.of_code.data(), waiting = waiting_.data(),
                                     sizes = sizes_.data()](Square lane, int part, std::uint64_t index) {
      const int value = of_code[codes[lane]];
      const std::size_t bucket = to_.grid_.firsts[part] + (index >> bits);
      const std::size_t size = sizes[bucket];
      waiting[(bucket * batch) + size] = static_cast<std::uint32_t>((index & (bit_at(bits) - 1)) << value_bits) | value;
      sizes[bucket] = static_cast<std::uint16_t>(size + (value != ValueMap::kFree ? 1 : 0));
      if (sizes[bucket] == batch) flush(bucket);
    });
  }

  StreamValues& to_;
  const probe::Numbering& numbering_;
  const ValueMap& values_;
  SpillStore& store_;
  std::array<int, probe::kMostMen> men_{};  // for each axis, its man in the layout
  // Each bucket has room for a batch of entries.
  std::size_t batch_;
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint16_t> sizes_;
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
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) sender->flush(bucket);
    for (std::size_t part = 0; part < counts_.size(); ++part)
      std::ranges::transform(counts_[part], sender->counts[part], counts_[part].begin(), std::plus());
  }
}

void StreamValues::for_each_stretch(int part, std::size_t bucket, std::uint32_t length, Value common, Scratch& scratch,
                                    const std::function<void(const Points&)>& visit) const {
  const std::uint64_t indexes = std::min(bit_at(grid_.bits), size(part) - (bucket << grid_.bits));
  scratch.values.resize(std::max<std::size_t>(scratch.values.size(), indexes));
  for (std::vector<std::uint64_t>& set : scratch.is_point) set.assign((indexes + 63) / 64, 0);
  buckets_[grid_.firsts[part] + bucket].for_each_run([&](std::span<const std::uint32_t> entries) {
    const int value_bits = grid_.value_bits;
    const std::array sets{scratch.is_point[0].data(), scratch.is_point[1].data()};
    for (Value* const values = scratch.values.data(); const std::uint32_t entry : entries) {
      const std::uint32_t index = entry >> value_bits;
      const auto value = static_cast<Value>(entry - (index << value_bits));
      values[index] = value;
      sets[value == common ? 1 : 0][index / 64] |= bit_at(static_cast<int>(index));
    }
  });
  Points& points = scratch.points;
  points.common_value = common;
  for (std::uint64_t start = 0; start < indexes; start += length) {
    points.length = static_cast<std::uint32_t>(std::min<std::uint64_t>(length, indexes - start));
    points.set_common(std::span(scratch.is_point[1]).subspan(start / 64, (points.length + 63) / 64));
    points.rare.clear();
    for (std::uint32_t first = 0; first < points.length; first += 64) {
      for (const int place : Bits(scratch.is_point[0][(start + first) / 64]))
        points.rare.emplace_back(first + place, scratch.values[start + first + place]);
    }
    visit(points);
  }
}

std::uint64_t StreamValues::thread_bytes(const BucketGrid& grid) {
  const std::uint64_t sorting = sizeof(std::uint32_t) * (entries_of_a_batch(grid) + 1) * grid.buckets();
  const std::uint64_t reading = (bit_at(grid.bits) * sizeof(Value) * 9 / 8) + (2 * sizeof(Point) * Points::kMostLength);
  return std::max(sorting, reading);
}

}  // namespace antibase::generator::syzygy
