// A compressed stream, and how a file stores it.
//
// The code's words fill blocks of one size, and no word crosses into the next block. A list gives the number of values
// in each block. A sparse index gives the block of one value in each span of indexes.
#pragma once

#include <functional>
#include <optional>

#include "generator/solver/resources.h"
#include "generator/syzygy/huffman.h"
#include "generator/syzygy/parser.h"
#include "generator/syzygy/stream_values.h"

namespace antibase::generator::syzygy {

class Stream {
 public:
  struct Options {
    // Larger blocks waste less room, but a probe decodes half a block on average.
    int most_block_bits;
    // Whether a stream with only this value may be stored as a constant.
    std::function<bool(Value)> may_be_constant;
  };

  // A stream of which readers look at nothing.
  Stream() = default;
  // Compresses one part of `values`, and frees its buckets. `progress` is as for StreamValues.
  Stream(StreamValues& values, int part, const Options& options, SpillStore& store, const Resources& resources,
         const std::function<void(double)>& progress);

  // A constant stream has nothing in the file but its value.
  std::optional<Value> constant() const { return constant_; }
  // What follows the flags in the description of a stream that is not constant.
  void append_description(system::Bytes& bytes) const;

  // The three sections of a stream. A file has the first sections of all its streams, then the second, then the third.
  enum Section : std::uint8_t { kSparseIndex, kBlockSizes, kBlocks };
  using BySection = std::array<std::uint64_t, 3>;
  BySection section_bytes() const;
  // `progress` is called now and then, and may throw.
  void write(const system::AtomicFile& file, BySection offsets, const std::function<void(double)>& progress) const;

 private:
  template <class Visit>
  void for_each_word(const std::function<void(double)>& progress, const Visit& visit) const;
  void choose_blocks(int most_block_bits, const std::function<void(double)>& progress);
  std::uint64_t spans() const { return (size_ + bit_at(span_bits_) - 1) >> span_bits_; }

  std::optional<Value> constant_ = Value{0};
  std::uint64_t size_ = 0;
  HuffmanCode code_;
  std::vector<ItemList<Token>> tokens_;  // by bucket
  int block_bits_ = 0;
  int span_bits_ = 0;
  std::uint64_t blocks_ = 0;
  // The middle of the last span may lie past the stream's end. The list of sizes then has this many more blocks.
  std::uint64_t imaginary_blocks_ = 0;
};

}  // namespace antibase::generator::syzygy
