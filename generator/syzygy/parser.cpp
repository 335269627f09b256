#include "generator/syzygy/parser.h"

#include <algorithm>
#include <numeric>

#include "core/bits.h"

namespace antibase::generator::syzygy {

Parser::Parser(const Dictionary& dictionary)
    : alphabet_(dictionary.alphabet()), longest_run_(dictionary.longest_run()), ids_(dictionary.symbols().size()) {
  const std::span<const Symbol> symbols = dictionary.symbols();
  std::iota(ids_.begin(), ids_.end(), 0);
  std::ranges::sort(ids_, {}, [&](SymbolId id) { return std::pair(-std::ssize(symbols[id].text), id); });
  for (const SymbolId id : ids_) lengths_.push_back(static_cast<std::uint16_t>(symbols[id].text.size()));

  for (std::size_t first = 0; first < ids_.size(); first += kStripeSymbols) {
    Stripe& stripe =
        stripes_.emplace_back(Stripe{lengths_[first], {}, std::vector<SymbolSet>(lengths_[first] * alphabet_)});
    std::vector<SymbolSet> ended(stripe.longest + 1);
    for (std::size_t number = 0; number < std::min(kStripeSymbols, ids_.size() - first); ++number) {
      const std::uint64_t own_bit = bit_at(static_cast<int>(number));
      stripe.all[number / 64] |= own_bit;
      ended[lengths_[first + number]][number / 64] |= own_bit;
      for (std::size_t offset = 0; const Value value : symbols[ids_[first + number]].text)
        stripe.agreeing[(alphabet_ * offset++) + value][number / 64] |= own_bit;
    }
    for (std::size_t offset = 1; offset < stripe.longest; ++offset) {
      std::ranges::transform(ended[offset], ended[offset - 1], ended[offset].begin(), std::bit_or());
      for (SymbolSet& set : std::span(stripe.agreeing).subspan(alphabet_ * offset, alphabet_))
        std::ranges::transform(set, ended[offset], set.begin(), std::bit_or());
    }
  }
}

void Parser::Cursor::advance(std::uint32_t length) {
  place += length;
  while (!common.empty() && common.front().place() < place) common = common.subspan(1);
  while (!rare.empty() && rare.front().place() < place) rare = rare.subspan(1);
}

// Returns whether any symbol is left.
inline bool Parser::keep_agreeing(SymbolSet& set, const Stripe& stripe, std::span<const Point> points,
                                  std::uint32_t start) const {
  for (const Point point : points) {
    const std::uint32_t offset = point.place() - start;
    if (offset >= stripe.longest) break;
    const SymbolSet& agreeing = stripe.agreeing[(alphabet_ * offset) + point.value()];
    std::uint64_t left = 0;
    for (std::size_t word = 0; word < kStripeWords; ++word) left |= set[word] &= agreeing[word];
    if (left == 0) return false;
  }
  return true;
}

// Returns a place in `ids_`. There is always a match, since each value is a symbol. The rare points go first, since
// they rule out most symbols.
std::size_t Parser::longest_match(const Cursor& cursor, std::uint32_t room) const {
  for (std::size_t first = 0;; first += kStripeSymbols) {
    const Stripe& stripe = stripes_[first / kStripeSymbols];
    SymbolSet set = stripe.all;
    if (!keep_agreeing(set, stripe, cursor.rare, cursor.place) ||
        !keep_agreeing(set, stripe, cursor.common, cursor.place))
      continue;
    for (std::size_t word = 0; word < kStripeWords; ++word) {
      for (const int number : Bits(set[word])) {
        if (const std::size_t match = first + (64 * word) + number; lengths_[match] <= room) return match;
      }
    }
  }
}

void Parser::parse(const Points& points, std::vector<Token>& tokens) const {
  for (Cursor cursor{0, points.common, points.rare}; cursor.place < points.length;) {
    const std::uint32_t clear = (cursor.rare.empty() ? points.length : cursor.rare.front().place()) - cursor.place;
    if (const std::uint32_t runs = std::min(clear / kMostSymbolLength, Token::kMostTimes); runs > 0) {
      tokens.emplace_back(longest_run_, runs);
      cursor.advance(runs * kMostSymbolLength);
    } else {
      const std::size_t match = longest_match(cursor, points.length - cursor.place);
      tokens.emplace_back(ids_[match], 1);
      cursor.advance(lengths_[match]);
    }
  }
}

}  // namespace antibase::generator::syzygy
