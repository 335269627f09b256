// Writes a stretch of a stream in the symbols of a dictionary.
//
// At each place it takes the longest symbol that agrees with all the points that it would cover. So the free values
// become whatever lets a long symbol fit. The symbols are tested many at a time, as sets of bits.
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

// It does not change once it is built, so any number of threads may use it.
class Parser {
 public:
  explicit Parser(const Dictionary& dictionary);

  // Appends the tokens.
  void parse(const Points& points, std::vector<Token>& tokens) const;

 private:
  // The symbols are sorted by falling length, and cut into stripes of this many.
  static constexpr std::size_t kStripeWords = 4;
  static constexpr std::size_t kStripeSymbols = 64 * kStripeWords;
  using SymbolSet = std::array<std::uint64_t, kStripeWords>;

  struct Stripe {
    std::uint32_t longest;
    SymbolSet all;
    // For each offset below `longest`, and each value: the symbols that have that value there, or have ended before.
    std::vector<SymbolSet> agreeing;
  };

  // The points from some place on.
  struct Cursor {
    std::uint32_t place;
    std::span<const Point> common;
    std::span<const Point> rare;

    void advance(std::uint32_t length);
  };

  std::size_t longest_match(const Cursor& cursor, std::uint32_t room) const;
  bool keep_agreeing(SymbolSet& set, const Stripe& stripe, std::span<const Point> points, std::uint32_t start) const;

  std::size_t alphabet_;
  SymbolId longest_run_;
  std::vector<SymbolId> ids_;
  std::vector<std::uint16_t> lengths_;
  std::vector<Stripe> stripes_;
};

}  // namespace antibase::generator::syzygy
