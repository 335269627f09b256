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

// The points from some place on.
struct Cursor {
  std::uint32_t place;
  std::span<const Point> common;
  std::span<const Point> rare;

  ANTIBASE_INLINE void advance(std::uint32_t length) {
    place += length;
    while (!common.empty() && common.front().place() < place) common = common.subspan(1);
    while (!rare.empty() && rare.front().place() < place) rare = rare.subspan(1);
  }
};

// Returns whether any symbol is left.
ANTIBASE_INLINE bool keep_agreeing(RankVector& set, const SortedSymbols::Stripe& stripe, std::size_t alphabet,
                                   std::span<const Point> points, std::uint32_t start) {
  for (const Point point : points) {
    const std::uint32_t offset = point.place() - start;
    if (offset >= stripe.longest) break;
    const SortedSymbols::Set* const row = &stripe.sets[(alphabet + 1) * offset];
    set = set & load(row[point.value()].words.data());
    if (!any(set & load(row[alphabet].words.data()))) break;
  }
  return any(set);
}

// Returns a place in `symbols.ids`. There is always a match, since each value is a symbol. The rare points go first,
// since they rule out most symbols.
ANTIBASE_INLINE std::size_t longest_match(const SortedSymbols& symbols, const Cursor& cursor, std::uint32_t room) {
  for (std::size_t first = 0;; first += SortedSymbols::kStripeSymbols) {
    const SortedSymbols::Stripe& stripe = symbols.stripes[first / SortedSymbols::kStripeSymbols];
    RankVector set = load(stripe.all.words.data());
    if (!keep_agreeing(set, stripe, symbols.alphabet, cursor.rare, cursor.place) ||
        !keep_agreeing(set, stripe, symbols.alphabet, cursor.common, cursor.place))
      continue;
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
  for (Cursor cursor{0, points.common, points.rare}; cursor.place < points.length;) {
    const std::uint32_t clear = (cursor.rare.empty() ? points.length : cursor.rare.front().place()) - cursor.place;
    if (const std::uint32_t runs = std::min(clear / syzygy::kMostSymbolLength, syzygy::Token::kMostTimes); runs > 0) {
      tokens.emplace_back(symbols.longest_run, runs);
      cursor.advance(runs * syzygy::kMostSymbolLength);
    } else {
      const std::size_t match = longest_match(symbols, cursor, points.length - cursor.place);
      tokens.emplace_back(symbols.ids[match], 1);
      cursor.advance(symbols.lengths[match]);
    }
  }
}

}  // namespace

const ExportKernels kExportKernels{.parse_points = parse_points};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
