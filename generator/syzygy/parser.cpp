#include "generator/syzygy/parser.h"

#include <algorithm>
#include <numeric>

#include "core/bits.h"

namespace antibase::generator::syzygy {
namespace {

// A symbol that is used twice as often has a word that is one bit shorter, which is worth about 4% of its length.
std::uint64_t merit_of(const Symbol& symbol) {
  const std::uint64_t half_bits = std::bit_width(symbol.uses * symbol.uses);
  return symbol.text.size() * (32 + half_bits);
}

SortedSymbols::Stripe stripe_of(std::span<const SymbolId> ids, const Dictionary& dictionary) {
  const std::span<const Symbol> symbols = dictionary.symbols();
  const std::size_t alphabet = dictionary.alphabet();
  SortedSymbols::Stripe stripe;
  for (const SymbolId id : ids)
    stripe.longest = std::max(stripe.longest, static_cast<std::uint32_t>(symbols[id].text.size()));
  stripe.sets.resize(stripe.longest * (alphabet + 1));
  for (std::size_t number = 0; number < ids.size(); ++number) {
    const std::uint64_t own_bit = bit_at(static_cast<int>(number));
    stripe.all.words[number / 64] |= own_bit;
    for (std::size_t row = 0; const Value value : symbols[ids[number]].text)
      stripe.sets[std::exchange(row, row + alphabet + 1) + value].words[number / 64] |= own_bit;
  }
  for (std::span row = stripe.sets; !row.empty(); row = row.subspan(alphabet + 1)) {
    auto& unended = row[alphabet].words;
    for (const SortedSymbols::Set& set : row.first(alphabet))
      std::ranges::transform(unended, set.words, unended.begin(), std::bit_or());
    for (SortedSymbols::Set& set : row.first(alphabet))
      std::ranges::transform(set.words, unended, set.words.begin(),
                             [](auto agrees, auto goes_on) { return agrees | ~goes_on; });
  }
  return stripe;
}

}  // namespace

SortedSymbols::SortedSymbols(const Dictionary& dictionary)
    : alphabet(dictionary.alphabet()), longest_run(dictionary.longest_run()), ids(dictionary.symbols().size()) {
  const std::span<const Symbol> symbols = dictionary.symbols();
  std::iota(ids.begin(), ids.end(), 0);
  std::vector<std::uint64_t> merits;
  std::ranges::transform(symbols, std::back_inserter(merits), merit_of);
  std::ranges::sort(ids, std::greater(), [&](SymbolId id) { return std::pair(merits[id], id); });
  for (const SymbolId id : ids) lengths.push_back(static_cast<std::uint16_t>(symbols[id].text.size()));
  for (std::size_t first = 0; first < ids.size(); first += kStripeSymbols)
    stripes.push_back(
        stripe_of(std::span(ids).subspan(first, std::min(kStripeSymbols, ids.size() - first)), dictionary));
}

}  // namespace antibase::generator::syzygy
