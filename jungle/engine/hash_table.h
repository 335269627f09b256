// What the search has found out about positions.
//
// An entry holds its whole position, so it is never taken for another's, however small the table is.
#pragma once

#include <algorithm>
#include <bit>

#include "jungle/position.h"
#include "system/page_array.h"

namespace antibase::jungle {

inline std::uint64_t hash_of(const Position& position) {
  const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(position.placement());
  const std::uint64_t of_white = folded_product(words[0] ^ 0xC2B2AE3D27D4EB4F, 0x9E3779B97F4A7C15);
  return folded_product(of_white ^ words[1], 0xD6E8FEB86659FD93) + position.turn();
}

class HashTable {
 public:
  // kNone marks an empty entry.
  enum class Bound : std::uint8_t { kNone, kAtLeast, kAtMost, kExact };

  struct Entry {
    Position::Placement placement;
    std::uint16_t search;  // the number of the search that stored it
    std::int16_t score;    // a win or a loss is counted from this position
    std::uint8_t depth;
    Bound bound;
    Side turn;
    Piece piece;  // of the best move
    Square to;
  };

  explicit HashTable(std::size_t bytes) : entries_(std::bit_floor(std::max<std::size_t>(bytes / sizeof(Entry), 1))) {}

  // Scores depend on which positions the game has repeated. So from here on only the moves of older entries are used.
  void start_search() {
    if (++search_ == 0) std::ranges::fill(entries_.items(), Entry{});
  }
  bool has_current_score(const Entry& entry) const { return entry.search == search_; }

  const Entry* find(const Position& position, std::uint64_t hash) const {
    const Entry& entry = entries_[hash & (entries_.items().size() - 1)];
    const bool is_same =
        entry.bound != Bound::kNone && entry.placement == position.placement() && entry.turn == position.turn();
    return is_same ? &entry : nullptr;
  }

  void store(const Position& position, std::uint64_t hash, int depth, Bound bound, int score, Move best) {
    Entry& entry = entries_[hash & (entries_.items().size() - 1)];
    constexpr int kDepthWorthKeeping = 3;
    if (has_current_score(entry) && entry.depth > depth + kDepthWorthKeeping) return;
    entry = {position.placement(),
             search_,
             static_cast<std::int16_t>(score),
             static_cast<std::uint8_t>(depth),
             bound,
             position.turn(),
             best.piece,
             best.to};
  }

 private:
  system::PageArray<Entry> entries_;
  std::uint16_t search_ = 0;
};

}  // namespace antibase::jungle
