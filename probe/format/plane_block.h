// A block of a wdl or dtw file, once decompressed: for each slab, one plane for each bit of a value. A plane is a
// background, all zeros or all ones, and its exceptions, whose zero bytes are left out. See docs/format.md.
#pragma once

#include <array>
#include <cstdint>

#include "probe/format/table_file.h"

namespace antibase {

// A plane's 4,096 bits, in stored order.
using PlaneWords = std::array<Bitboard, kSquares>;

// The stored order goes by the lane man's rank, then the row man's square, then the lane man's file.
// It compresses better than rows do.
constexpr int stored_number(Square row, Square lane) { return ((lane & 56) << 6) | (row << 3) | file_of(lane); }

// The bits of a value in a wdl file. Where the second is set, the first means nothing; in a draw, nor does the third.
inline constexpr unsigned kWonBit = 1;
inline constexpr unsigned kLostBit = 2;
inline constexpr unsigned kBeyondBit = 4;

// A place in each of the three lists that hold the exceptions.
template <class Byte>
struct ExceptionLists {
  Byte* word_masks = nullptr;  // 8 bytes a plane: its words that are not zero
  Byte* byte_masks = nullptr;  // a byte for each such word: its bytes that are not zero
  Byte* bytes = nullptr;
};

// Each advances the lists by one plane. Packing may write up to 8 bytes past the last one that it keeps.
void pack_exceptions(const PlaneWords& words, ExceptionLists<std::uint8_t>& lists);
// Returns the mask of the words that may not be zero.
Bitboard unpack_exceptions(PlaneWords& words, ExceptionLists<const std::uint8_t>& lists);

// Bit n of each number stands for plane n.
struct SlabPlanes {
  unsigned background = 0;
  unsigned with_exceptions = 0;
};

struct PlaneBlock {
  int planes = 0;
  std::array<SlabPlanes, kBlockSlabs> slabs{};

  // Slab by slab, and in each from the lowest plane up. They point into the payload.
  ExceptionLists<const std::uint8_t> exceptions;

  // Checks that the lists are as long as their masks say. Throws FormatError.
  static PlaneBlock parse(ByteSpan payload, Metric metric);

  // The block holds until the reader's next use. Throws FileError.
  static PlaneBlock read(const TableFile& table, std::uint64_t block, const File& file, BlockReader& reader);

  // Appends all that comes before the lists.
  void append_outline(Bytes& payload) const;
};

}  // namespace antibase
