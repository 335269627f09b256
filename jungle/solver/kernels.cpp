#include "jungle/solver/kernels.h"

#include "system/instruction_sets.h"

namespace antibase::jungle {

InnerPieces::InnerPieces(const Layout& layout) : cell_gait(gait_of(layout.piece(0))), rows(layout.rows()) {
  const auto placements = [&layout](Squares beyond_the_board) {
    Slab slab;
    for (const Square row : EachSquare(layout.rows() | (layout.has_row_piece() ? beyond_the_board : 0)))
      slab.rows[row] = (layout.cells() | beyond_the_board) & ~(bit_at(row) & kBoard);
    return slab;
  };
  if (layout.has_row_piece()) row_gait = gait_of(layout.piece(1));
  placed = placements(bit_at(kDens[kBlack]) | bit_at(kGone));
  going_on = one_left = placements(bit_at(kGone));
  one_left.rows[kGone] &= kBoard;
  stored = placements(0);
}

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> kernels;
#ifdef __x86_64__
  if (system::has_avx512()) kernels.push_back(&avx512::kKernels);
  if (system::has_avx2()) kernels.push_back(&avx2::kKernels);
#endif
  kernels.push_back(&portable::kKernels);
  return kernels;
}

}  // namespace antibase::jungle
