// Lists of records for one page. A record is a set of positions in one slab: a RecordHead, followed by one plane packed
// as a file packs it. Nothing here is thread-safe.
#pragma once

#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "generator/solver/block_work.h"
#include "generator/stream/entry_list.h"

namespace antibase::generator {

using RecordList = ItemList<std::uint8_t>;

// The marks of a record say what its positions are. A position that is in several records has the bitwise OR of their
// marks, and its distance is the bitwise OR of their plies. A position without kUnwonMark is won.
inline constexpr std::uint16_t kUnwonMark = 1;
inline constexpr std::uint16_t kLostMarks = kUnwonMark | 2;
inline constexpr std::uint16_t kOfferMark = 4;  // an offer wins the position, or may win it
inline constexpr std::uint16_t kWinMark = 8;    // every position of the record is a win

struct RecordHead {
  std::uint16_t slab = 0;  // the cube's place in its page times 64, plus the middle man's square
  Ply ply = 0;
  std::uint16_t marks = 0;
  std::uint16_t bytes = 0;  // the size of the record, including this head

  static RecordHead at(const std::uint8_t* record) {
    return std::bit_cast<RecordHead>(system::number_at<std::uint64_t>(record));
  }
  Square middle() const { return square_numbered(slab % kSquares); }
  bool has(std::uint16_t wanted) const { return (marks & wanted) == wanted; }
};

// Calls visit(head, record) for each.
template <class Visit>
void for_each_record(system::ByteSpan records, const Visit& visit) {
  for (std::size_t offset = 0; offset < records.size(); offset += RecordHead::at(&records[offset]).bytes)
    visit(RecordHead::at(&records[offset]), &records[offset]);
}

// A page's scheduled records, sorted by the pass in which they are due. On each ply the losses come before the wins.
struct Agenda {
  struct Run {
    std::uint32_t due;  // twice the ply, plus one for wins
    std::uint32_t offset;
    std::uint32_t bytes;
  };

  // Moves the records out of `list`, which is left empty, and sorts them.
  void take(RecordList& list, SpillStore& store);

  Ply next_ply() const { return runs.empty() ? kNever : static_cast<Ply>(runs.back().due / 2); }
  bool is_due(Ply ply, Result result) const {
    return !runs.empty() && runs.back().due == (2U * ply) + (result == Result::kWin ? 1 : 0);
  }

  std::vector<Run> runs;  // in reverse order, so the next one due is last
  std::unique_ptr<SpillBuffer> records;
};

// Some records, in the order of their slabs.
class RecordsBySlab {
 public:
  // The first overload empties `list`. The second removes the agenda's next run, which must exist.
  void take(RecordList& list, CubeId cubes_in_page);
  void take(Agenda& agenda, CubeId cubes_in_page);
  void clear() { records_.clear(); }

  std::span<const std::uint8_t* const> of_slab(std::size_t slab) const { return records_.of(slab); }
  std::span<const std::uint8_t* const> of(CubeId place_in_page) const {
    return records_.of(std::size_t{place_in_page} * kSquares, kSquares);
  }

 private:
  void sort(system::ByteSpan records, CubeId cubes_in_page);

  system::Bytes bytes_;
  Buckets<const std::uint8_t*> records_;
};

}  // namespace antibase::generator
