#include "generator/syzygy/huffman.h"

#include <algorithm>
#include <queue>

namespace antibase::generator::syzygy {
namespace {

constexpr int kMostCodeBits = 32;
constexpr unsigned kNoSymbol = 0xFFF;

// Counts below `least` are raised to it, which makes the tree shallower.
std::vector<int> code_lengths(std::span<const std::uint64_t> counts, std::uint64_t least) {
  using Node = std::pair<std::uint64_t, std::size_t>;
  std::priority_queue<Node, std::vector<Node>, std::greater<>> roots;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0) roots.emplace(std::max(counts[symbol], least), symbol);
  }
  std::vector<std::size_t> parents(counts.size());
  while (roots.size() > 1) {
    std::uint64_t sum = 0;
    for (int child = 0; child < 2; ++child, roots.pop()) {
      sum += roots.top().first;
      parents[roots.top().second] = parents.size();
    }
    roots.emplace(sum, parents.size());
    parents.push_back(0);
  }
  std::vector<int> depths(parents.size());
  for (std::size_t node = parents.size(); node-- > 0;)
    depths[node] = parents[node] == 0 ? 0 : depths[parents[node]] + 1;
  depths.resize(counts.size());
  return depths;
}

// Each symbol is two numbers of 12 bits: its parts, or its value and kNoSymbol.
void append_symbols(system::Bytes& bytes, std::span<const Symbol> symbols, std::span<const SymbolId> order) {
  std::vector<unsigned> numbers(symbols.size());
  for (unsigned number = 0; const SymbolId id : order) numbers[id] = number++;
  system::append_number(bytes, static_cast<std::uint16_t>(order.size()));
  for (const SymbolId id : order) {
    const Symbol& symbol = symbols[id];
    const unsigned pair =
        symbol.depth == 0 ? symbol.text[0] | (kNoSymbol << 12) : numbers[symbol.left] | (numbers[symbol.right] << 12);
    for (const int shift : {0, 8, 16}) bytes.push_back(static_cast<std::uint8_t>(pair >> shift));
  }
  if (order.size() % 2 == 1) bytes.push_back(0);
}

}  // namespace

HuffmanCode::HuffmanCode(const Dictionary& dictionary, std::vector<std::uint64_t> counts) : words_(counts.size()) {
  // A code needs two words.
  if (std::ranges::count(counts, 0) + 1 == std::ssize(counts)) *std::ranges::find(counts, 0) = 1;
  std::vector<int> lengths = code_lengths(counts, 1);
  for (std::uint64_t least = 4; std::ranges::max(lengths) > kMostCodeBits; least *= 4)
    lengths = code_lengths(counts, least);

  // The file numbers the symbols from the longest word to the shortest. Those that are only parts of others come last.
  std::vector<bool> is_needed(counts.begin(), counts.end());
  dictionary.mark_parts(is_needed);
  std::vector<SymbolId> order;
  for (std::size_t id = 0; id < counts.size(); ++id) {
    if (is_needed[id]) order.push_back(static_cast<SymbolId>(id));
  }
  std::ranges::sort(order, {}, [&](SymbolId id) { return std::pair(-lengths[id], id); });

  // The words count up from zero in that order.
  const int longest = lengths[order.front()];
  std::vector<std::uint16_t> firsts;  // the first symbol of each length, from the longest down
  std::uint32_t next = 0;
  for (std::uint16_t number = 0; number < order.size() && lengths[order[number]] > 0; ++number) {
    const SymbolId id = order[number];
    for (; std::ssize(firsts) <= longest - lengths[id]; next /= 2) firsts.push_back(number);
    words_[id] = {next++, static_cast<std::uint8_t>(lengths[id]),
                  static_cast<std::uint16_t>(dictionary.symbols()[id].text.size())};
  }

  description_ = {static_cast<std::uint8_t>(longest), static_cast<std::uint8_t>(longest + 1 - firsts.size())};
  std::ranges::reverse(firsts);
  for (const std::uint16_t first : firsts) system::append_number(description_, first);
  append_symbols(description_, dictionary.symbols(), order);
}

}  // namespace antibase::generator::syzygy
