#include "jungle/tables/stand_in.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/input_error.h"

namespace antibase::jungle {
namespace {

// A material's pieces, first one side's and then the other's, and all that the rules say of them in that order.
struct Lineup {
  std::array<Piece, kMostTablePieces> pieces{};
  std::uint32_t traits = 0;
};

std::uint32_t traits_of(std::span<const Piece> first, std::span<const Piece> second) {
  auto traits = static_cast<std::uint32_t>((first.size() * 4) + second.size());
  for (const Piece piece : first) traits = (traits * 4) + gait_of(piece);
  for (const Piece piece : second) traits = (traits * 4) + gait_of(piece);
  for (const Piece one : first) {
    for (const Piece enemy : second)
      traits = (traits * 4) + (outranks(one, enemy) ? 2 : 0) + (outranks(enemy, one) ? 1 : 0);
  }
  return traits;
}

// Of all lineups that start with the larger side, the one with the least traits. Two materials of one size are the same
// game if these have the same traits.
Lineup least_lineup(Material material) {
  Lineup least{.traits = UINT32_MAX};
  for (const Side side : kSides) {
    if (material.size(side) < material.size(other(side))) continue;
    std::array<Piece, kMostTablePieces> pieces{};
    std::size_t size = 0;
    for (const Side owner : {side, other(side)}) {
      for (const int animal : Bits(material.animals(owner))) pieces[size++] = piece_of(owner, animal);
    }
    const std::span<Piece> first = std::span(pieces).first(material.size(side));
    const std::span<Piece> second = std::span(pieces).subspan(first.size(), size - first.size());
    do {
      if (const std::uint32_t traits = traits_of(first, second); traits < least.traits) least = {pieces, traits};
    } while (std::ranges::next_permutation(first).found || std::ranges::next_permutation(second).found);
  }
  return least;
}

// By the material's set.
std::vector<StandIn> find_stand_ins() {
  std::vector<StandIn> stand_ins(bit_at(kPieces));
  for (int size = 2; size <= kMostTablePieces; ++size) {
    std::vector<Material> materials = materials_of(size);
    std::ranges::sort(materials, {}, [](Material one) {
      return std::tuple(one.size(kBlack), one.animals(kWhite) % 2 == 0, one.animals(kWhite), one.animals(kBlack));
    });
    std::map<std::uint32_t, std::pair<Material, Lineup>> tables;
    for (const Material material : materials) {
      const Lineup own = least_lineup(material);
      const auto& [table, lineup] = tables.try_emplace(own.traits, material, own).first->second;
      StandIn& stand_in = stand_ins[material.set];
      stand_in.table = table;
      stand_in.exchanges_sides = side_of(own.pieces[0]) != side_of(lineup.pieces[0]);
      for (int place = 0; place < size; ++place)
        stand_in.pieces[count(table.set & (bit_at(lineup.pieces[place]) - 1))] = own.pieces[place];
    }
  }
  return stand_ins;
}

void add_tables(Material material, std::set<Material>& tables) {
  if (material.size(kWhite) == 0 || material.size(kBlack) == 0) return;
  if (!tables.insert(stand_in_for(material).table).second) return;
  for (const Piece piece : material.pieces()) add_tables(material.without(piece), tables);
}

}  // namespace

TableSquares StandIn::squares_of(const Position& position) const {
  TableSquares squares{};
  for (int place = 0; place < table.size(); ++place) {
    const Square square = position.square(pieces[place]);
    squares[place] = exchanges_sides ? flipped(square) : square;
  }
  return squares;
}

Position StandIn::position_of(const TableSquares& squares, Side turn_in_table) const {
  Position position(convert(turn_in_table));
  for (int place = 0; place < table.size(); ++place)
    position.put(pieces[place], exchanges_sides ? flipped(squares[place]) : squares[place]);
  return position;
}

const StandIn& stand_in_for(Material material) {
  static const std::vector<StandIn> stand_ins = find_stand_ins();
  return stand_ins[material.set];
}

std::vector<Material> tables_for(std::span<const Material> materials) {
  std::set<Material> found;
  for (const Material material : materials) {
    check_table_size(material);
    add_tables(material, found);
  }
  return {found.begin(), found.end()};
}

void check_table_size(Material material) {
  if (material.size() <= kMostTablePieces) return;
  throw InputError(material.name() + " has " + std::to_string(material.size()) + " pieces, and a table has at most " +
                   std::to_string(kMostTablePieces));
}

}  // namespace antibase::jungle
