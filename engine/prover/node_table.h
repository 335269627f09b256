// The transposition table of the proof search, with entries of 16 bytes. Threads share it without locks. It grows up to
// its limit, and then replaces the entries that took the least work.
//
// It only guides the search. A proof is built by replaying the moves, so a lost entry or a collision of keys can cost
// time, but cannot make a false proof.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "core/rules.h"
#include "system/pages.h"

namespace antibase::engine {

struct NodeState {
  static constexpr std::uint8_t kNoWin = 255;

  // The proof number of a position that the attacker cannot win at any halfmove clock.
  static constexpr float kDisproved = std::numeric_limits<float>::infinity();

  // The largest finite proof number. The search gives up on a node that reaches it.
  static constexpr float kMaxProofNumber = 1e30F;

  // The estimated cost of proving a win. It still applies if a win is known that is too slow for the current clock.
  float proof_number = 1;

  // The number of nodes that have been expanded below this one.
  float work = 0;

  // The attacker wins with at most this dtz. It is kNoWin if no win is known.
  std::uint8_t dtz = kNoWin;

  // Whether the attacker's safe moves have been generated, as well as its offers.
  bool widened = false;

  // Whether a stored proof has a win here.
  bool is_stored = false;

  bool wins_at(int halfmove_clock) const { return dtz + halfmove_clock <= kFiftyMovePlies; }
  bool is_disproved() const { return proof_number == kDisproved; }
};

class NodeTable {
 public:
  struct Entry {
    std::uint64_t key;
    std::uint64_t state;
  };

  // It starts small, since a small table is quicker to use. Throws std::bad_alloc.
  explicit NodeTable(std::size_t most_bytes);

  void prefetch(std::uint64_t key) const { __builtin_prefetch(&bucket_of(key)); }

  std::optional<NodeState> find(std::uint64_t key) const {
    for (const Slot& slot : bucket_of(key)) {
      if (const Entry entry = slot.load(); entry.key == key) return unpacked(entry.state);
    }
    return std::nullopt;
  }

  // Stores a state, keeping any win or disproof that the key already has, and returns what it stored. A new key
  // replaces the entry of its bucket with the least work.
  NodeState store(std::uint64_t key, NodeState state);

  void forget(std::uint64_t key);

  // The next four are not thread-safe: no thread may search during a call.
  std::size_t entries() const { return (mask_ + 1) * kBucketSlots; }
  void grow_to_hold(std::uint64_t entries);
  void clear();
  void for_each_entry(const std::function<void(const Entry&)>& visit) const;

  static NodeState unpacked(std::uint64_t state) {
    const auto number = [state](int place) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(state >> (24 * place)) << 8);
    };
    return {.proof_number = number(0),
            .work = number(1),
            .dtz = static_cast<std::uint8_t>(state >> 48),
            .widened = ((state >> 56) & 1) != 0,
            .is_stored = (state >> 57) != 0};
  }

 private:
  static constexpr int kBucketSlots = 4;

  // The key is stored XORed with the state, so a slot whose halves were written by two threads matches no key.
  class Slot {
   public:
    Entry load() const {
      const std::uint64_t state = state_.load(std::memory_order_relaxed);
      return {key_xor_state_.load(std::memory_order_relaxed) ^ state, state};
    }
    void store(const Entry& entry) {
      key_xor_state_.store(entry.key ^ entry.state, std::memory_order_relaxed);
      state_.store(entry.state, std::memory_order_relaxed);
    }

   private:
    std::atomic<std::uint64_t> key_xor_state_;
    std::atomic<std::uint64_t> state_;
  };

  using Bucket = std::array<Slot, kBucketSlots>;

  Bucket& bucket_of(std::uint64_t key) const { return static_cast<Bucket*>(pages_.start())[key & mask_]; }

  std::size_t most_buckets_;
  std::size_t mask_;
  system::Pages pages_;
};

}  // namespace antibase::engine
