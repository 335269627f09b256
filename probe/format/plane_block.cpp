#include "probe/format/plane_block.h"

namespace antibase {
namespace {

std::size_t count_bits(ByteSpan bytes) {
  std::size_t bits = 0;
  for (; bytes.size() >= sizeof(Bitboard); bytes = bytes.subspan(sizeof(Bitboard)))
    bits += count(number_at<Bitboard>(bytes.data()));
  for (const std::uint8_t byte : bytes) bits += count(byte);
  return bits;
}

}  // namespace

void pack_exceptions(const PlaneWords& words, ExceptionLists<std::uint8_t>& lists) {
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

Bitboard unpack_exceptions(PlaneWords& words, ExceptionLists<const std::uint8_t>& lists) {
  const auto used = number_at<Bitboard>(lists.word_masks);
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
  return used;
}

PlaneBlock PlaneBlock::parse(ByteSpan payload, Metric metric) {
  ByteReader reader(payload);
  PlaneBlock block;
  block.planes = static_cast<int>(reader.varint(most_planes(metric)));
  std::size_t packed_planes = 0;
  for (int plane = 0; plane < block.planes; ++plane) {
    for (const int slab : Bits(reader.number<std::uint32_t>())) block.slabs[slab].background |= 1U << plane;
    for (const int slab : Bits(reader.number<std::uint32_t>())) {
      block.slabs[slab].with_exceptions |= 1U << plane;
      ++packed_planes;
    }
  }
  const ByteSpan word_masks = reader.take(packed_planes * sizeof(Bitboard));
  const ByteSpan byte_masks = reader.take(count_bits(word_masks));
  const ByteSpan bytes = reader.take(count_bits(byte_masks));
  if (reader.left() != 0) throw FormatError("it is too long");
  block.exceptions = {word_masks.data(), byte_masks.data(), bytes.data()};
  return block;
}

PlaneBlock PlaneBlock::read(const TableFile& table, std::uint64_t block, const File& file, BlockReader& reader) {
  const BlockEntry& entry = table.blocks()[block];
  if (entry.is_constant()) {
    PlaneBlock constant;
    constant.planes = static_cast<int>(std::bit_width(entry.constant));
    constant.slabs.fill({.background = entry.constant});
    return constant;
  }
  try {
    return parse(table.read_payload(block, file, reader), table.header().id.metric);
  } catch (const FormatError& error) {
    throw table.damaged_block(block, error);
  }
}

void PlaneBlock::append_outline(Bytes& payload) const {
  append_varint(payload, planes);
  for (int plane = 0; plane < planes; ++plane) {
    for (const auto field : {&SlabPlanes::background, &SlabPlanes::with_exceptions}) {
      std::uint32_t mask = 0;
      for (int slab = 0; slab < kBlockSlabs; ++slab) mask |= ((slabs[slab].*field >> plane) & 1) << slab;
      append_number(payload, mask);
    }
  }
}

}  // namespace antibase
