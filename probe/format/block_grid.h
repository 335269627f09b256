// How a file divides a table's slabs into blocks. docs/format.md defines slabs, runs and blocks.
#pragma once

#include <cstdint>

#include "probe/format/numbering.h"

namespace antibase::probe {

inline constexpr int kBlockSlabs = 32;

// The slabs of one block, by their numbers.
struct BlockSpan {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

// A position's place in its block.
struct BlockAddress {
  int slab = 0;
  int number = 0;  // in the slab
};

// Slabs come in runs of one length, and no block crosses from one run to the next. The blocks are numbered by the side
// to move, and then by slab.
class BlockGrid {
 public:
  BlockGrid(const Numbering& numbering, std::uint64_t run_slabs)
      : run_slabs_(std::max<std::uint64_t>(run_slabs, 1)),
        runs_(numbering.slab_count() / run_slabs_),
        run_blocks_((run_slabs_ + kBlockSlabs - 1) / kBlockSlabs),
        sides_(numbering.table().one_sided() ? 1 : 2) {}

  // The grid of the current format. A run is the slabs that have their pawns on the same squares, not counting the last
  // three men. So the solver can write and read a slice without the others.
  static BlockGrid by_slices(const Numbering& numbering) {
    return {numbering, numbering.slabs_sharing(run_pawns(numbering))};
  }
  static int run_pawns(const Numbering& numbering) {
    return std::clamp(numbering.outer_men() - 1, 0, numbering.table().material.pawns());
  }

  std::uint64_t runs() const { return runs_; }
  std::uint64_t side_blocks() const { return runs_ * run_blocks_; }
  std::uint64_t blocks() const { return sides_ * side_blocks(); }

  Color turn_of(std::uint64_t block) const { return block < side_blocks() ? kWhite : kBlack; }

  BlockSpan slabs_of(std::uint64_t block) const {
    const std::uint64_t run = block % side_blocks() / run_blocks_;
    const std::uint64_t first = (run * run_slabs_) + (block % run_blocks_ * kBlockSlabs);
    return {first, std::min(first + kBlockSlabs, (run + 1) * run_slabs_)};
  }

  // The slab's number if every block were full: its block's number times kBlockSlabs, plus its index in that block.
  std::uint64_t place_of(Color turn, std::uint64_t slab) const {
    const std::uint64_t padding = (run_blocks_ * kBlockSlabs) - run_slabs_;
    return (turn * side_blocks() * kBlockSlabs) + slab + (padding == 0 || runs_ == 1 ? 0 : slab / run_slabs_ * padding);
  }

  // The blocks of one run, in the order of a file.
  std::uint64_t blocks_of_a_run() const { return sides_ * run_blocks_; }
  std::uint64_t block_of(std::uint64_t run, std::uint64_t place) const {
    return (run * run_blocks_) + (place < run_blocks_ ? place : side_blocks() + place - run_blocks_);
  }
  template <class Visit>
  void for_each_block_of(std::uint64_t run, const Visit& visit) const {
    for (std::uint64_t place = 0; place < blocks_of_a_run(); ++place) visit(block_of(run, place));
  }

 private:
  std::uint64_t run_slabs_;
  std::uint64_t runs_;
  std::uint64_t run_blocks_;
  std::uint64_t sides_;
};

}  // namespace antibase::probe
