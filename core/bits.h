// Bit operations on 64-bit words. Those that use a compiler's extension have a version in standard C++ beside them.
#pragma once

#include <bit>
#include <cstdint>

namespace antibase::inline core {

constexpr std::uint64_t bit_at(int number) { return std::uint64_t{1} << (number & 63); }
constexpr bool has_bit(std::uint64_t set, int number) { return (set & bit_at(number)) != 0; }

constexpr int count(std::uint64_t set) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  // std::popcount would be a call into the compiler's library. Where the instruction is on, this compiles to it.
  set -= (set >> 1) & 0x5555555555555555;
  set = (set & 0x3333333333333333) + ((set >> 2) & 0x3333333333333333);
  return static_cast<int>((((set + (set >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
#else
  return std::popcount(set);
#endif
}

// The members of a set in rising order: `for (int plane : Bits(planes))`.
template <class Member>
class SetBits {
 public:
  constexpr explicit SetBits(std::uint64_t set) : rest_(set) {}

  constexpr SetBits begin() const { return *this; }
  static constexpr SetBits end() { return SetBits(0); }
  constexpr Member operator*() const { return static_cast<Member>(std::countr_zero(rest_)); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  std::uint64_t rest_;
};

using Bits = SetBits<int>;

// A delta swap: it exchanges the bits of `mask` with those `distance` places above them.
constexpr std::uint64_t exchange_bits(std::uint64_t set, std::uint64_t mask, int distance) {
  const std::uint64_t differing = (set ^ (set >> distance)) & mask;
  return set ^ differing ^ (differing << distance);
}

namespace standard {

constexpr std::uint64_t reversed_bytes(std::uint64_t word) {
  return exchange_bits(exchange_bits(std::rotl(word, 32), 0x0000FFFF0000FFFF, 16), 0x00FF00FF00FF00FF, 8);
}

constexpr std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t kLow = 0xFFFFFFFF;
  const std::uint64_t first = ((a >> 32) * (b & kLow)) + (((a & kLow) * (b & kLow)) >> 32);
  const std::uint64_t second = ((a & kLow) * (b >> 32)) + (first & kLow);
  return (a * b) ^ (((a >> 32) * (b >> 32)) + (first >> 32) + (second >> 32));
}

}  // namespace standard

#if defined(__GNUC__) && defined(__SIZEOF_INT128__)
constexpr std::uint64_t reversed_bytes(std::uint64_t word) { return __builtin_bswap64(word); }

// The high and low halves of the 128-bit product, joined by exclusive or. It is the mixing step of a hash.
constexpr std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
  const auto product = __extension__ static_cast<unsigned __int128>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}
#else
using standard::folded_product;
using standard::reversed_bytes;
#endif

}  // namespace antibase::inline core
