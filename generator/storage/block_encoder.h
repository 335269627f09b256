// Turns the slabs of a solution into the blocks of a file.
#pragma once

#include <cstdint>

#include "generator/solver/kernels.h"
#include "system/bytes.h"
#include "system/compressor.h"

namespace antibase::generator {

struct EncodedBlock {
  system::Bytes frame{};  // empty if the block is constant

  // The checksum of what the frame holds, or the constant.
  std::uint64_t summary = 0;
};

// Keeps its buffers and its zstd context from block to block. Only one thread may use it at a time.
class BlockEncoder {
 public:
  void pack(BlockPacker& packer, Color turn, probe::BlockSpan block);

  // These encode the block that was last packed: the first for a wdl file, and the second for a dtz or dtw file.
  EncodedBlock encode_results();
  EncodedBlock encode_distances();

  // The arguments are those of system::Compressor.
  EncodedBlock compress(system::ByteSpan payload, int level, std::size_t second_part = 0);

 private:
  system::Compressor compressor_;
  PackedResults results_;
  PackedDistances distances_;
  system::Bytes payload_;
};

}  // namespace antibase::generator
