// Turns the slabs of a solution into the blocks of a file.
#pragma once

#include <cstdint>
#include <memory>

#include "generator/solver/kernels.h"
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

  void pack(BlockPacker& packer, Color turn, BlockSpan block);

  // What was last packed, for a wdl file and for the other two.
  EncodedBlock encode_results();
  EncodedBlock encode_distances();

  // The bytes from `second_part` on are of another kind, and get a code of their own if they are many.
  EncodedBlock compress(ByteSpan payload, int level, std::size_t second_part = 0);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  PackedResults results_;
  PackedDistances distances_;
  Bytes payload_;
  Bytes frame_;
};

}  // namespace antibase
