#include "probe/format/format_1.h"

namespace antibase::format_1 {

DistanceBlock parse_losses(ByteSpan payload, const PlaneBlock& wdl, Bytes& room) {
  constexpr std::size_t kWordMaskBytes = kBlockSlabs * sizeof(Bitboard);
  constexpr std::size_t kByteMaskBytes = std::size_t{kBlockSlabs} * kSquares;
  room.resize(kWordMaskBytes + kByteMaskBytes + (kBlockSlabs * sizeof(PlaneWords)) + sizeof(Bitboard));
  const PlaneLists<std::uint8_t> starts{room.data(), &room[kWordMaskBytes], &room[kWordMaskBytes + kByteMaskBytes]};
  PlaneLists<std::uint8_t> ends = starts;
  PlaneLists<const std::uint8_t> exceptions = wdl.exceptions.starts();
  for (const SlabPlanes slab : wdl.slabs) {
    PlaneWords lost{};
    PlaneWords other;
    for (const int plane : Bits(slab.with_exceptions))
      unpack_plane(bit_at(plane) == kLostBit ? lost : other, exceptions);
    for (Bitboard& word : lost) word ^= (slab.background & kLostBit) != 0 ? kAllSquares : 0;
    pack_plane(lost, ends);
  }
  DistanceBlock block{
      .slabs_with_changes = ~std::uint32_t{0},
      .changes = {
          {starts.word_masks, ends.word_masks}, {starts.byte_masks, ends.byte_masks}, {starts.bytes, ends.bytes}}};
  ByteReader reader(payload);
  const auto bits = static_cast<int>(reader.varint(kMostDistanceBits));
  block.take_distances(reader, count_bits(block.changes.bytes), bits);
  return block;
}

std::uint64_t values_checksum(std::span<const std::uint64_t> summaries) {
  std::uint64_t chain = 0;
  for (const std::uint64_t summary : summaries)
    chain = checksum(std::bit_cast<std::array<std::uint8_t, 8>>(summary), chain);
  return chain;
}

}  // namespace antibase::format_1
