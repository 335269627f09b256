// The transposition table of the alpha-beta search. It is all that the search threads share of their results. Any
// thread may call `find` and `store`, which take no lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "core/move.h"
#include "engine/evaluation/score.h"
#include "system/pages.h"

namespace antibase::engine {

// How a stored score relates to the true one. It is a set of two bits, so kExact is both bounds.
enum Bound : std::uint8_t { kNoBound = 0, kLowerBound = 1, kUpperBound = 2, kExact = 3 };

inline constexpr Move kNoMove = Move::of_code(0);
inline constexpr Score kNoEval = kInfinite;

struct HashEntry {
  Move move = kNoMove;
  Score score = 0;           // a proven score counts its plies from this position, not from the root
  Score raw_eval = kNoEval;  // the network's score, without corrections
  int depth = 0;
  Bound bound = kNoBound;
  int halfmove_clock = 0;

  // Whether it proves a win or a loss. That holds at any depth.
  bool is_proof() const {
    return (is_win(score) && (bound & kLowerBound) != 0) || (is_loss(score) && (bound & kUpperBound) != 0);
  }
};

class HashTable {
 public:
  // Throws std::bad_alloc.
  explicit HashTable(std::size_t bytes);

  void clear();

  // Starts a new generation, so that the existing entries are replaced first.
  void start_search() { generation_ = (generation_ + 1) & kGenerationMask; }

  void prefetch(std::uint64_t key) const { __builtin_prefetch(&bucket_of(key)); }

  // If there is no entry, the result has kNoBound. Its move may belong to another position, so check that it is legal.
  HashEntry find(std::uint64_t key) const {
    for (const Slot& slot : bucket_of(key).slots) {
      const auto [data, check] = slot.load();
      if (is_for(key, data, check)) return unpack(data, check);
    }
    return {};
  }

  // It may keep the old entry for the key instead, if that is a proof or is much deeper.
  void store(std::uint64_t key, HashEntry entry);

  // The share of entries that the current search has written, estimated from a sample.
  int thousandths_full() const;

 private:
  static constexpr unsigned kGenerationMask = 63;

  // `check` is the key XORed with `data`, so a slot whose halves were written by two threads matches no key. The low 16
  // bits are not verified: there `data` holds the move and `check` holds the raw evaluation. A wrong value in either of
  // those cannot make a proof false.
  struct Slot {
    std::atomic<std::uint64_t> data;
    std::atomic<std::uint64_t> check;

    struct Contents {
      std::uint64_t data;
      std::uint64_t check;
    };

    Contents load() const { return {data.load(std::memory_order_relaxed), check.load(std::memory_order_relaxed)}; }
  };

  struct alignas(64) Bucket {
    std::array<Slot, 4> slots;
  };

  static bool is_for(std::uint64_t key, std::uint64_t data, std::uint64_t check) {
    return (key ^ data ^ check) >> 16 == 0;
  }
  static unsigned generation_of(std::uint64_t data) { return data >> 58; }

  static HashEntry unpack(std::uint64_t data, std::uint64_t check) {
    return {Move::of_code(static_cast<std::uint16_t>(data)),
            static_cast<std::int16_t>(data >> 16),
            static_cast<std::int16_t>(check),
            static_cast<std::int16_t>(data >> 32),
            static_cast<Bound>((data >> 48) & 3),
            static_cast<int>((data >> 50) & 0xFF)};
  }

  Bucket& bucket_of(std::uint64_t key) const { return buckets_[((key & 0xFFFFFFFF) * buckets_.size()) >> 32]; }

  system::Pages memory_;
  std::span<Bucket> buckets_;
  std::atomic<unsigned> generation_ = 0;
};

}  // namespace antibase::engine
