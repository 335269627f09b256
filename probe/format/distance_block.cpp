#include "probe/format/distance_block.h"

#include "probe/format/statistics.h"

namespace antibase::probe {

DistanceBlock DistanceBlock::parse(system::ByteSpan payload) {
  system::ByteReader reader(payload);
  const auto bits = static_cast<int>(reader.varint(kMostDistanceBits));
  DistanceBlock block{.slabs_with_changes = reader.number<std::uint32_t>()};
  block.changes = SparsePlanes::take(reader, count(block.slabs_with_changes));
  block.take_distances(reader, count_bits(block.changes.bytes), bits);
  return block;
}

void DistanceBlock::take_distances(system::ByteReader& reader, std::size_t listed, int bits) {
  const bool wide = bits > 8;
  low_bytes = reader.take(listed);
  high_bytes = reader.take(wide ? listed : 0);
  if (reader.left() != 0) throw system::FormatError("it lists too many distances");
  std::uint8_t top_bits = 0;
  for (const std::uint8_t byte : wide ? high_bytes : low_bytes) top_bits |= byte;
  if (top_bits >> (wide ? bits - 8 : bits) != 0) throw system::FormatError("a distance is out of range");
}

}  // namespace antibase::probe
