// Turns the slabs of a solution into the blocks of a file.
#pragma once

#include <cstdint>
#include <memory>

#include "generator/solver/kernels.h"
#include "probe/format/bytes.h"

struct ZSTD_CCtx_s;

namespace antibase::generator {

struct EncodedBlock {
  probe::Bytes frame{};  // empty if the block is constant

  // The checksum of what the frame holds, or the constant.
  std::uint64_t summary = 0;
};

// Keeps its buffers and its zstd context from block to block. Only one thread may use it at a time.
class BlockEncoder {
 public:
  BlockEncoder();

  void pack(BlockPacker& packer, Color turn, probe::BlockSpan block);

  // These encode the block that was last packed: the first for a wdl file, and the second for a dtz or dtw file.
  EncodedBlock encode_results();
  EncodedBlock encode_distances();

  // Compresses the payload into one zstd frame. The bytes from `second_part` on have different statistics, so if there
  // are many they get their own entropy code.
  EncodedBlock compress(probe::ByteSpan payload, int level, std::size_t second_part = 0);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  PackedResults results_;
  PackedDistances distances_;
  probe::Bytes payload_;
  probe::Bytes frame_;
};

}  // namespace antibase::generator
