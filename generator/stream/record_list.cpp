#include "generator/stream/record_list.h"

#include <algorithm>

namespace antibase::generator {
namespace {

// Moves the whole list into `room`, and returns its bytes. They are followed by kVectorSlack spare bytes.
system::ByteSpan take_whole(RecordList& list, system::Bytes& room) {
  const std::size_t size = list.size();
  room.clear();
  room.reserve(size + kVectorSlack);
  list.for_each_run([&room](system::ByteSpan run) { room.insert(room.end(), run.begin(), run.end()); });
  room.resize(size + kVectorSlack);
  list.clear();
  return std::span(room).first(size);
}

}  // namespace

void Agenda::take(RecordList& list, SpillStore& store) {
  if (list.empty()) return;
  system::Bytes room;
  const system::ByteSpan all = take_whole(list, room);
  const auto due_of = [](RecordHead head) { return (2U * head.ply) + (head.has(kLostMarks) ? 0 : 1); };
  std::uint32_t last_due = 0;
  for_each_record(all, [&](RecordHead head, const std::uint8_t*) { last_due = std::max(last_due, due_of(head)); });
  Buckets<const std::uint8_t*> by_due;
  by_due.fill(last_due + 1, [&](const auto& visit) {
    for_each_record(all, [&](RecordHead head, const std::uint8_t* record) { visit(due_of(head), record); });
  });

  records = std::make_unique<SpillBuffer>(store);
  Pin pin(*records);
  pin.reserve(all.size());
  for (std::uint32_t due = last_due + 1; due-- > 0;) {
    const auto offset = static_cast<std::uint32_t>(pin.size());
    for (const std::uint8_t* const record : by_due.of(due))
      pin.append(std::as_bytes(std::span(record, RecordHead::at(record).bytes)));
    if (pin.size() > offset) runs.push_back({due, offset, static_cast<std::uint32_t>(pin.size() - offset)});
  }
}

void RecordsBySlab::take(RecordList& list, CubeId cubes_in_page) {
  clear();
  if (!list.empty()) sort(take_whole(list, bytes_), cubes_in_page);
}

void RecordsBySlab::take(Agenda& agenda, CubeId cubes_in_page) {
  const Agenda::Run run = agenda.runs.back();
  if (bytes_.size() < run.bytes + kVectorSlack) bytes_.resize(run.bytes + kVectorSlack);
  const std::span records = std::span(bytes_).first(run.bytes);
  Pin(*agenda.records).read(run.offset, std::as_writable_bytes(records));
  agenda.runs.pop_back();
  if (agenda.runs.empty()) agenda.records.reset();
  sort(records, cubes_in_page);
}

void RecordsBySlab::sort(system::ByteSpan records, CubeId cubes_in_page) {
  records_.fill(std::size_t{cubes_in_page} * kSquares, [records](const auto& visit) {
    for_each_record(records, [&](RecordHead head, const std::uint8_t* record) { visit(head.slab, record); });
  });
}

}  // namespace antibase::generator
