// A scratch folder with some tables of Dou Shou Qi.
#pragma once

#include "jungle/notation.h"
#include "jungle/solver/generate.h"
#include "jungle/tables/tables.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::jungle {

inline constexpr std::size_t kTestCacheBytes = std::size_t{128} << 20;

inline std::vector<Material> materials_named(std::string_view names) {
  std::vector<Material> materials;
  for (const std::string& name : split(names, ' ')) materials.push_back(Material::parse(name));
  return materials;
}

inline BuildRequest request_for(const Folder& folder, std::vector<Material> materials) {
  return {.folders = {folder.path()}, .materials = std::move(materials)};
}

struct BuiltTables {
  explicit BuiltTables(std::vector<Material> materials) { generate(request_for(folder, std::move(materials))); }
  explicit BuiltTables(std::string_view names) : BuiltTables(materials_named(names)) {}

  std::filesystem::path file(std::string_view name) const { return table_path(folder.path(), Material::parse(name)); }

  // Throws if it is unknown.
  Value value(const Position& position) {
    const std::optional<Value> found = tables.value(position);
    if (!found) throw std::runtime_error("no value for " + to_text(position));
    return *found;
  }

  Folder folder;
  Folders folders{folder.path()};
  Tables tables{folders, kTestCacheBytes};
};

// Reads pieces such as "Re7 tg1", in which Black's have small letters.
inline Position placed(std::string_view pieces, Side turn = kWhite) {
  Position position(turn);
  for (const std::string& piece : split(pieces, ' '))
    position.put(static_cast<Piece>(kPieceLetters.find(piece[0])), square_at(piece[1] - 'a', piece[2] - '1'));
  return position;
}

}  // namespace antibase::jungle
