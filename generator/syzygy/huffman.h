// The Huffman code of a stream's symbols, in the canonical form that Syzygy's readers decode.
#pragma once

#include <vector>

#include "generator/syzygy/dictionary.h"
#include "system/bytes.h"

namespace antibase::generator::syzygy {

class HuffmanCode {
 public:
  struct Word {
    std::uint32_t bits = 0;
    std::uint8_t length = 0;   // 0 for a symbol that the stream does not use
    std::uint16_t values = 0;  // how many the symbol stands for
  };

  HuffmanCode() = default;
  // `counts` says how often the stream uses each symbol.
  HuffmanCode(const Dictionary& dictionary, std::vector<std::uint64_t> counts);

  Word word(SymbolId symbol) const { return words_[symbol]; }
  // The code and the symbols, as a file describes them.
  const system::Bytes& description() const { return description_; }

 private:
  std::vector<Word> words_;
  system::Bytes description_;
};

}  // namespace antibase::generator::syzygy
