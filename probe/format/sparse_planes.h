// Sets of a slab's positions with their zero bytes left out, as every kind of block holds them. See docs/format.md.
#pragma once

#include <array>
#include <cstdint>

#include "core/bitboard.h"
#include "system/bytes.h"

namespace antibase::probe {

// A plane's 4,096 bits.
using PlaneWords = std::array<Bitboard, kSquares>;

// A place in each of the three lists that hold the planes.
template <class Byte>
struct PlaneLists {
  Byte* word_masks = nullptr;  // 8 bytes a plane: its words that are not zero
  Byte* byte_masks = nullptr;  // a byte for each such word: its bytes that are not zero
  Byte* bytes = nullptr;
};

// Each advances the lists by one plane. Packing may write up to 8 bytes past the last one that it keeps.
void pack_plane(const PlaneWords& words, PlaneLists<std::uint8_t>& lists);
void unpack_plane(PlaneWords& words, PlaneLists<const std::uint8_t>& lists);

std::size_t count_bits(system::ByteSpan bytes);

// The three lists, whole.
struct SparsePlanes {
  system::ByteSpan word_masks;
  system::ByteSpan byte_masks;
  system::ByteSpan bytes;

  // Throws FormatError.
  static SparsePlanes take(system::ByteReader& reader, std::size_t planes);

  PlaneLists<const std::uint8_t> starts() const { return {word_masks.data(), byte_masks.data(), bytes.data()}; }
};

}  // namespace antibase::probe
