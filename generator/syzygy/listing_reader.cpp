#include "generator/syzygy/listing_reader.h"

#include <algorithm>

namespace antibase::generator::syzygy {
namespace {

class UnfinishedFile final : public probe::ReadableFile {
 public:
  explicit UnfinishedFile(const system::AtomicFile& file) : file_(file) {}

  std::uint64_t size() const override { return file_.size(); }
  std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const override {
    file_.read_back(offset, bytes);
    return bytes.size();
  }

 private:
  const system::AtomicFile& file_;
};

// Returns the plane's bytes that are not zero.
system::ByteSpan skip_plane(probe::PlaneLists<const std::uint8_t>& lists) {
  const system::ByteSpan masks(lists.byte_masks, count(system::number_at<Bitboard>(lists.word_masks)));
  const system::ByteSpan bytes(lists.bytes, probe::count_bits(masks));
  lists = {lists.word_masks + sizeof(Bitboard), masks.data() + masks.size(), bytes.data() + bytes.size()};
  return bytes;
}

void take_plane(probe::PlaneWords& words, bool is_stored, probe::PlaneLists<const std::uint8_t>& lists) {
  words = {};
  if (is_stored) probe::unpack_plane(words, lists);
}

// Goes through the run-length coded codes of a block, a slab at a time.
class CodeReader {
 public:
  explicit CodeReader(const probe::DistanceBlock& block) : block_(block), lists_(block.changes.starts()) {}

  void skip_slab(int place) {
    if (has_bit(block_.slabs_with_changes, place)) changes_ += probe::count_bits(skip_plane(lists_));
  }

  void read_slab(int place, ListedSlab& slab) {
    probe::PlaneWords changes;
    take_plane(changes, has_bit(block_.slabs_with_changes, place), lists_);
    for (int row = 0; row < kSquares; ++row) {
      if (slab.offered[row] != 0) std::fill_n(&slab.codes[std::size_t{kSquares} * row], kSquares, kOfferedCode);
      for (const int lane : Bits(slab.listed[row] | changes[row])) {
        changes_ += (changes[row] >> lane) & 1;
        slab.codes[(kSquares * row) + lane] = has_bit(slab.listed[row], lane) ? latest() : kOfferedCode;
      }
    }
  }

 private:
  std::uint16_t latest() const {
    if (changes_ == 0) return static_cast<std::uint16_t>(block_.first_distance);
    const int high = block_.high_bytes.empty() ? 0 : block_.high_bytes[changes_ - 1];
    return static_cast<std::uint16_t>(block_.low_bytes[changes_ - 1] | (high << 8));
  }

  probe::DistanceBlock block_;
  probe::PlaneLists<const std::uint8_t> lists_;
  std::size_t changes_ = 0;
};

}  // namespace

Listing::Listing(const probe::TableId& table, const system::AtomicFile& planes, const system::AtomicFile& codes)
    : Listing(table, planes, codes, {}) {}

Listing::Listing(const probe::TableId& table, const system::AtomicFile& planes, const system::AtomicFile& codes,
                 probe::BlockReader&& reader)
    : numbering_(table),
      planes_file_(std::make_unique<UnfinishedFile>(planes)),
      codes_file_(std::make_unique<UnfinishedFile>(codes)),
      planes_(planes_file_, "a scratch file", numbering_, probe::Metric::kWdl, reader),
      codes_(codes_file_, "a scratch file", numbering_, probe::Metric::kDtz, reader) {}

std::uint32_t Listing::count_listed(Color turn, std::uint64_t block, Scratch& scratch) const {
  const probe::PlaneBlock planes =
      planes_.read_planes((turn * grid().side_blocks()) + block, planes_file_, scratch.planes);
  probe::PlaneLists<const std::uint8_t> lists = planes.exceptions.starts();
  std::size_t listed = 0;
  for (const probe::SlabPlanes slab : planes.slabs) {
    if (has_bit(slab.with_exceptions, kOfferedPlane)) skip_plane(lists);
    if (has_bit(slab.with_exceptions, kListedPlane)) listed += probe::count_bits(skip_plane(lists));
  }
  return static_cast<std::uint32_t>(listed);
}

void Listing::for_each_slab(Color turn, std::uint64_t block, std::uint32_t wanted, Scratch& scratch,
                            const std::function<void(const ListedSlab&)>& visit) const {
  block += turn * grid().side_blocks();
  const probe::PlaneBlock planes = planes_.read_planes(block, planes_file_, scratch.planes);
  if (planes.exceptions.bytes.empty()) return;
  probe::PlaneLists<const std::uint8_t> lists = planes.exceptions.starts();
  CodeReader codes(codes_.read_distances(block, codes_file_, scratch.codes));
  const std::uint64_t first = grid().slabs_of(block).first;
  for (int place = 0; std::cmp_less(place, std::bit_width(wanted)); ++place) {
    const unsigned stored = planes.slabs[place].with_exceptions;
    if (stored == 0) continue;
    if (!has_bit(wanted, place)) {
      for (int plane = count(stored); plane > 0; --plane) skip_plane(lists);
      codes.skip_slab(place);
      continue;
    }
    scratch.slab.number = first + place;
    take_plane(scratch.slab.offered, has_bit(stored, kOfferedPlane), lists);
    take_plane(scratch.slab.listed, has_bit(stored, kListedPlane), lists);
    codes.read_slab(place, scratch.slab);
    visit(scratch.slab);
  }
}

}  // namespace antibase::generator::syzygy
