// A seeded random order of the numbers below some size, which takes no memory however large that is.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <ranges>

#include "core/random_position.h"

namespace antibase::analysis {

// A Feistel network, which maps places in the order to numbers, and back. A seed gives the same order everywhere.
class Shuffle {
 public:
  // `least_size` must be below 2^62.
  Shuffle(std::uint64_t least_size, std::uint64_t seed)
      : half_bits_(std::max(kLeastHalfBits, (static_cast<int>(std::bit_width(least_size)) + 1) / 2)) {
    std::ranges::generate(keys_, Random(seed));
  }

  // The number of places. It is a power of four, so the caller must skip the numbers that it has no use for.
  std::uint64_t size() const { return std::uint64_t{1} << (2 * half_bits_); }

  std::uint64_t number_at(std::uint64_t place) const { return run_rounds(place, keys_); }
  std::uint64_t place_of(std::uint64_t number) const { return run_rounds(number, std::views::reverse(keys_)); }

 private:
  // A narrower network would favour some orders.
  static constexpr int kLeastHalfBits = 8;

  // The halves come out exchanged, so that the same rounds with the keys reversed undo these.
  template <class Keys>
  std::uint64_t run_rounds(std::uint64_t value, const Keys& keys) const {
    std::uint64_t high = value >> half_bits_;
    std::uint64_t low = value ^ (high << half_bits_);
    for (const std::uint64_t key : keys) {
      high ^= mixed(low + key) >> (64 - half_bits_);
      std::swap(high, low);
    }
    return (low << half_bits_) | high;
  }

  // The multiplications of SplitMix64. Each high bit of the result depends on every bit of the value.
  static std::uint64_t mixed(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    return (value ^ (value >> 27)) * 0x94D049BB133111EB;
  }

  int half_bits_;
  std::array<std::uint64_t, 8> keys_{};
};

}  // namespace antibase::analysis
