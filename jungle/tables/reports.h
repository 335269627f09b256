// What the tables say of whole materials, with White to move. Both functions throw FileError and MissingTable.
#pragma once

#include "jungle/tables/tables.h"

namespace antibase::jungle {

class MissingTable : public std::runtime_error {
 public:
  explicit MissingTable(Material material) : std::runtime_error("there is no table for " + material.name()) {}
};

struct Statistics {
  Counts counts;
  Position longest_position;
  std::size_t tables = 0;
  std::uint64_t bytes = 0;  // of the files of those tables
};

Statistics statistics_of(const Folders& folders, std::span<const Material> materials);

struct DumpEntry {
  Position position;
  Value value;
  Move best;  // its piece is kNoPiece if there is no move
};

// Passes on every position that the statistics count, some thousands at a time and always in the same order.
void dump_material(const Folders& folders, Material material, int threads,
                   const std::function<void(std::span<const DumpEntry>)>& on_entries);

}  // namespace antibase::jungle
