// Turns packed planes and lists of distances into the blocks of a file.
#pragma once

#include <cstdint>
#include <memory>

#include "generator/solver/block_work.h"
#include "probe/format/bytes.h"

struct ZSTD_CCtx_s;

namespace antibase {

struct EncodedBlock {
  Bytes frame{};  // empty if the block is constant

  // The checksum of what the frame holds, or the constant.
  std::uint64_t summary = 0;
};

// For one thread at a time.
class BlockEncoder {
 public:
  BlockEncoder();

  PackedBlock& packed() { return packed_; }

  // For a wdl or a dtw file.
  EncodedBlock encode_planes(Metric metric);

  // For a dtz file.
  EncodedBlock encode_losses();

  EncodedBlock compress(ByteSpan payload, Metric metric);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  PackedBlock packed_;
  Bytes payload_;
  Bytes frame_;
};

}  // namespace antibase
