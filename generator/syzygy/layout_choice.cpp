#include "generator/syzygy/layout_choice.h"

#include <algorithm>
#include <numeric>

#include "core/random_position.h"
#include "generator/solver/resources.h"

namespace antibase::generator::syzygy {
namespace {

// These were fitted to the sizes of every layout of 14 four-man tables. The lines of a leader, or of one of some like
// men, are cut up unevenly, so fewer patterns repeat.
constexpr double kWeightOfNextPlace = 0.25;
constexpr double kCostOfLeadersLast = 2;
constexpr double kCostOfLikeMenLast = 2.2;

std::size_t positions_to_draw(int men) { return men <= 4 ? 128 : 512; }

// A position whose code is wanted.
struct Lookup {
  std::uint64_t place;  // the slab's place in the grid, times kSlabPositions, plus the number in the slab
  std::uint32_t target;

  std::uint64_t block() const { return place / probe::kSlabPositions / probe::kBlockSlabs; }
  int slab() const { return static_cast<int>(place / probe::kSlabPositions % probe::kBlockSlabs); }
  int number() const { return static_cast<int>(place % probe::kSlabPositions); }
};

std::uint64_t place_in(const Listing& listing, probe::AxisSquares squares) {
  const probe::Numbering& numbering = listing.numbering();
  const Symmetry symmetry = numbering.canonicalize(squares);
  const probe::Address address = numbering.address(numbering.slab_number(squares), symmetry,
                                                   squares[numbering.row_axis()], squares[numbering.lane_axis()]);
  return (((listing.grid().place_of(kWhite, address.slab) * kSquares) + address.row) * kSquares) + address.lane;
}

// The men from the least significant up.
std::vector<Piece> men_by_place(const Layout& layout) {
  std::vector<Piece> men;
  for (const Layout::Group group : layout.groups_by_place()) {
    for (int man = group.first + group.size; man-- > group.first;) men.push_back(layout.men[man]);
  }
  return men;
}

}  // namespace

LineSample::LineSample(const Listing& listing, Color turn, system::Team& team) : listing_(listing), turn_(turn) {
  read_lines(draw_positions(team), team);
}

std::size_t LineSample::most_bytes(int men) {
  return positions_to_draw(men) * men * (sizeof(Line) + (kSquares * sizeof(Lookup)));
}

// Takes one position at random from each of some equal stretches of the listed positions.
std::vector<probe::AxisSquares> LineSample::draw_positions(system::Team& team) {
  const probe::Numbering& numbering = listing_.numbering();
  PerThread<Listing::Scratch> scratch(team);
  std::vector<std::uint32_t> counts(listing_.grid().side_blocks());
  team.for_each_part(counts.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block)
      counts[block] = listing_.count_listed(turn_, block, scratch.own());
  });
  listed_ = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});

  const std::uint64_t wanted = std::min<std::uint64_t>(listed_, positions_to_draw(numbering.men()));
  std::vector<std::uint64_t> numbers;
  Random random(listed_);
  while (numbers.size() < wanted) numbers.push_back(((numbers.size() * listed_) + (random() % listed_)) / wanted);

  std::vector<probe::AxisSquares> positions;
  std::uint64_t passed = 0;
  const auto is_next_within = [&](std::uint64_t more) {
    return positions.size() < wanted && numbers[positions.size()] < passed + more;
  };
  const auto take_from = [&](const ListedSlab& slab) {
    for (const Square row : Squares(kAllSquares)) {
      while (is_next_within(count(slab.listed[row]))) {
        probe::AxisSquares squares = numbering.squares_of_slab(slab.number);
        squares[numbering.row_axis()] = row;
        squares[numbering.lane_axis()] =
            nth_square(slab.listed[row], static_cast<int>(numbers[positions.size()] - passed));
        positions.push_back(squares);
      }
      passed += count(slab.listed[row]);
    }
  };
  for (std::size_t block = 0; block < counts.size(); ++block) {
    if (is_next_within(counts[block])) {
      listing_.for_each_slab(turn_, block, ~0U, scratch.own(), take_from);
    } else {
      passed += counts[block];
    }
  }
  return positions;
}

// The positions of all the lines are sorted first, so that each block is read once.
void LineSample::read_lines(std::span<const probe::AxisSquares> positions, system::Team& team) {
  const probe::Numbering& numbering = listing_.numbering();
  std::vector<Lookup> lookups;
  lookups.reserve(positions.size() * numbering.men() * kSquares);
  for (const probe::AxisSquares& position : positions) {
    Bitboard taken = 0;
    for (int axis = 0; axis < numbering.men(); ++axis) taken |= bit(position[axis]);
    for (int axis = 0; axis < numbering.men(); ++axis) {
      probe::AxisSquares moved = position;
      for (const Square square : Squares((numbering.domain(axis) & ~taken) | bit(position[axis]))) {
        moved[axis] = square;
        lookups.push_back({place_in(listing_, moved), static_cast<std::uint32_t>((lines_.size() * kSquares) + square)});
      }
      lines_.emplace_back().fill(kAbsent);
    }
  }
  std::ranges::sort(lookups, {}, &Lookup::place);

  std::vector<std::span<const Lookup>> blocks;
  for (std::span<const Lookup> rest = lookups; !rest.empty(); rest = rest.subspan(blocks.back().size()))
    blocks.emplace_back(rest.begin(), std::ranges::upper_bound(rest, rest[0].block(), {}, &Lookup::block));
  PerThread<Listing::Scratch> scratch(team);
  team.for_each(blocks.size(), [&](std::size_t number) {
    const std::span<const Lookup> own = blocks[number];
    std::uint32_t slabs = 0;
    for (const Lookup& lookup : own) slabs |= 1U << lookup.slab();
    const std::uint64_t first = listing_.grid().slabs_of(own[0].block()).first;
    listing_.for_each_slab(turn_, own[0].block(), slabs, scratch.own(), [&](const ListedSlab& slab) {
      for (const Lookup& lookup :
           std::ranges::equal_range(own, static_cast<int>(slab.number - first), {}, &Lookup::slab)) {
        const int row = lookup.number() / kSquares;
        if (has_bit(slab.offered[row] | slab.listed[row], lookup.number()))
          lines_[lookup.target / kSquares][lookup.target % kSquares] = slab.codes[lookup.number()];
      }
    });
  });
}

// An estimate for the whole side. A line is drawn once for each of its listed positions, so it is weighted down by
// their number.
double LineSample::changes_along(int axis, const ValueMap& values) const {
  const std::size_t men = listing_.numbering().men();
  double sum = 0;
  for (std::size_t line = axis; line < lines_.size(); line += men) {
    int listed = 0;
    int changes = 0;
    int last = ValueMap::kFree;
    int first = ValueMap::kFree;
    for (const std::uint16_t code : lines_[line]) {
      if (code == kAbsent) continue;
      listed += code != kOfferedCode ? 1 : 0;
      const int value = values.of_code[code];
      if (value == ValueMap::kFree) continue;
      if (first == ValueMap::kFree) first = last = value;
      changes += std::exchange(last, value) != value ? 1 : 0;
    }
    sum += (changes + (first != last ? 1.0 : 0.0)) / listed;
  }
  return lines_.empty() ? 0 : sum * static_cast<double>(listed_ * men) / static_cast<double>(lines_.size());
}

LineSample::Choice LineSample::choose_layout(const ValueMap& values) const {
  const probe::Numbering& numbering = listing_.numbering();
  const Material material = numbering.table().material;
  std::array<std::array<double, kKinds.size()>, 2> changes{};
  for (int axis = 0; axis < numbering.men(); ++axis) {
    const Piece man = numbering.piece(axis);
    changes[man.color][man.kind] += changes_along(axis, values) / material.count(man);
  }
  const auto cost_of = [&](const Layout& layout) {
    double cost = 0;
    double weight = 1;
    const std::vector<Piece> men = men_by_place(layout);
    for (const Piece man : men) {
      cost += weight * changes[man.color][man.kind];
      weight *= kWeightOfNextPlace;
    }
    return cost * (layout.leaders_place == 0 ? kCostOfLeadersLast : 1) * (men[0] == men[1] ? kCostOfLikeMenLast : 1);
  };
  const std::vector<Layout> layouts = layouts_of(material);
  const Layout best = std::ranges::min(layouts, {}, cost_of);
  return {best, cost_of(best)};
}

}  // namespace antibase::generator::syzygy
