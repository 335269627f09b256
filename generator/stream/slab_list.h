// Lists of sets of positions in the slabs of one page. A record has a head, and then a plane as a file packs it.
#pragma once

#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "generator/solver/block_work.h"
#include "generator/stream/entry_list.h"

namespace antibase {

using RecordList = ItemList<std::uint8_t>;

// A position has the marks of all the records that it is in, and the bits of all their plies. With no mark it is won.
inline constexpr std::uint16_t kUnwonMark = 1;
inline constexpr std::uint16_t kLostMarks = kUnwonMark | 2;
inline constexpr std::uint16_t kOfferMark = 4;  // an offer wins it, or may
inline constexpr std::uint16_t kWinMark = 8;    // the record has wins alone

struct RecordHead {
  std::uint16_t slab = 0;  // the cube's place in its page, above the middle man's square
  Ply ply = 0;
  std::uint16_t marks = 0;
  std::uint16_t bytes = 0;  // with the head

  static RecordHead at(const std::uint8_t* record) {
    return std::bit_cast<RecordHead>(number_at<std::uint64_t>(record));
  }
  Square middle() const { return square_numbered(slab % kSquares); }
  bool has(std::uint16_t wanted) const { return (marks & wanted) == wanted; }
};

// Calls visit(head, record) for each.
template <class Visit>
void for_each_record(ByteSpan records, const Visit& visit) {
  for (std::size_t offset = 0; offset < records.size(); offset += RecordHead::at(&records[offset]).bytes)
    visit(RecordHead::at(&records[offset]), &records[offset]);
}

// Records that each fall due on their ply: the losses, and then the wins.
struct Agenda {
  struct Run {
    std::uint32_t due;  // twice the ply, plus one for wins
    std::uint32_t offset;
    std::uint32_t bytes;
  };

  // Empties the list.
  void take(RecordList& list, SpillStore& store);

  Ply next_ply() const { return runs.empty() ? kNever : static_cast<Ply>(runs.back().due / 2); }
  bool is_due(Ply ply, Result result) const {
    return !runs.empty() && runs.back().due == (2U * ply) + (result == Result::kWin ? 1 : 0);
  }

  std::vector<Run> runs;  // the next one last
  std::unique_ptr<SpillBuffer> records;
};

// Some records, in the order of their slabs.
class RecordsBySlab {
 public:
  // The first empties the list, and the second takes the agenda's next run.
  void take(RecordList& list, CubeId cubes_in_page);
  void take(Agenda& agenda, CubeId cubes_in_page);
  void clear() { records_.clear(); }

  std::span<const std::uint8_t* const> of_slab(std::size_t slab) const { return records_.of(slab); }
  std::span<const std::uint8_t* const> of(CubeId place_in_page) const {
    return records_.of(std::size_t{place_in_page} * kSquares, kSquares);
  }

 private:
  void sort(ByteSpan records, CubeId cubes_in_page);

  Bytes bytes_;
  Buckets<const std::uint8_t*> records_;
};

}  // namespace antibase
