#include "generator/stream/slab_list.h"

#include <numeric>

namespace antibase {

void RecordsBySlab::take(SlabList& list, CubeId cubes_in_page) {
  records_.clear();
  if (list.empty()) return;
  const std::size_t size = list.size();
  bytes_.clear();
  bytes_.reserve(size + kVectorSlack);
  list.for_each_run([this](ByteSpan run) { bytes_.insert(bytes_.end(), run.begin(), run.end()); });
  bytes_.resize(size + kVectorSlack);
  list.clear();

  const auto for_each_record = [&](const auto& visit) {
    for (std::size_t offset = 0; offset < size; offset += RecordHead::at(&bytes_[offset]).bytes)
      visit(RecordHead::at(&bytes_[offset]).slab, &bytes_[offset]);
  };
  // Each slab's count goes two places on, so that filling moves each start into its own place.
  starts_.assign((std::size_t{cubes_in_page} * kSquares) + 2, 0);
  for_each_record([this](std::size_t slab, const std::uint8_t* /*record*/) { ++starts_[slab + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  records_.resize(starts_.back());
  for_each_record([this](std::size_t slab, const std::uint8_t* record) { records_[starts_[slab + 1]++] = record; });
}

}  // namespace antibase
