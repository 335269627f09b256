#include "generator/solver/slab_index.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace antibase::generator {

namespace {

probe::AxisSquares sorted(const probe::Numbering& numbering, probe::AxisSquares squares, int men) {
  for (int axis = 1; axis < men; ++axis) {
    for (int at = axis; numbering.is_like_previous(at) && squares[at] < squares[at - 1]; --at)
      std::swap(squares[at], squares[at - 1]);
  }
  return squares;
}

void sort_and_deduplicate(std::vector<probe::AxisSquares>& placements) {
  std::ranges::sort(placements, {},
                    [](const probe::AxisSquares& squares) { return reversed_bytes(std::bit_cast<Bitboard>(squares)); });
  placements.erase(std::ranges::unique(placements).begin(), placements.end());
}

// In this file, a line is the placements that differ only in the square of the last outer man. A line whose earlier
// like men are out of order has the same links as the line in which they are sorted.
probe::AxisSquares sorted_line(const probe::Numbering& numbering, const probe::AxisSquares& squares) {
  return sorted(numbering, squares, numbering.outer_men() - 1);
}

std::uint16_t orders_of_a_line(const probe::Numbering& numbering) {
  int orders = 1;
  for (int axis = 0, alike = 0; axis + 1 < numbering.outer_men(); ++axis) {
    alike = numbering.is_like_previous(axis) ? alike + 1 : 1;
    orders *= alike;
  }
  return static_cast<std::uint16_t>(orders);
}

// The lines that one thread takes at a time: those in which the first `men` men are on `squares`.
struct LineBatch {
  probe::AxisSquares squares;
  int men;
  Bitboard last_squares;  // for the last outer man
};

// Every image of the placements, with like men in every order.
std::vector<probe::AxisSquares> all_images(const probe::Numbering& numbering, const Slices& slices) {
  std::vector<probe::AxisSquares> images;
  for (probe::AxisSquares squares : canonical(numbering, slices).placements) {
    for (const probe::AxisSquares plain = squares; const Symmetry symmetry : Symmetries(numbering.symmetries())) {
      for (int axis = 0; axis < slices.men; ++axis) squares[axis] = image(plain[axis], symmetry);
      images.push_back(squares);
    }
  }
  for (int axis = 1; axis < slices.men; ++axis) {
    for (std::size_t form = images.size(); form-- > 0;) {
      probe::AxisSquares squares = images[form];
      for (int at = axis; numbering.is_like_previous(at); --at) {
        std::swap(squares[at], squares[at - 1]);
        images.push_back(squares);
      }
    }
  }
  sort_and_deduplicate(images);
  return images;
}

// Divides the slices into batches, in rising order of their squares.
std::vector<LineBatch> batches_of(const probe::Numbering& numbering, const Slices& slices) {
  std::vector<LineBatch> batches;
  if (slices.men == 0) {
    if (numbering.outer_men() < 2) return {{{}, 0, kAllSquares}};
    for (const Square square : Squares(numbering.domain(0))) batches.push_back({{square}, 1, kAllSquares});
    return batches;
  }
  for (probe::AxisSquares squares : all_images(numbering, slices)) {
    // A few large slices would leave most threads idle.
    if (slices.men + 2 < numbering.outer_men()) {
      Bitboard free = numbering.domain(slices.men);
      for (int axis = 0; axis < slices.men; ++axis) free &= ~bit(squares[axis]);
      for (const Square square : Squares(free)) {
        squares[slices.men] = square;
        batches.push_back({squares, slices.men + 1, kAllSquares});
      }
      continue;
    }
    if (slices.men < numbering.outer_men()) {
      batches.push_back({squares, slices.men, kAllSquares});
      continue;
    }
    const Square last = std::exchange(squares[slices.men - 1], Square{});
    if (batches.empty() || batches.back().squares != squares) batches.push_back({squares, slices.men - 1, 0});
    batches.back().last_squares |= bit(last);
  }
  return batches;
}

// Calls visit(number of the batch, squares of all but the last outer man) for each line, in parallel.
template <class Visit>
void for_each_line(const probe::Numbering& numbering, system::Team& team, std::span<const LineBatch> batches,
                   Bitboard first_squares, const Visit& visit) {
  constexpr std::uint64_t kKeysOfPart = 4096;
  if (batches.empty()) return;
  const int men = std::max(numbering.outer_men() - 1, 0);
  const std::size_t part_batches = (kKeysOfPart / (numbering.slabs_sharing(batches[0].men) + 1)) + 1;
  team.for_each_part(batches.size(), part_batches, [&](std::size_t begin, std::size_t end) {
    for (std::size_t number = begin; number < end; ++number) {
      const LineBatch& batch = batches[number];
      if (batch.men > 0 && !contains(first_squares, batch.squares[0])) continue;
      numbering.for_each_placement_from(batch.squares, batch.men, men,
                                        [&](const probe::AxisSquares& line) { visit(number, line); });
    }
  });
}

// Calls visit(number of the batch, squares) for each placement in a sorted line that may be canonical, in parallel.
template <class Visit>
void for_each_sorted(const probe::Numbering& numbering, system::Team& team, std::span<const LineBatch> batches,
                     const Visit& visit) {
  const int last = numbering.outer_men() - 1;
  for_each_line(numbering, team, batches, numbering.least_images(), [&](std::size_t batch, probe::AxisSquares squares) {
    if (last < 0) return visit(batch, squares);
    if (sorted_line(numbering, squares) != squares) return;
    Bitboard free = numbering.domain(last) & batches[batch].last_squares;
    for (int axis = 0; axis < last; ++axis) free &= ~bit(squares[axis]);
    for (const Square square : Squares(free)) {
      squares[last] = square;
      visit(batch, squares);
    }
  });
}

}  // namespace

Slices canonical(const probe::Numbering& numbering, Slices slices) {
  for (probe::AxisSquares& squares : slices.placements) {
    std::fill(squares.begin() + slices.men, squares.end(), Square{});
    numbering.canonicalize(squares);
    std::fill(squares.begin() + slices.men, squares.end(), Square{});
  }
  sort_and_deduplicate(slices.placements);
  return slices;
}

SlabIndex::SlabIndex(const probe::Numbering& numbering, system::Team& team, const Slices& slices)
    : numbering_(numbering) {
  std::uint32_t keys = 1;
  for (int axis = numbering_.outer_men() - 1; axis >= 0; --axis) {
    std::uint32_t term = 0;
    for (const Square square : Squares(numbering_.domain(axis))) {
      key_terms_[axis][square] = term;
      term += keys;
    }
    keys = term;
  }
  links_ = system::PageArray<SlabLink>(keys);

  struct alignas(64) Count {
    SlabId slabs = 0;
  };
  const std::vector<LineBatch> batches = batches_of(numbering_, slices);
  std::vector<Count> next(batches.size());
  for_each_sorted(numbering_, team, batches, [&](std::size_t batch, const probe::AxisSquares& squares) {
    if (is_canonical(squares)) ++next[batch].slabs;
  });
  for (Count& batch : next) size_ += std::exchange(batch.slabs, size_);
  if (size_ > SlabLink::kMostSlabs) throw std::range_error("a table has more slabs than an index can number");
  squares_ = system::PageArray<probe::AxisSquares>(size_);
  weights_ = system::PageArray<std::uint16_t>(size_);
  const std::uint16_t orders = orders_of_a_line(numbering_);
  for_each_sorted(numbering_, team, batches, [&](std::size_t batch, const probe::AxisSquares& squares) {
    if (is_canonical(squares)) add(next[batch].slabs++, squares, orders);
  });
  if (orders > 1) {
    for_each_line(numbering_, team, batches, kAllSquares,
                  [&](std::size_t /*batch*/, const probe::AxisSquares& line) { link_if_unsorted(line); });
  }
}

SlabId SlabIndex::end_of_slice(SlabId slab, int men) const {
  const std::span<const probe::AxisSquares> rest =
      squares_.items().subspan(slab, std::min<std::uint64_t>(size_ - slab, numbering_.slabs_sharing(men)));
  const auto is_in_slice = [&](const probe::AxisSquares& squares) {
    return std::equal(squares.begin(), squares.begin() + men, rest[0].begin());
  };
  return slab + static_cast<SlabId>(std::ranges::partition_point(rest, is_in_slice) - rest.begin());
}

SlabRange SlabIndex::slabs_of(probe::BlockSpan block) const {
  const std::span<const probe::AxisSquares> all = squares_.items();
  const auto first_from = [&](std::uint64_t number) {
    const auto is_before = [&](const probe::AxisSquares& squares) { return numbering_.slab_number(squares) < number; };
    return static_cast<SlabId>(std::ranges::partition_point(all, is_before) - all.begin());
  };
  return {first_from(block.first), first_from(block.end)};
}

bool SlabIndex::is_canonical(const probe::AxisSquares& squares) const {
  probe::AxisSquares canonical = squares;
  numbering_.canonicalize(canonical);
  return canonical == squares;
}

// No two slabs have an image in common, so threads may add different slabs at once. If two symmetries give the same
// image, the link keeps the lower one.
void SlabIndex::add(SlabId slab, const probe::AxisSquares& squares, std::uint16_t orders) {
  const int outer = numbering_.outer_men();
  const std::uint32_t own_key = key(squares);
  int images = 0;
  int own_images = 0;
  for (SymmetrySet rest = numbering_.symmetries(); rest != 0;) {
    const auto symmetry = static_cast<Symmetry>(std::bit_width(rest) - 1);
    rest ^= 1U << symmetry;
    probe::AxisSquares transformed = squares;
    for (int axis = 0; axis < outer; ++axis) transformed[axis] = image(squares[axis], inverse(symmetry));
    transformed = sorted(numbering_, transformed, outer);
    own_images += key(transformed) == own_key ? 1 : 0;
    // Only the men before the last are sorted in a line, so any of the last man's like men may be in last place.
    for (int place = outer - 1;; std::swap(transformed[--place], transformed[outer - 1])) {
      links_[key(transformed)] = {slab, symmetry};
      ++images;
      if (place < 1 || !numbering_.is_like_previous(place)) break;
    }
  }
  squares_[slab] = squares;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the identity is always among the symmetries
  weights_[slab] = static_cast<std::uint16_t>(orders * images / own_images);
}

// In `line` the last man's square is still a1, whose term is 0, so the key is that of the line's first link.
void SlabIndex::link_if_unsorted(const probe::AxisSquares& line) {
  const probe::AxisSquares in_order = sorted_line(numbering_, line);
  if (in_order != line)
    std::copy_n(&links_[key(in_order)], count(numbering_.domain(numbering_.outer_men() - 1)), &links_[key(line)]);
}

}  // namespace antibase::generator
