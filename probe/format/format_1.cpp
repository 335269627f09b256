#include "probe/format/format_1.h"

namespace antibase::probe::format_1 {

PlaneBlock in_current_order(const PlaneBlock& block, system::Bytes& room, std::size_t slack) {
  using PlaneBytes = std::array<std::uint8_t, sizeof(PlaneWords)>;
  // Both orders keep a rank of the lane man in one byte. So bytes move whole, and as many are not zero as before.
  const std::size_t word_mask_bytes = block.exceptions.word_masks.size();
  const std::size_t planes = word_mask_bytes / sizeof(Bitboard);
  const std::size_t mask_bytes = word_mask_bytes + (planes * kSquares);
  room.resize(std::max(room.size(), mask_bytes + block.exceptions.bytes.size() + sizeof(Bitboard) + slack));
  const PlaneLists<std::uint8_t> starts{room.data(), &room[word_mask_bytes], &room[mask_bytes]};
  PlaneLists<std::uint8_t> ends = starts;
  PlaneLists<const std::uint8_t> stored = block.exceptions.starts();
  for (std::size_t plane = 0; plane < planes; ++plane) {
    PlaneWords words;
    unpack_plane(words, stored);
    const auto by_rank = std::bit_cast<PlaneBytes>(words);
    PlaneBytes by_row;
    for (int row = 0; row < kSquares; ++row) {
      for (int rank = 0; rank < 8; ++rank) by_row[(8 * row) + rank] = by_rank[(kSquares * rank) + row];
    }
    pack_plane(std::bit_cast<PlaneWords>(by_row), ends);
  }
  PlaneBlock converted = block;
  converted.exceptions = {
      {starts.word_masks, ends.word_masks}, {starts.byte_masks, ends.byte_masks}, {starts.bytes, ends.bytes}};
  return converted;
}

DistanceBlock parse_losses(system::ByteSpan payload, const PlaneBlock& wdl, system::Bytes& room) {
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
  system::ByteReader reader(payload);
  const auto bits = static_cast<int>(reader.varint(kMostDistanceBits));
  block.take_distances(reader, count_bits(block.changes.bytes), bits);
  return block;
}

std::uint64_t values_checksum(std::span<const std::uint64_t> summaries) {
  std::uint64_t chain = 0;
  for (const std::uint64_t summary : summaries)
    chain = system::checksum(std::bit_cast<std::array<std::uint8_t, 8>>(summary), chain);
  return chain;
}

}  // namespace antibase::probe::format_1
