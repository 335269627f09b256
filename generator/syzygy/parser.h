// Writes a stretch of a stream in the symbols of a dictionary.
//
// At each place it takes the best symbol that agrees with all the points that it would cover, which is usually the
// longest. So the free values become whatever lets a long symbol fit. The symbols are tested many at a time, as sets of
// bits, by the vector code in kernels/.
#pragma once

#include <array>
#include <vector>

#include "generator/syzygy/dictionary.h"

namespace antibase::generator::syzygy {

// A symbol, and how many times it comes in a row.
class Token {
 public:
  static constexpr std::uint32_t kMostTimes = 16;

  Token() = default;
  Token(SymbolId symbol, std::uint32_t times)
      : bits_(static_cast<std::uint16_t>(symbol | ((times - 1) << kValueBits))) {}

  SymbolId symbol() const { return bits_ & ((1U << kValueBits) - 1); }
  std::uint32_t times() const { return (bits_ >> kValueBits) + 1; }

 private:
  std::uint16_t bits_ = 0;
};

// A dictionary, laid out for matching. It does not change once it is built, so any number of threads may use it.
struct SortedSymbols {
  // The symbols are sorted with the best first, and cut into stripes of this many.
  static constexpr std::size_t kStripeSymbols = 512;
  struct alignas(64) Set {
    std::array<std::uint64_t, kStripeSymbols / 64> words{};
  };

  struct Stripe {
    std::uint32_t longest = 0;
    Set all;
    // For each offset below `longest`, a set for each value: the symbols that have that value there, or have ended
    // before. Then comes the set of the symbols that have not ended.
    std::vector<Set> sets;
  };

  explicit SortedSymbols(const Dictionary& dictionary);

  std::size_t alphabet;
  SymbolId longest_run;
  std::vector<SymbolId> ids;
  std::vector<std::uint16_t> lengths;
  std::vector<Stripe> stripes;
};

}  // namespace antibase::generator::syzygy

namespace antibase::generator {

struct ExportKernels {
  // Appends the tokens.
  void (*parse_points)(const syzygy::SortedSymbols&, const syzygy::Points&, std::vector<syzygy::Token>&);
};

}  // namespace antibase::generator
