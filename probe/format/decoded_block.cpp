#include "probe/format/decoded_block.h"

#include <algorithm>

namespace antibase {
namespace {

constexpr std::size_t kDirectoryWords = std::size_t{2} * kBlockSlabs;

// Returns the slab's words, zeroed.
std::span<std::uint64_t> add_slab(DecodedBlock& block, std::size_t slab, Bitboard used, unsigned background) {
  const std::size_t first = block.words.size();
  block.words[2 * slab] = used;
  block.words[(2 * slab) + 1] = (first << 16) | background;
  block.words.resize(first + static_cast<std::size_t>(block.planes * count(used)));
  return std::span(block.words).subspan(first);
}

// Returns the mask of the words that are not zero.
Bitboard assign_losses(PlaneWords& lost, const DecodedBlock& wdl, std::size_t slab) {
  const std::uint64_t outline = wdl.words[(2 * slab) + 1];
  lost.fill((outline & kLostBit) != 0 ? kAllSquares : 0);
  std::size_t place = (outline >> 16) + 1;
  for (const int word : Bits(wdl.planes > 1 ? wdl.words[2 * slab] : 0)) {
    lost[word] ^= wdl.words[place];
    place += wdl.planes;
  }
  Bitboard used = 0;
  for (int word = 0; word < kSquares; ++word) used |= static_cast<Bitboard>(lost[word] != 0) << word;
  return used;
}

}  // namespace

void DecodedBlock::assign(PlaneBlock block) {
  planes = block.planes;
  words.resize(kDirectoryWords);
  std::array<PlaneWords, kMostDistanceBits> exceptions;
  for (int slab = 0; slab < kBlockSlabs; ++slab) {
    const SlabPlanes outline = block.slabs[slab];
    Bitboard used = 0;
    for (const int plane : Bits(outline.with_exceptions))
      used |= unpack_exceptions(exceptions[plane], block.exceptions);
    const std::span<std::uint64_t> added = add_slab(*this, slab, used, outline.background);
    for (const int plane : Bits(outline.with_exceptions)) {
      std::size_t place = plane;
      for (const int word : Bits(used)) {
        added[place] = exceptions[plane][word];
        place += planes;
      }
    }
  }
}

void DecodedBlock::assign_distances(ByteSpan payload, const DecodedBlock& wdl) {
  ByteReader reader(payload);
  planes = static_cast<int>(reader.varint(kMostDistanceBits));
  const bool wide = planes > 8;
  const ByteSpan low_bytes = reader.take(wide ? reader.left() / 2 : reader.left());
  const ByteSpan high_bytes = reader.take(wide ? low_bytes.size() : 0);
  words.resize(kDirectoryWords);
  std::size_t listed = 0;
  for (int slab = 0; slab < kBlockSlabs; ++slab) {
    PlaneWords lost;
    const Bitboard used = assign_losses(lost, wdl, slab);
    std::span<std::uint64_t> added = add_slab(*this, slab, used, 0);
    for (const int word : Bits(used)) {
      if (listed + count(lost[word]) > low_bytes.size()) throw FormatError("it lists too few distances");
      for (const int position : Bits(lost[word])) {
        const unsigned plies = low_bytes[listed] | (wide ? high_bytes[listed] << 8 : 0);
        if (plies >> planes != 0) throw FormatError("a distance is out of range");
        for (int plane = 0; plane < planes; ++plane) added[plane] |= Bitboard{(plies >> plane) & 1} << position;
        ++listed;
      }
      added = added.subspan(planes);
    }
  }
  if (listed != low_bytes.size() || reader.left() != 0) throw FormatError("it lists too many distances");
}

}  // namespace antibase
