#include "jungle/material.h"

#include "core/input_error.h"
#include "core/words.h"

namespace antibase::jungle {

Material Material::parse(std::string_view text) {
  const auto refusal = [text](const std::string& cause) {
    return InputError(quote(text) + " is not a material such as RLvE: " + cause);
  };
  Material material;
  Side side = kWhite;
  for (const char letter : lower_cased(trimmed(text))) {
    if (letter == 'v' && side == kWhite) {
      side = kBlack;
      continue;
    }
    const std::size_t animal = kPieceLetters.substr(kAnimals).find(letter);
    if (animal == std::string_view::npos) throw refusal("the letters are R, C, W, D, P, T, L and E, with one v");
    const Piece piece = piece_of(side, static_cast<int>(animal));
    if (has_bit(material.set, piece)) throw refusal("a side has only one of each animal");
    material.set |= bit_at(piece);
  }
  if (material.size(kWhite) == 0 || material.size(kBlack) == 0) throw refusal("each side needs a piece");
  return material;
}

std::string Material::name() const {
  std::string text;
  for (const Side side : kSides) {
    if (side == kBlack) text += 'v';
    for (const int animal : Bits(animals(side))) text += kPieceLetters[animal];
  }
  return text;
}

std::vector<Material> materials_of(int pieces) {
  std::vector<Material> materials;
  for (unsigned set = 0; set < bit_at(kPieces); ++set) {
    const Material material{static_cast<std::uint16_t>(set)};
    if (material.size() == pieces && material.animals(kWhite) != 0 && material.animals(kBlack) != 0)
      materials.push_back(material);
  }
  return materials;
}

}  // namespace antibase::jungle
