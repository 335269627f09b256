// A stretch of a stream, as the values that a reader may look at. All the others are free, and the compressor chooses
// them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <vector>

namespace antibase::generator::syzygy {

inline int knob(const char* n, int d) {
  const char* v = getenv(n);
  return v ? atoi(v) : d;
}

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

  std::uint32_t length = 0;
  // Those that have the stream's most common value, and the rest. Each list is in rising order of place.
  std::vector<Point> common;
  std::vector<Point> rare;
};

}  // namespace antibase::generator::syzygy
