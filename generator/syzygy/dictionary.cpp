#include "generator/syzygy/dictionary.h"

#include <algorithm>

namespace antibase::generator::syzygy {

Dictionary::Dictionary(int alphabet, Value common) : alphabet_(alphabet), longest_run_(common) {
  for (int value = 0; value < alphabet; ++value) symbols_.push_back({{static_cast<char16_t>(value)}});
  while (add_pair(longest_run_, longest_run_)) longest_run_ = static_cast<SymbolId>(symbols_.size() - 1);
}

bool Dictionary::add_pair(SymbolId left, SymbolId right, std::uint64_t uses) {
  Symbol pair{symbols_[left].text + symbols_[right].text, std::max(symbols_[left].depth, symbols_[right].depth) + 1,
              left, right, uses};
  if (symbols_.size() == kMostSymbols || pair.text.size() > kMostSymbolLength || pair.depth > kMostSymbolDepth ||
      !texts_.insert(pair.text).second)
    return false;
  symbols_.push_back(std::move(pair));
  return true;
}

void Dictionary::mark_parts(std::vector<bool>& marks) const {
  for (std::size_t id = symbols_.size(); std::cmp_greater(id--, alphabet_);) {
    if (marks[id]) marks[symbols_[id].left] = marks[symbols_[id].right] = true;
  }
}

std::vector<SymbolId> Dictionary::keep(std::vector<bool> marks) {
  std::fill_n(marks.begin(), longest_run_ + 1, true);
  mark_parts(marks);
  std::vector<SymbolId> new_ids(symbols_.size());
  std::vector<Symbol> kept;
  for (std::size_t id = 0; Symbol& symbol : symbols_) {
    new_ids[id] = static_cast<SymbolId>(kept.size());
    if (marks[id++]) {
      kept.push_back({std::move(symbol.text), symbol.depth, new_ids[symbol.left], new_ids[symbol.right], symbol.uses});
    } else {
      texts_.erase(symbol.text);
    }
  }
  symbols_ = std::move(kept);
  return new_ids;
}

}  // namespace antibase::generator::syzygy
