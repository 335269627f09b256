#include "core/material.h"

#include "core/input_error.h"

namespace antibase::inline core {

Material Material::parse(std::string_view name) {
  const auto refuse = [name](const std::string& cause) {
    return InputError("unknown material " + quote(name) + ": " + cause +
                      "; write White's men, v, then Black's men, as in KRvKN");
  };
  Material material;
  Color color = kWhite;
  for (const char letter : name) {
    if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n') continue;
    if (lower_case(letter) == 'v') {
      if (color == kBlack) throw refuse("it has more than one v");
      color = kBlack;
      continue;
    }
    const std::optional<Kind> kind = kind_of_letter(letter);
    if (!kind) throw refuse(quote({&letter, 1}) + " is not one of K, Q, R, B, N and P");
    if (material.count({color, *kind}) == kMostAlike) throw refuse("it has too many men");
    material = material.with({color, *kind});
  }
  if (color == kWhite) throw refuse("it has no v");
  for (const Color side : kColors) {
    if (material.men(side) == 0) throw refuse(std::string(color_name(side)) + " has no men");
  }
  return material;
}

std::string Material::name() const {
  std::string name;
  for (const Color color : kColors) {
    if (color == kBlack) name += 'v';
    for (const Kind kind : kKinds) name.append(count({color, kind}), kKindLetters[kind]);
  }
  return name;
}

}  // namespace antibase::inline core
