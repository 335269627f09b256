// A block of any metric, in the form that the cache keeps and probes read. It is hardly larger than the decompressed
// block, and finding one value reads one word from each of its lists.
//
// It starts with a directory, which has for each slab an Outline and then each plane's mask of non-zero words. The
// lists follow. In a list whose bits must be counted, each word holds five bytes of the list and the number of set bits
// before them.
#pragma once

#include <cstdint>
#include <vector>

#include "probe/format/distance_block.h"
#include "probe/format/plane_block.h"

namespace antibase::probe {

class DecodedBlock {
 public:
  // `shape` tells a reader how to interpret the words. It is the number of planes that have exceptions, or for
  // distances one of these two constants.
  static constexpr int kByteDistances = 16;
  static constexpr int kWideDistances = 17;
  static constexpr int kShapeBits = 5;

  int shape = 0;
  std::vector<std::uint64_t> words;

  void assign(const PlaneBlock& block);
  void assign(const DistanceBlock& block);

  // `word_at` returns a word of the block by its index. If the block is being overwritten in the cache, the index may
  // be anything, so `word_at` must keep it in bounds.
  template <class WordAt>
  static unsigned value(const WordAt& word_at, int shape, BlockAddress address) {
    return shape < kByteDistances ? planes_value(word_at, shape, address) : distance(word_at, shape, address);
  }

  unsigned value(BlockAddress address) const {
    return value([this](std::uint64_t place) { return words[place]; }, shape, address);
  }

 private:
  static constexpr int kCountedBytes = 5;

  // A slab's first word. The starts are those of the block's third and fourth lists.
  struct Outline {
    std::uint16_t background;
    std::uint16_t earlier_words;
    std::uint16_t bytes_start;
    std::uint16_t distances_start;
  };

  // One bit of a counted list, and how many are set before it.
  struct CountedBit {
    bool is_set;
    std::uint64_t earlier;
  };

  template <class WordAt>
  static CountedBit counted_bit(const WordAt& word_at, std::uint64_t start, std::uint64_t byte, int place) {
    const std::uint64_t word = word_at(start + (byte / kCountedBytes));
    const int number = static_cast<int>(8 * (byte % kCountedBytes)) + place;
    return {has_bit(word, number), (word >> (8 * kCountedBytes)) + count(word & (bit_at(number) - 1))};
  }

  template <class WordAt>
  static unsigned byte_of(const WordAt& word_at, std::uint64_t start, std::uint64_t byte) {
    return (word_at(start + (byte / 8)) >> (8 * (byte % 8))) & 0xFF;
  }

  static std::uint64_t directory_words(int planes) { return std::uint64_t{kBlockSlabs} * (1 + planes); }

  template <class WordAt>
  static unsigned planes_value(const WordAt& word_at, int planes, BlockAddress address) {
    const std::uint64_t entry = static_cast<std::uint64_t>(address.slab) * (1 + planes);
    const auto outline = std::bit_cast<Outline>(word_at(entry));
    const int word = address.number / 64;
    unsigned bits = outline.background;
    std::uint64_t earlier_words = outline.earlier_words;
    for (int plane = 0; plane < planes; ++plane) {
      const Bitboard used = word_at(entry + 1 + plane);
      if (has_bit(used, word)) {
        const CountedBit byte = counted_bit(word_at, directory_words(planes),
                                            earlier_words + count(used & (bit_at(word) - 1)), address.number / 8 % 8);
        if (byte.is_set)
          bits ^= ((byte_of(word_at, outline.bytes_start, byte.earlier) >> (address.number % 8)) & 1) << plane;
      }
      earlier_words += count(used);
    }
    return bits;
  }

  // Where a word or a byte has no change, the count is taken at the start of the next that has one.
  template <class WordAt>
  static unsigned distance(const WordAt& word_at, int shape, BlockAddress address) {
    const auto outline = std::bit_cast<Outline>(word_at(2 * address.slab));
    const Bitboard used = word_at((2 * address.slab) + 1);
    const int word = address.number / 64;
    const bool in_word = has_bit(used, word);
    const CountedBit byte =
        counted_bit(word_at, directory_words(1), outline.earlier_words + count(used & (bit_at(word) - 1)),
                    in_word ? address.number / 8 % 8 : 0);
    const bool in_byte = in_word && byte.is_set;
    const CountedBit change = counted_bit(word_at, outline.bytes_start, byte.earlier, in_byte ? address.number % 8 : 0);
    const std::uint64_t changes = change.earlier + (in_byte && change.is_set ? 1 : 0);
    if (changes == 0) return outline.background;
    if (shape == kByteDistances) return byte_of(word_at, outline.distances_start, changes - 1);
    return byte_of(word_at, outline.distances_start, (2 * changes) - 2) |
           (byte_of(word_at, outline.distances_start, (2 * changes) - 1) << 8);
  }

  void lay_out(std::span<const SlabPlanes> slabs, int planes, const SparsePlanes& lists);
  void append_counted(system::ByteSpan bytes);
  std::span<std::uint8_t> append_bytes(std::size_t size);
};

}  // namespace antibase::probe
