#include "analysis/find/sample_space.h"

#include <algorithm>

namespace antibase::analysis {
namespace {

// kChoices[men][squares] is the number of ways to put so many like men on so many squares.
constexpr auto kChoices = [] {
  std::array<std::array<std::uint64_t, kSquares + 1>, probe::kMostMen + 1> choices{};
  choices[0].fill(1);
  for (int men = 1; men <= probe::kMostMen; ++men) {
    for (int squares = 1; squares <= kSquares; ++squares)
      choices[men][squares] = choices[men][squares - 1] + choices[men - 1][squares - 1];
  }
  return choices;
}();

// These two are inverses. They number the subsets of `domain` that have one size, by the combinatorial number system.
std::uint64_t number_of_subset(Bitboard subset, Bitboard domain) {
  std::uint64_t number = 0;
  int men = 0;
  for (const Square square : Squares(subset)) number += kChoices[++men][count(domain & (bit(square) - 1))];
  return number;
}

Bitboard subset_numbered(std::uint64_t number, int men, Bitboard domain) {
  Bitboard subset = 0;
  for (; men > 0; --men) {
    const auto below = std::ranges::upper_bound(kChoices[men], number) - kChoices[men].begin() - 1;
    number -= kChoices[men][below];
    subset |= bit(nth_square(domain, static_cast<int>(below)));
  }
  return subset;
}

}  // namespace

SampleSpace::SampleSpace(std::span<const TableView> views, const Conditions& conditions) : conditions_(conditions) {
  for (const TableView& view : views) {
    for (const Material material : view.materials()) {
      for (const Color turn : kColors) {
        if (conditions.turn != opponent(turn)) add_section(view, material, turn);
      }
    }
  }
}

void SampleSpace::add_section(const TableView& view, Material material, Color turn) {
  const Board& board = view.table().board;
  Section section{&view, material, size_, {.board = board, .turn = turn}};
  Material unplaced = material;
  Bitboard taken = 0;
  for (const auto& [piece, square] : conditions_.men_on_squares) {
    // If two different men are asked for on one square, has_men_on_squares rejects every position.
    if (!piece || contains(taken, square)) continue;
    if (unplaced.count(*piece) == 0 || !contains(board.squares_for(*piece), square)) return;
    section.fixed.put(*piece, square);
    unplaced = unplaced.without(*piece);
    taken |= bit(square);
  }
  std::uint64_t size = 1;
  for (const Color color : kColors) {
    for (const Kind kind : kKinds) {
      const int men = unplaced.count({color, kind});
      if (men == 0) continue;
      const Bitboard domain = board.squares_for({color, kind}) & ~taken;
      section.sets.push_back({{color, kind}, men, domain, kChoices[men][count(domain)]});
      size *= section.sets.back().choices;
    }
  }
  if (size > 0) sections_.push_back(std::move(section));
  size_ += size;
}

bool SampleSpace::has_men_on_squares(const Position& position) const {
  return std::ranges::all_of(conditions_.men_on_squares, [&](const ManOnSquare& man) { return man.is_in(position); });
}

std::optional<Position> SampleSpace::position(std::uint64_t number) const {
  if (number >= size_) return std::nullopt;
  const Section& section = *std::prev(std::ranges::upper_bound(sections_, number, {}, &Section::first));
  number -= section.first;
  Setup setup = section.fixed;
  for (const LikeMen& set : section.sets) {
    const Bitboard squares = subset_numbered(number % set.choices, set.men, set.domain);
    if ((squares & (setup.colors[kWhite] | setup.colors[kBlack])) != 0) return std::nullopt;
    setup.colors[set.piece.color] |= squares;
    setup.kinds[set.piece.kind] |= squares;
    number /= set.choices;
  }
  const Position placed = Position::trusted(section.view->rules(), setup);
  return has_men_on_squares(placed) ? std::optional(placed) : std::nullopt;
}

void SampleSpace::add_numbers_of_images(const TableView& view, const Position& position,
                                        std::vector<std::uint64_t>& numbers) const {
  const auto own = std::ranges::equal_range(sections_, &view, {}, &Section::view);
  for (const Position& turned : view.images_of(position)) {
    const auto section = std::ranges::find_if(own, [&, material = turned.material()](const Section& one) {
      return one.material == material && one.fixed.turn == turned.turn();
    });
    if (section == own.end() || !has_men_on_squares(turned)) continue;
    std::uint64_t number = section->first;
    std::uint64_t unit = 1;
    for (const LikeMen& set : section->sets) {
      number += unit * number_of_subset(turned.men(set.piece) & set.domain, set.domain);
      unit *= set.choices;
    }
    numbers.push_back(number);
  }
}

}  // namespace antibase::analysis
