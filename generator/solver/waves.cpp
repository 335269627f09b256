#include "generator/solver/waves.h"

#include <algorithm>
#include <functional>
#include <map>

namespace antibase::generator {
namespace {

// Each pass over a slice has a fixed overhead, so slices smaller than this are joined.
constexpr SlabId kLeastSlabsOfSlice = 32;

void add_slice(Wave& wave, SlabRange slice) {
  if (!wave.slices.empty() && wave.slices.back().end == slice.begin && wave.slices.back().size() < kLeastSlabsOfSlice) {
    wave.slices.back().end = slice.end;
  } else {
    wave.slices.push_back(slice);
  }
}

}  // namespace

// The key counts each colour's pawns on each file, with three bits for each count.
std::uint64_t strip_key(const probe::Numbering& numbering, const probe::AxisSquares& squares, int pawns) {
  std::array<std::uint64_t, 2> keys{};
  for (int axis = 0; axis < pawns; ++axis) {
    const int first = 8 * numbering.piece(axis).color;
    keys[0] += bit_at(3 * (first + file_of(squares[axis])));
    keys[1] += bit_at(3 * (first + 7 - file_of(squares[axis])));
  }
  return has_bit(numbering.table().symmetries(), kMirrorFiles) ? std::min(keys[0], keys[1]) : keys[0];
}

int advance_of(const probe::Numbering& numbering, const probe::AxisSquares& squares, int pawns) {
  int ranks = 0;
  for (int axis = 0; axis < pawns; ++axis) ranks += relative_rank(numbering.piece(axis).color, rank_of(squares[axis]));
  return ranks;
}

int slice_pawns(const probe::Numbering& numbering) {
  return std::min(numbering.table().material.pawns(), numbering.outer_men());
}

// A step can take a pawn past a like pawn, and so change which of them has the first axis. So either all of a colour's
// pawns choose the strip, or none do.
int strip_pawns(const probe::Numbering& numbering) {
  int pawns = probe::BlockGrid::run_pawns(numbering);
  while (pawns > 0 && numbering.piece(pawns) == numbering.piece(pawns - 1)) --pawns;
  return pawns;
}

bool is_written_by_waves(const probe::Numbering& numbering) {
  return slice_pawns(numbering) == probe::BlockGrid::run_pawns(numbering);
}

std::vector<Strip> strips_of(const SlabIndex& index) {
  const probe::Numbering& numbering = index.numbering();
  const int pawns = slice_pawns(numbering);
  const std::uint64_t run_numbers = numbering.slabs_sharing(probe::BlockGrid::run_pawns(numbering));
  std::map<std::uint64_t, std::map<int, Wave, std::greater<>>> waves;
  std::vector<Wave*> last_waves(probe::BlockGrid::by_slices(numbering).runs());
  for (SlabId first = 0; first < index.size();) {
    const SlabRange slice{first, index.end_of_slice(first, pawns)};
    const int advance = advance_of(numbering, index.squares(first), pawns);
    Wave& wave = waves[strip_key(numbering, index.squares(first), strip_pawns(numbering))][advance];
    wave.advance = advance;
    add_slice(wave, slice);
    Wave*& last = last_waves[numbering.slab_number(index.squares(first)) / run_numbers];
    if (last == nullptr || advance < last->advance) last = &wave;
    first = slice.end;
  }
  // A run that has no slab still has blocks in the file, so the first wave writes it.
  Wave& first_wave = waves.empty() ? waves[0][0] : waves.begin()->second.begin()->second;
  for (std::uint64_t run = 0; run < last_waves.size(); ++run)
    (last_waves[run] != nullptr ? *last_waves[run] : first_wave).runs.push_back(run);

  std::vector<Strip> strips;
  std::uint64_t runs = 0;
  for (auto& [key, by_advance] : waves) {
    Strip& strip = strips.emplace_back();
    for (auto& [advance, wave] : by_advance) {
      wave.earlier_runs = runs;
      runs += wave.runs.size();
      strip.push_back(std::move(wave));
    }
  }
  return strips;
}

}  // namespace antibase::generator
