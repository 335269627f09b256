// The vector code that parser.h describes. Like the solvers' kernels, it is compiled once for each instruction set.
#include <algorithm>

#include "generator/solver/kernels.h"
#include "generator/solver/kernels/rank_vector.h"
#include "generator/syzygy/parser.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {
namespace {

using syzygy::Point;
using syzygy::SortedSymbols;

// A place in some points, with the rare ones from there on.
struct Cursor {
  const syzygy::Points& points;
  std::uint32_t place;
  std::span<const Point> rare;

  ANTIBASE_INLINE void advance(std::uint32_t length) {
    place += length;
    while (!rare.empty() && rare.front().place() < place) rare = rare.subspan(1);
  }
};

// The symbols of one stripe that agree with the points so far.
class Candidates {
 public:
  Candidates(const SortedSymbols::Stripe& stripe, std::size_t alphabet)
      : set_(load(stripe.all.words.data())), stripe_(stripe), alphabet_(alphabet) {}

  const RankVector& set() const { return set_; }

  ANTIBASE_INLINE void match_rare(const Cursor& cursor) {
    for (const Point point : cursor.rare) {
      if (!match(point.place() - cursor.place, point.value())) return;
    }
  }

  ANTIBASE_INLINE void match_common(const Cursor& cursor) {
    for (std::uint32_t first = 0; first < stripe_.longest; first += 64) {
      for (const int offset : Bits(cursor.points.common_from(cursor.place + first))) {
        if (!match(first + offset, cursor.points.common_value)) return;
      }
    }
  }

 private:
  // Returns whether a later point could rule out any symbol.
  ANTIBASE_INLINE bool match(std::uint32_t offset, syzygy::Value value) {
    if (offset >= stripe_.longest) return false;
    const SortedSymbols::Set* const row = &stripe_.sets[(alphabet_ + 1) * offset];
    set_ = set_ & load(row[value].words.data());
    return any(set_ & load(row[alphabet_].words.data()));
  }

  RankVector set_;
  const SortedSymbols::Stripe& stripe_;
  std::size_t alphabet_;
};

// Returns a place in `symbols.ids`. There is always a match, since each value is a symbol. The rare points go first,
// since they rule out most symbols.
ANTIBASE_INLINE std::size_t best_match(const SortedSymbols& symbols, const Cursor& cursor) {
  const std::uint32_t room = cursor.points.length - cursor.place;
  for (std::size_t first = 0;; first += SortedSymbols::kStripeSymbols) {
    Candidates candidates(symbols.stripes[first / SortedSymbols::kStripeSymbols], symbols.alphabet);
    candidates.match_rare(cursor);
    if (!any(candidates.set())) continue;
    candidates.match_common(cursor);
    const RankVector set = candidates.set();
    SortedSymbols::Set found;
    store(found.words.data(), set);
    for (const int word : Bits(nonzero_words(set))) {
      for (const int number : Bits(found.words[word])) {
        if (const std::size_t match = first + (std::size_t{64} * word) + number; symbols.lengths[match] <= room)
          return match;
      }
    }
  }
}

void parse_points(const SortedSymbols& symbols, const syzygy::Points& points, std::vector<syzygy::Token>& tokens) {
  for (Cursor cursor{points, 0, points.rare}; cursor.place < points.length;) {
    const std::uint32_t clear = (cursor.rare.empty() ? points.length : cursor.rare.front().place()) - cursor.place;
    if (const std::uint32_t runs = std::min(clear / syzygy::kMostSymbolLength, syzygy::Token::kMostTimes); runs > 0) {
      tokens.emplace_back(symbols.longest_run, runs);
      cursor.advance(runs * syzygy::kMostSymbolLength);
    } else {
      const std::size_t match = best_match(symbols, cursor);
      tokens.emplace_back(symbols.ids[match], 1);
      cursor.advance(symbols.lengths[match]);
    }
  }
}

}  // namespace

const ExportKernels kExportKernels{.parse_points = parse_points};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
