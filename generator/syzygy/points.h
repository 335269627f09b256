// A stretch of a stream, as the values that a reader may look at. All the others are free, and the compressor chooses
// them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace antibase::generator::syzygy {

using Value = std::uint16_t;
inline constexpr int kValueBits = 12;

class Point {
 public:
  Point(std::uint32_t place, Value value) : bits_((place << kValueBits) | value) {}

  std::uint32_t place() const { return bits_ >> kValueBits; }
  Value value() const { return bits_ & ((1U << kValueBits) - 1); }

 private:
  std::uint32_t bits_;
};

struct Points {
  static constexpr std::uint32_t kMostLength = 1 << 18;

  void set_common(std::span<const std::uint64_t> bits) {
    // A symbol that starts at the last place reaches into this many more words.
    constexpr std::size_t kSpareWords = 5;
    common.assign(bits.size() + kSpareWords, 0);
    std::ranges::copy(bits, common.begin());
  }
  // The 64 bits of `common` from this place on.
  std::uint64_t common_from(std::uint32_t place) const {
    return (common[place / 64] >> (place % 64)) | ((common[(place / 64) + 1] << 1) << (63 - (place % 64)));
  }

  std::uint32_t length = 0;
  // The points with the stream's most common value are a set of bits. The rest are a list, in rising order of place.
  Value common_value = 0;
  std::vector<std::uint64_t> common;
  std::vector<Point> rare;
};

}  // namespace antibase::generator::syzygy
