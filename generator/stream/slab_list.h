// Lists of sets of positions in the slabs of one page. A record has a head, and then a plane as a file packs it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "generator/solver/block_work.h"
#include "generator/stream/entry_list.h"

namespace antibase {

using SlabList = ItemList<std::uint8_t>;

struct RecordHead {
  std::uint16_t slab;  // the cube's place in its page, above the middle man's square
  Ply ply;
  std::uint16_t bytes;  // with the head

  static RecordHead at(const std::uint8_t* record) {
    return std::bit_cast<RecordHead>(number_at<std::array<std::uint8_t, sizeof(RecordHead)>>(record));
  }
  Square middle() const { return square_numbered(slab % kSquares); }
};

// The records of a list, in the order of their slabs.
class RecordsBySlab {
 public:
  // Empties the list.
  void take(SlabList& list, CubeId cubes_in_page);

  std::span<const std::uint8_t* const> of_slabs(std::size_t first, std::size_t slabs) const {
    if (records_.empty()) return {};
    return std::span(records_).subspan(starts_[first], starts_[first + slabs] - starts_[first]);
  }
  std::span<const std::uint8_t* const> of(CubeId place_in_page) const {
    return of_slabs(std::size_t{place_in_page} * kSquares, kSquares);
  }

 private:
  Bytes bytes_;
  std::vector<const std::uint8_t*> records_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace antibase
