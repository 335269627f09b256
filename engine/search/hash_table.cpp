#include "engine/search/hash_table.h"

#include <algorithm>
#include <limits>
#include <memory>

#include "engine/search/depth.h"

namespace antibase::engine {

HashTable::HashTable(std::size_t bytes)
    : memory_(bytes), buckets_(static_cast<Bucket*>(memory_.start()), bytes / sizeof(Bucket)) {
  assert(!buckets_.empty());
  std::ranges::uninitialized_value_construct(buckets_);
}

void HashTable::clear() {
  for (Bucket& bucket : buckets_) {
    for (Slot& slot : bucket.slots) {
      slot.data.store(0, std::memory_order_relaxed);
      slot.check.store(0, std::memory_order_relaxed);
    }
  }
  generation_ = 0;
}

void HashTable::store(std::uint64_t key, HashEntry entry) {
  const unsigned generation = generation_.load(std::memory_order_relaxed);
  Bucket& bucket = bucket_of(key);
  Slot* victim = bucket.slots.data();
  int least_worth = std::numeric_limits<int>::max();
  for (Slot& slot : bucket.slots) {
    const auto [data, check] = slot.load();
    const HashEntry old = unpack(data, check);
    const auto age = static_cast<int>((generation - generation_of(data)) & kGenerationMask);
    if (is_for(key, data, check)) {
      const bool keeps_proof = old.is_proof() && !entry.is_proof() && entry.halfmove_clock <= old.halfmove_clock;
      const bool much_deeper = age == 0 && old.depth > entry.depth + (3 * kPly) && entry.bound != kExact;
      if (keeps_proof || (much_deeper && !entry.is_proof())) return;
      if (entry.move == kNoMove) entry.move = old.move;
      victim = &slot;
      break;
    }
    const int worth = data == 0 ? std::numeric_limits<int>::min() : old.depth - (4 * kPly * age);
    if (worth < least_worth) {
      least_worth = worth;
      victim = &slot;
    }
  }
  const auto field = [](auto value, int shift) { return std::uint64_t{static_cast<std::uint16_t>(value)} << shift; };
  const std::uint64_t data = entry.move.code() | field(entry.score, 16) | field(entry.depth, 32) |
                             field(entry.bound, 48) | field(entry.halfmove_clock, 50) | field(generation, 58);
  victim->data.store(data, std::memory_order_relaxed);
  victim->check.store(((key ^ data) >> 16 << 16) | field(entry.raw_eval, 0), std::memory_order_relaxed);
}

int HashTable::thousandths_full() const {
  const std::span<Bucket> sample = buckets_.first(std::min<std::size_t>(buckets_.size(), 250));
  std::size_t used = 0;
  for (const Bucket& bucket : sample) {
    used += std::ranges::count_if(bucket.slots, [this](const Slot& slot) {
      const std::uint64_t data = slot.load().data;
      return data != 0 && generation_of(data) == generation_;
    });
  }
  return static_cast<int>(250 * used / sample.size());
}

}  // namespace antibase::engine
