// A block of any metric in the form that probes read: one value costs two or three words of memory, and no loop.
//
// Each slab has two words of directory: the mask of its plane words that have an exception, then its background and
// where those words start. For each such word, the exceptions of all the planes lie side by side.
#pragma once

#include <cstdint>
#include <vector>

#include "probe/format/plane_block.h"

namespace antibase {

struct DecodedBlock {
  int planes = 0;
  std::vector<std::uint64_t> words;

  void assign(PlaneBlock block);

  // A dtz payload lists a distance for each position that `wdl` has as lost. Throws FormatError.
  void assign_distances(ByteSpan payload, const DecodedBlock& wdl);

  // `word_at` reads the block's words. If they are not a block's, it may be asked for any place at all.
  template <class WordAt>
  static unsigned value(const WordAt& word_at, int planes, const Address& address) {
    const std::uint64_t entry = 2 * (address.slab % kBlockSlabs);
    const int number = stored_number(address.row, address.lane);
    const Bitboard used = word_at(entry);
    const std::uint64_t outline = word_at(entry + 1);
    auto bits = static_cast<std::uint16_t>(outline);
    if (!has_bit(used, number / 64)) return bits;
    const std::uint64_t first =
        (outline >> 16) + static_cast<std::uint64_t>(planes * count(used & (bit_at(number / 64) - 1)));
    for (int plane = 0; plane < planes; ++plane) bits ^= ((word_at(first + plane) >> (number % 64)) & 1) << plane;
    return bits;
  }

  unsigned value(const Address& address) const {
    return value([this](std::uint64_t place) { return words[place]; }, planes, address);
  }
};

}  // namespace antibase
