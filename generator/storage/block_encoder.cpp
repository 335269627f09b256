#include "generator/storage/block_encoder.h"

#include <algorithm>

namespace antibase::generator {
namespace {

// Higher levels save 2 to 4%, and take twice as long.
constexpr int kLevelForResults = 3;
constexpr int kLevelForDistances = 1;

// A plane in which no bit matters takes the background of the block's other slabs, if they all agree, so that the block
// may be constant.
void settle_free_backgrounds(PackedResults& block) {
  unsigned cared = 0;
  unsigned always_set = ~0U;
  for (int slab = 0; slab < probe::kBlockSlabs; ++slab) {
    cared |= block.cared[slab];
    always_set &= block.slabs[slab].background | ~block.cared[slab];
  }
  for (probe::SlabPlanes& slab : block.slabs) slab.background |= always_set & cared;
}

}  // namespace

void BlockEncoder::pack(BlockPacker& packer, Color turn, probe::BlockSpan block) {
  results_.clear();
  distances_.clear();
  packer.pack(turn, block, results_, distances_);
}

EncodedBlock BlockEncoder::encode_results() {
  settle_free_backgrounds(results_);
  const unsigned first = results_.slabs[0].background;
  unsigned varying = 0;
  for (const probe::SlabPlanes& slab : results_.slabs) varying |= (slab.background ^ first) | slab.with_exceptions;
  if (varying == 0) return {.summary = first};

  payload_.clear();
  probe::PlaneBlock{.planes = static_cast<int>(std::bit_width(varying | first)), .slabs = results_.slabs}
      .append_outline(payload_);
  results_.exceptions.append_to(payload_);
  return compress(payload_, kLevelForResults);
}

EncodedBlock BlockEncoder::encode_distances() {
  const std::span<const Ply> listed = std::span(distances_.plies).first(distances_.listed);
  if (listed.size() <= 1) return {.summary = listed.empty() ? 0U : listed[0]};

  Ply used_bits = 0;
  for (const Ply plies : listed) used_bits |= plies;
  const auto bits = static_cast<std::uint8_t>(std::bit_width(used_bits));
  payload_.assign(1, bits);
  system::append_number(payload_, distances_.slabs_with_changes);
  distances_.changes.append_to(payload_);
  const std::size_t start = payload_.size();
  payload_.resize(start + (listed.size() * (bits > 8 ? 2 : 1)));
  std::uint8_t* const high_bytes =
      std::ranges::transform(listed, &payload_[start], [](Ply plies) { return plies & 0xFF; }).out;
  if (bits > 8) std::ranges::transform(listed, high_bytes, [](Ply plies) { return plies >> 8; });
  return compress(payload_, kLevelForDistances, start);
}

EncodedBlock BlockEncoder::compress(system::ByteSpan payload, int level, std::size_t second_part) {
  return {compressor_.compress(payload, level, second_part), system::checksum(payload)};
}

}  // namespace antibase::generator
