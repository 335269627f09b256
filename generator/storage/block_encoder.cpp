#include "generator/storage/block_encoder.h"

#include <zstd.h>

#include <algorithm>
#include <new>

namespace antibase {
namespace {

// Level 6 would save 4% and take half as long again overall. A dtw file is larger, and gains only 2% from level 3.
int compression_level(Metric metric) { return metric == Metric::kDtw ? 1 : 3; }

// Where no bit of a plane matters, it follows the other slabs if they agree, so that the block may be constant.
// The lost plane does not: the dtz list is already made.
void settle_free_backgrounds(PackedBlock& block, Metric metric) {
  unsigned cared = 0;
  unsigned always_set = metric == Metric::kWdl ? ~kLostBit : ~0U;
  for (int slab = 0; slab < kBlockSlabs; ++slab) {
    cared |= block.cared[slab];
    always_set &= block.slabs[slab].background | ~block.cared[slab];
  }
  for (SlabPlanes& slab : block.slabs) slab.background |= always_set & cared;
}

}  // namespace

BlockEncoder::BlockEncoder() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
}

EncodedBlock BlockEncoder::encode_planes(Metric metric) {
  settle_free_backgrounds(packed_, metric);
  const unsigned first = packed_.slabs[0].background;
  unsigned varying = 0;
  for (const SlabPlanes& slab : packed_.slabs) varying |= (slab.background ^ first) | slab.with_exceptions;
  if (varying == 0) return {.summary = first};

  payload_.clear();
  PlaneBlock{.planes = static_cast<int>(std::bit_width(varying | first)), .slabs = packed_.slabs, .exceptions = {}}
      .append_outline(payload_);
  payload_.insert(payload_.end(), packed_.word_masks.data(), packed_.ends.word_masks);
  payload_.insert(payload_.end(), packed_.byte_masks.data(), packed_.ends.byte_masks);
  payload_.insert(payload_.end(), packed_.bytes.data(), packed_.ends.bytes);
  return compress(payload_, metric);
}

EncodedBlock BlockEncoder::encode_losses() {
  const std::span<const Ply> distances = std::span(packed_.loss_plies).first(packed_.losses);
  const Ply first = distances.empty() ? 0 : distances[0];
  Ply varying = 0;
  for (const Ply plies : distances) varying |= plies ^ first;
  if (varying == 0) return {.summary = first};

  const auto bits = static_cast<std::uint8_t>(std::bit_width(static_cast<unsigned>(varying | first)));
  payload_.resize(1 + (distances.size() * (bits > 8 ? 2 : 1)));
  payload_[0] = bits;
  const auto high_bytes =
      std::ranges::transform(distances, payload_.begin() + 1, [](Ply plies) { return plies & 0xFF; }).out;
  if (bits > 8) std::ranges::transform(distances, high_bytes, [](Ply plies) { return plies >> 8; });
  return compress(payload_, Metric::kDtz);
}

EncodedBlock BlockEncoder::compress(ByteSpan payload, Metric metric) {
  frame_.resize(std::max(frame_.size(), ZSTD_compressBound(payload.size())));
  const std::size_t size = ZSTD_compressCCtx(context_.get(), frame_.data(), frame_.size(), payload.data(),
                                             payload.size(), compression_level(metric));
  // With room for the worst case, only memory can be lacking.
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return {Bytes(frame_.data(), frame_.data() + size), checksum(payload)};
}

}  // namespace antibase
