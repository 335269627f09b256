#include "generator/stream/packed_set.h"

#include <algorithm>

namespace antibase::generator {

void PackedSet::clear(PageId page) {
  if (!pages[page]) return;
  const CubeRange range = grid.cubes_of(page);
  std::fill_n(&cubes[range.begin], range.size(), PackedCube{});
  pages[page].reset();
}

Pin& PageReader::pin_anew(Slot& slot, PageId page) {
  SpillBuffer& buffer = *set_.pages[page];
  const std::size_t bytes = buffer.size() + Pin::kChunkBytes;
  if (pinned_bytes_ + bytes > kMostFullPages * most_page_bytes(set_.grid.cubes_in_page())) {
    for (Slot& other : slots_) other.pin.reset();
    pinned_bytes_ = 0;
  }
  pinned_bytes_ += bytes;
  slot.page = page;
  return slot.pin.emplace(buffer);
}

PageWriter::PageWriter(PackedSet& set, CubeRange cubes) : set_(set), page_(set.grid.page_of(cubes.begin)) {
  if (cubes.begin == set.grid.cubes_of(page_).begin || !set.pages[page_]) return;
  pin_.emplace(*set.pages[page_]);
  buffer_ = std::move(set.pages[page_]);
}

PageWriter::~PageWriter() {
  if (!buffer_) return;
  finish();
  set_.clear(page_);
}

Pin& PageWriter::start_page() {
  buffer_ = std::make_unique<SpillBuffer>(set_.store);
  return pin_.emplace(*buffer_);
}

void PageWriter::add_records(Square middle, std::span<const std::uint8_t> records) {
  if (records.empty()) return;
  add_slab_at(middle, {0, static_cast<std::uint32_t>(pin().size()), static_cast<std::uint32_t>(records.size())});
  pin().append(std::as_bytes(records));
}

void PageWriter::end_cube(CubeId cube) {
  if (middles_ == 0) return;
  pin().grow(-pin().size() % alignof(PackedSlab));
  const std::size_t offset = pin().grow_within_chunk(count(middles_) * sizeof(PackedSlab));
  std::copy_n(slabs_.begin(), count(middles_), pin().at<PackedSlab>(offset));
  set_.cubes[cube] = {std::exchange(middles_, 0), static_cast<std::uint32_t>(offset)};
}

void PageWriter::finish() {
  pin_.reset();
  set_.pages[page_] = std::move(buffer_);
}

}  // namespace antibase::generator
