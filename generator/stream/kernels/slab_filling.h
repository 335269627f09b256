// Expands the loaded slices of a subtable into dense planes, which captures can read a slab at a time.
#pragma once

#include "generator/stream/kernels/cube_values.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class CubeFiller final : public SlabFiller {
 public:
  explicit CubeFiller(const FillWork& work) : source_(work.source, work.metric), work_(work) {}

  void fill_cubes(SlabRange slabs, Arena& arena) override {
    const SlabIndex& index = work_.index;
    const int middle_axis = index.numbering().men() - 3;
    Planes values;
    for (SlabId slab = slabs.begin == 0 ? 0 : index.end_of_slice(slabs.begin - 1, middle_axis); slab < slabs.end;) {
      source_.set_cube(index.squares(slab));
      for (const SlabId end = index.end_of_slice(slab, middle_axis); slab < end; ++slab) {
        source_.assign_values(values, index.squares(slab)[middle_axis]);
        drop_empty_planes(values);
        assign(work_.values.add_plane(slab, arena), [&](int k) { return ~at(values[kUnwonPlane], k); });
        for (int plane = kLostPlane; plane < values.used; ++plane)
          copy(work_.values.add_plane(slab, arena), values[plane]);
      }
    }
  }

 private:
  CubeValues source_;
  const FillWork& work_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
