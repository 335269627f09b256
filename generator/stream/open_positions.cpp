#include "generator/stream/open_positions.h"

namespace antibase {

void close_page(OpenPositions& side, PageId page) {
  for (PackedSet* const set : {&side.passing, &side.new_wins, &side.new_losses.front(), &side.new_losses.back()})
    set->clear(page);
  if (side.lists[page].history.empty()) return;

  const CubeRange cubes = side.distances.grid.cubes_of(page);
  RecordsBySlab history;
  history.take(side.lists[page].history, cubes.size());
  PageWriter writer(side.distances, page);
  Pin& pin = writer.pin();
  Bytes of_cube;
  for (CubeId place = 0; place < cubes.size(); ++place, of_cube.clear()) {
    for (const Square middle : Squares(history.of(place).empty() ? 0 : kAllSquares)) {
      const std::size_t start = of_cube.size();
      for (const std::uint8_t* const record : history.of_slabs((place * kSquares) + middle, 1))
        of_cube.insert(of_cube.end(), record, record + RecordHead::at(record).bytes);
      if (of_cube.size() > start)
        writer.add_slab_at(middle, {0, static_cast<std::uint32_t>(pin.size() + start),
                                    static_cast<std::uint32_t>(of_cube.size() - start)});
    }
    pin.append(std::as_bytes(std::span(of_cube)));
    writer.end_cube(cubes.begin + place);
  }
  writer.finish();
}

}  // namespace antibase
