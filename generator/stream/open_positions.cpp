#include "generator/stream/open_positions.h"

namespace antibase::generator {
namespace {

// Appends a record of the slab's positions that are not won. The first plane of its states is already packed as a
// record is, so the bytes are copied.
void add_unwon(system::Bytes& records, const CubeView& states, Square middle) {
  const PackedSlab& slab = states.slab(middle);
  const std::size_t bytes = (slab.bytes + count(slab.rows)) / 2;
  const RecordHead head{.marks = kUnwonMark,
                        .bytes = static_cast<std::uint16_t>(sizeof(RecordHead) + sizeof(slab.rows) + bytes)};
  system::append_number(records, std::bit_cast<std::uint64_t>(head));
  system::append_number(records, slab.rows);
  records.insert(records.end(), states.data(slab), states.data(slab) + bytes);
}

}  // namespace

void close_page(OpenPositions& side, PageId page, bool keeps_draws) {
  for (PackedSet* const set : {&side.exits, &side.passing, &side.first_wins, &side.new_wins, &side.new_losses.front(),
                               &side.new_losses.back()})
    set->clear(page);
  if (side.lists[page].history.empty() && !(keeps_draws && side.states.pages[page])) return;

  const CubeRange cubes = side.results.grid.cubes_of(page);
  RecordsBySlab history;
  history.take(side.lists[page].history, cubes.size());
  PageReader states(side.states);
  PageWriter writer(side.results, cubes);
  system::Bytes records;
  for (CubeId place = 0, cube = cubes.begin; cube < cubes.end; ++place, ++cube) {
    const Bitboard unwon = keeps_draws ? side.live[cube].unwon : 0;
    for (const Square middle : Squares(history.of(place).empty() ? unwon : kAllSquares)) {
      records.clear();
      for (const std::uint8_t* const record : history.of_slab((place * kSquares) + middle))
        records.insert(records.end(), record, record + RecordHead::at(record).bytes);
      if (contains(unwon, middle)) add_unwon(records, states.view(cube), middle);
      writer.add_records(middle, records);
    }
    writer.end_cube(cube);
  }
  writer.finish();
}

}  // namespace antibase::generator
