// The symbols in which a stream is written. Each stands for one value, or for two earlier symbols in a row.
#pragma once

#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "generator/syzygy/points.h"

namespace antibase::generator::syzygy {

using SymbolId = std::uint16_t;

// The format's limits. The depth is that which shakmaty accepts.
inline constexpr std::size_t kMostSymbols = 4095;
inline constexpr std::uint32_t kMostSymbolLength = 256;
inline constexpr int kMostSymbolDepth = 16;

struct Symbol {
  std::u16string text;  // its values
  int depth = 0;        // 0 for a single value
  SymbolId left = 0;
  SymbolId right = 0;
  std::uint64_t uses = 1;  // an estimate of how often the stream uses it
};

class Dictionary {
 public:
  // It starts with a symbol for each value below `alphabet`, and with runs of the common value up to the longest. These
  // are never removed.
  Dictionary(int alphabet, Value common);

  int alphabet() const { return alphabet_; }
  std::span<const Symbol> symbols() const { return symbols_; }
  SymbolId longest_run() const { return longest_run_; }

  // Returns false if the pair is past a limit, or has the text of an existing symbol.
  bool add_pair(SymbolId left, SymbolId right, std::uint64_t uses = 1);
  void set_uses(SymbolId id, std::uint64_t uses) { symbols_[id].uses = uses; }
  // Marks the parts of every marked symbol too.
  void mark_parts(std::vector<bool>& marks) const;
  // Removes the symbols that are not marked and are not part of a marked one. Returns the new id of each
  // that is kept.
  std::vector<SymbolId> keep(std::vector<bool> marks);

 private:
  int alphabet_;
  SymbolId longest_run_ = 0;
  std::vector<Symbol> symbols_;
  std::unordered_set<std::u16string> texts_;
};

}  // namespace antibase::generator::syzygy
