#include "probe/format/decoded_block.h"

#include <algorithm>
#include <utility>

namespace antibase::probe {

// There is always a word for the byte after the last.
void DecodedBlock::append_counted(system::ByteSpan bytes) {
  const std::size_t start = words.size();
  words.resize(start + (bytes.size() / kCountedBytes) + 1);
  std::uint64_t* target = &words[start];
  std::uint64_t earlier = 0;
  const auto append = [&](std::uint64_t bits) {
    *target++ = bits | (earlier << (8 * kCountedBytes));
    earlier += count(bits);
  };
  for (; bytes.size() >= sizeof(std::uint64_t); bytes = bytes.subspan(kCountedBytes))
    append(system::number_at<std::uint64_t>(bytes.data()) & (bit_at(8 * kCountedBytes) - 1));
  std::array<std::uint8_t, std::size_t{2} * sizeof(std::uint64_t)> rest{};
  std::ranges::copy(bytes, rest.begin());
  for (std::size_t at = 0; at <= bytes.size(); at += kCountedBytes)
    append(system::number_at<std::uint64_t>(&rest[at]) & (bit_at(8 * kCountedBytes) - 1));
}

std::span<std::uint8_t> DecodedBlock::append_bytes(std::size_t size) {
  const std::size_t start = words.size();
  words.resize(start + ((size + 7) / 8));
  return {reinterpret_cast<std::uint8_t*>(words.data() + start), size};
}

// Makes the directory and the list of byte masks.
void DecodedBlock::lay_out(std::span<const SlabPlanes> slabs, int planes, const SparsePlanes& lists) {
  words.assign(directory_words(planes), 0);
  append_counted(lists.byte_masks);
  Outline outline{};
  outline.bytes_start = static_cast<std::uint16_t>(words.size());
  outline.distances_start = static_cast<std::uint16_t>(words.size() + (lists.bytes.size() / kCountedBytes) + 1);
  const std::uint8_t* word_mask = lists.word_masks.data();
  std::uint64_t* entry = words.data();
  for (const SlabPlanes slab : slabs) {
    outline.background = static_cast<std::uint16_t>(slab.background);
    *entry++ = std::bit_cast<std::uint64_t>(outline);
    for (const int plane : Bits(slab.with_exceptions)) {
      entry[plane] = system::number_at<Bitboard>(std::exchange(word_mask, word_mask + sizeof(Bitboard)));
      outline.earlier_words += count(entry[plane]);
    }
    entry += planes;
  }
}

void DecodedBlock::assign(const PlaneBlock& block) {
  unsigned with_exceptions = 0;
  for (const SlabPlanes slab : block.slabs) with_exceptions |= slab.with_exceptions;
  shape = static_cast<int>(std::bit_width(with_exceptions));
  lay_out(block.slabs, shape, block.exceptions);
  std::ranges::copy(block.exceptions.bytes, append_bytes(block.exceptions.bytes.size()).begin());
}

void DecodedBlock::assign(const DistanceBlock& block) {
  shape = block.high_bytes.empty() ? kByteDistances : kWideDistances;
  std::array<SlabPlanes, kBlockSlabs> slabs;
  for (int slab = 0; slab < kBlockSlabs; ++slab)
    slabs[slab] = {block.first_distance, (block.slabs_with_changes >> slab) & 1};
  lay_out(slabs, 1, block.changes);
  append_counted(block.changes.bytes);
  const std::span<std::uint8_t> distances = append_bytes(block.low_bytes.size() + block.high_bytes.size());
  if (shape == kByteDistances) std::ranges::copy(block.low_bytes, distances.begin());
  for (std::size_t change = 0; change < block.high_bytes.size(); ++change) {
    distances[2 * change] = block.low_bytes[change];
    distances[(2 * change) + 1] = block.high_bytes[change];
  }
}

}  // namespace antibase::probe
