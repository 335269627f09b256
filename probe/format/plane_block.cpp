#include "probe/format/plane_block.h"

namespace antibase::probe {

PlaneBlock PlaneBlock::parse(system::ByteSpan payload, int most_planes) {
  system::ByteReader reader(payload);
  PlaneBlock block;
  block.planes = static_cast<int>(reader.varint(most_planes));
  std::size_t packed_planes = 0;
  for (int plane = 0; plane < block.planes; ++plane) {
    for (const int slab : Bits(reader.number<std::uint32_t>())) block.slabs[slab].background |= 1U << plane;
    for (const int slab : Bits(reader.number<std::uint32_t>())) {
      block.slabs[slab].with_exceptions |= 1U << plane;
      ++packed_planes;
    }
  }
  block.exceptions = SparsePlanes::take(reader, packed_planes);
  if (reader.left() != 0) throw system::FormatError("it is too long");
  return block;
}

PlaneBlock PlaneBlock::constant(unsigned value) {
  PlaneBlock block{.planes = static_cast<int>(std::bit_width(value))};
  block.slabs.fill({.background = value});
  return block;
}

void PlaneBlock::append_outline(system::Bytes& payload) const {
  system::append_varint(payload, planes);
  for (int plane = 0; plane < planes; ++plane) {
    for (const auto field : {&SlabPlanes::background, &SlabPlanes::with_exceptions}) {
      std::uint32_t mask = 0;
      for (int slab = 0; slab < kBlockSlabs; ++slab) mask |= ((slabs[slab].*field >> plane) & 1) << slab;
      system::append_number(payload, mask);
    }
  }
}

}  // namespace antibase::probe
