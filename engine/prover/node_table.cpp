#include "engine/prover/node_table.h"

#include <algorithm>

namespace antibase::engine {
namespace {

constexpr std::size_t kFirstTableBytes = std::size_t{256} << 10;

// Each float keeps only its upper three bytes, rounded up.
std::uint64_t packed(const NodeState& state) {
  const auto number = [](float value, int place) {
    return std::uint64_t{(std::bit_cast<std::uint32_t>(value) + 255) >> 8} << (24 * place);
  };
  return number(state.proof_number, 0) | number(state.work, 1) | (std::uint64_t{state.dtz} << 48) |
         (std::uint64_t{(state.widened ? 1U : 0U) | (state.is_stored ? 2U : 0U)} << 56);
}

}  // namespace

NodeTable::NodeTable(std::size_t most_bytes)
    : most_buckets_(std::bit_floor(std::max<std::size_t>(1, most_bytes / sizeof(Bucket)))),
      mask_(std::min(most_buckets_, kFirstTableBytes / sizeof(Bucket)) - 1),
      pages_(most_buckets_ * sizeof(Bucket)) {}

NodeState NodeTable::store(std::uint64_t key, NodeState state) {
  Slot* chosen = bucket_of(key).data();
  float least_work = NodeState::kDisproved;
  for (Slot& slot : bucket_of(key)) {
    const Entry entry = slot.load();
    const NodeState old = unpacked(entry.state);
    if (entry.key == key) {
      state.dtz = std::min(state.dtz, old.dtz);
      state.work = std::max(state.work, old.work);
      state.is_stored = state.is_stored || old.is_stored;
      if (old.is_disproved() && state.dtz == NodeState::kNoWin) state.proof_number = old.proof_number;
      chosen = &slot;
      break;
    }
    // Wins count for more, since they will be needed again when the proof is built.
    const float work = old.work * (old.wins_at(0) ? 4.0F : 1.0F);
    if (work < least_work) {
      least_work = work;
      chosen = &slot;
    }
  }
  chosen->store({key, packed(state)});
  return state;
}

void NodeTable::forget(std::uint64_t key) {
  for (Slot& slot : bucket_of(key)) {
    if (slot.load().key == key) slot.store({});
  }
}

void NodeTable::grow_to_hold(std::uint64_t entries) {
  while (this->entries() < 2 * entries && mask_ + 1 < most_buckets_) {
    const std::size_t half = mask_ + 1;
    mask_ += half;
    for (std::size_t bucket = 0; bucket < half; ++bucket) {
      for (int place = 0; place < kBucketSlots; ++place) {
        Slot& slot = bucket_of(bucket)[place];
        const Entry entry = slot.load();
        slot.store({});
        bucket_of(bucket | (entry.key & half))[place].store(entry);
      }
    }
  }
}

void NodeTable::clear() {
  for (std::size_t bucket = 0; bucket <= mask_; ++bucket) {
    for (Slot& slot : bucket_of(bucket)) slot.store({});
  }
}

void NodeTable::for_each_entry(const std::function<void(const Entry&)>& visit) const {
  for (std::size_t bucket = 0; bucket <= mask_; ++bucket) {
    for (const Slot& slot : bucket_of(bucket)) {
      if (const Entry entry = slot.load(); entry.key != 0) visit(entry);
    }
  }
}

}  // namespace antibase::engine
