#include "probe/format/sparse_planes.h"

namespace antibase::probe {

void pack_plane(const PlaneWords& words, PlaneLists<std::uint8_t>& lists) {
  Bitboard used = 0;
  for (int word = 0; word < kSquares; ++word) used |= static_cast<Bitboard>(words[word] != 0) << word;
  std::memcpy(lists.word_masks, &used, sizeof(used));
  lists.word_masks += sizeof(used);
  std::uint8_t* byte_masks = lists.byte_masks;
  std::uint8_t* bytes = lists.bytes;
  for (const int word : Bits(used)) {
    const Bitboard bits = words[word];
    unsigned mask = 0;
#pragma GCC unroll 8
    for (int place = 0; place < 8; ++place) {
      const auto byte = static_cast<std::uint8_t>(bits >> (8 * place));
      const auto kept = static_cast<unsigned>(byte != 0);
      *bytes = byte;
      bytes += kept;
      mask |= kept << place;
    }
    *byte_masks++ = static_cast<std::uint8_t>(mask);
  }
  lists.byte_masks = byte_masks;
  lists.bytes = bytes;
}

void unpack_plane(PlaneWords& words, PlaneLists<const std::uint8_t>& lists) {
  const auto used = system::number_at<Bitboard>(lists.word_masks);
  lists.word_masks += sizeof(used);
  words.fill(0);
  const std::uint8_t* bytes = lists.bytes;
  for (const int word : Bits(used)) {
    const Bitboard mask = *lists.byte_masks++;
    Bitboard bits = 0;
#pragma GCC unroll 8
    for (int place = 0; place < 8; ++place) {
      const Bitboard kept = (mask >> place) & 1;
      bits |= (*bytes & -kept) << (8 * place);
      bytes += kept;
    }
    words[word] = bits;
  }
  lists.bytes = bytes;
}

std::size_t count_bits(system::ByteSpan bytes) {
  std::size_t bits = 0;
  for (; bytes.size() >= sizeof(Bitboard); bytes = bytes.subspan(sizeof(Bitboard)))
    bits += count(system::number_at<Bitboard>(bytes.data()));
  for (const std::uint8_t byte : bytes) bits += count(byte);
  return bits;
}

SparsePlanes SparsePlanes::take(system::ByteReader& reader, std::size_t planes) {
  const system::ByteSpan word_masks = reader.take(planes * sizeof(Bitboard));
  const system::ByteSpan byte_masks = reader.take(count_bits(word_masks));
  return {word_masks, byte_masks, reader.take(count_bits(byte_masks))};
}

}  // namespace antibase::probe
