// Converts between slabs and the records of stream/record_list.h.
#pragma once

#include "generator/solver/kernels/sparse_slab.h"
#include "generator/stream/kernels/outcomes.h"
#include "generator/stream/record_list.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

constexpr std::uint16_t slab_in_page(CubeId place_in_page, Square middle) {
  return static_cast<std::uint16_t>((place_in_page * kSquares) + middle);
}

inline void add_record(system::Bytes& records, RecordHead head, const Slab& positions) {
  constexpr std::size_t kMasksStart = sizeof(RecordHead) + sizeof(Bitboard);
  std::array<std::uint8_t, kMasksStart + kSquares + kVectorSlack> start;
  std::array<std::uint8_t, sizeof(Slab) + kVectorSlack> rest;
  probe::PlaneLists<std::uint8_t> ends{&start[sizeof(RecordHead)], &start[kMasksStart], rest.data()};
  pack(positions, ends);
  head.bytes = static_cast<std::uint16_t>((ends.byte_masks - start.data()) + (ends.bytes - rest.data()));
  std::memcpy(start.data(), &head, sizeof(head));
  records.insert(records.end(), start.data(), ends.byte_masks);
  records.insert(records.end(), rest.data(), ends.bytes);
}

ANTIBASE_INLINE RecordHead read_record(Slab& positions, const std::uint8_t* record) {
  const std::uint8_t* const rows = record + sizeof(RecordHead);
  const std::uint8_t* const masks = rows + sizeof(Bitboard);
  probe::PlaneLists<const std::uint8_t> lists{rows, masks, masks + count(system::number_at<Bitboard>(rows))};
  unpack(positions, lists);
  return RecordHead::at(record);
}

// Adds one record for each plane of the distances that is not empty.
inline void add_distance_records(system::Bytes& records, const Planes& values, probe::Metric metric) {
  for (int plane = kDistancePlane; plane < values.used; ++plane) {
    const Ply ply = metric == probe::Metric::kDtw ? 1U << (plane - kDistancePlane) : kFiftyMovePlies + 1;
    if (any(values[plane])) add_record(records, {.ply = ply}, values[plane]);
  }
}

// Adds records for all the planes of `values`. The positions in `offers` also get kOfferMark.
inline void add_value_records(system::Bytes& records, const Planes& values, probe::Metric metric,
                              const Slab& offers = kEmptySlab) {
  const Slab& lost = values[kLostPlane];
  Slab part;
  if (assign(part, [&](int k) { return at(lost, k) & at(offers, k); }))
    add_record(records, {.marks = kLostMarks | kOfferMark}, part);
  if (assign(part, [&](int k) { return at(lost, k) & ~at(offers, k); }))
    add_record(records, {.marks = kLostMarks}, part);
  if (assign(part, [&](int k) { return ~at(lost, k) & at(offers, k); }))
    add_record(records, {.marks = kOfferMark}, part);
  if (assign(part, [&](int k) { return ~at(lost, k) & at(values[kUnwonPlane], k); }))
    add_record(records, {.marks = kUnwonMark}, part);
  add_distance_records(records, values, metric);
}

// Given the values after the best exits in a dtz solve, finds the positions whose exit wins and is not cursed.
inline void assign_quick_wins(Slab& wins, Planes& values) {
  values.grow(kDistancePlane + 1);
  assign(wins, [&](int k) { return at(values[kWinsPlane], k) & ~at(values[kDistancePlane], k); });
}

// Reads a set whose slabs hold records. It has the same limits as PageReader.
class RecordReader {
 public:
  explicit RecordReader(const PackedSet& set) : pages_(set) {}

  Bitboard slabs(CubeId cube) const { return pages_.set().cubes[cube].slabs; }

  // The bytes stay valid until the next call.
  system::ByteSpan records(CubeId cube, Square middle) {
    if (!contains(slabs(cube), middle)) return {};
    const CubeView view = pages_.view(cube);
    const PackedSlab& slab = view.slab(middle);
    if ((slab.offset % Pin::kChunkBytes) + slab.bytes + kVectorSlack <= Pin::kChunkBytes)
      return {view.data(slab), slab.bytes};
    if (joined_.size() < slab.bytes + kVectorSlack) joined_.resize(slab.bytes + kVectorSlack);
    const std::span bytes = std::span(joined_).first(slab.bytes);
    view.page().read(slab.offset, std::as_writable_bytes(bytes));
    return bytes;
  }

  struct Choice {
    Slab* offers = nullptr;  // if set, it receives the positions with kOfferMark
    bool skips_wins = false;
  };

  // Decodes a slab's records into planes, and returns whether it has any. If it has none, the outputs are not changed.
  bool read(Planes& values, CubeId cube, Square middle, probe::Metric metric, Choice choice) {
    const system::ByteSpan all = records(cube, middle);
    if (all.empty()) return false;
    values.used = 0;
    values.grow(kDistancePlane);
    if (choice.offers != nullptr) fill(*choice.offers, 0);
    Slab positions;
    for_each_record(all, [&](RecordHead head, const std::uint8_t* record) {
      if (choice.skips_wins && head.has(kWinMark)) return;
      read_record(positions, record);
      if (head.has(kUnwonMark)) add(values[kUnwonPlane], positions);
      if (head.has(kLostMarks)) add(values[kLostPlane], positions);
      if (head.has(kOfferMark) && choice.offers != nullptr) add(*choice.offers, positions);
      const unsigned distance =
          metric == probe::Metric::kDtw ? head.ply : static_cast<unsigned>(head.ply > kFiftyMovePlies);
      values.grow(kDistancePlane + static_cast<int>(std::bit_width(distance)));
      for (const int place : Bits(distance)) add(values[kDistancePlane + place], positions);
    });
    return true;
  }

  // Returns whether the slab has any record, as `read` does.
  bool read_quick_wins(Slab& wins, CubeId cube, Square middle) {
    Planes values;
    if (!read(values, cube, middle, probe::Metric::kDtz, {})) return false;
    assign_quick_wins(wins, values);
    return true;
  }

 private:
  PageReader pages_;
  system::Bytes joined_;  // for records that span two chunks
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
