// Which table answers for a material.
//
// A piece matters only by how it moves, whom it outranks and who outranks it. So CvD and WvP are the same game, and so
// is DvC with the sides exchanged. Of the materials that are one game, only one has a table: their stand-in. In it
// White has at least as many pieces as Black, and of those that qualify it has the weakest.
#pragma once

#include <span>

#include "jungle/position.h"

namespace antibase::jungle {

inline constexpr int kMostTablePieces = 5;

// A square for each piece of a table, in the order of the pieces' numbers.
using TableSquares = std::array<Square, kMostTablePieces>;

struct StandIn {
  Material table;
  bool exchanges_sides = false;

  // For each piece of the table, the piece of the material that it stands for.
  std::array<Piece, kMostTablePieces> pieces{};

  // These two convert a side in either direction, and a position of the material to the table's squares and back.
  Side convert(Side side) const { return exchanges_sides ? other(side) : side; }
  TableSquares squares_of(const Position& position) const;
  Position position_of(const TableSquares& squares, Side turn_in_table) const;
};

// Each side must have a piece, and both together at most kMostTablePieces. Thread-safe.
const StandIn& stand_in_for(Material material);

// The tables that answer for the materials, and for all that captures lead to. The smallest come first.
std::vector<Material> tables_for(std::span<const Material> materials);

// Throws InputError if the material has too many pieces for a table.
void check_table_size(Material material);

}  // namespace antibase::jungle
