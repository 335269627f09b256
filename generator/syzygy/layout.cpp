#include "generator/syzygy/layout.h"

#include <algorithm>

namespace antibase::generator::syzygy {
namespace {

Piece leading_pawn(Material material) {
  const int white = material.count({kWhite, kPawn});
  const int black = material.count({kBlack, kPawn});
  return {black == 0 || (white > 0 && white <= black) ? kWhite : kBlack, kPawn};
}

// A layout that has only its kind of leaders, and their number. `kinds` has one of each set of like men.
Layout with_leaders(Material material, std::span<const Piece> kinds) {
  Layout layout{.size = material.men(), .leading_men = material.count(leading_pawn(material))};
  if (material.pawns() > 0) return layout;
  int single_men = 0;
  int fewest_alike = probe::kMostMen;
  for (const Piece piece : kinds) {
    single_men += material.count(piece) == 1 ? 1 : 0;
    if (material.count(piece) > 1) fewest_alike = std::min(fewest_alike, material.count(piece));
  }
  layout.leaders = single_men >= 2 ? Leaders::kSingleMen : Leaders::kLikeMen;
  layout.leading_men = single_men >= 2 ? std::min(single_men, 3) : fewest_alike;
  return layout;
}

bool has_allowed_order(const Layout& layout, Material material) {
  const std::span men(layout.men);
  switch (layout.leaders) {
    case Leaders::kPawns:
      return men[0] == leading_pawn(material) &&
             std::ranges::count(men.first(material.pawns()), kPawn, &Piece::kind) == material.pawns();
    case Leaders::kSingleMen:
      return std::ranges::all_of(men.first(layout.leading_men), [&](Piece man) { return material.count(man) == 1; });
    case Leaders::kLikeMen: break;
  }
  return material.count(men[0]) == layout.leading_men;
}

void add_places(std::vector<Layout>& layouts, Layout layout, bool has_other_pawns) {
  const auto places = static_cast<int>(layout.groups().size());
  for (layout.leaders_place = 0; layout.leaders_place < places; ++layout.leaders_place) {
    if (!has_other_pawns) layouts.push_back(layout);
    for (int place = 0; has_other_pawns && place < places; ++place) {
      layout.pawns_place = place;
      if (place != layout.leaders_place) layouts.push_back(layout);
    }
  }
}

}  // namespace

std::vector<Layout::Group> Layout::groups() const {
  std::vector<Group> all{{0, leading_men}};
  for (int man = leading_men; man < size; ++man) {
    if (man == leading_men || men[man] != men[man - 1]) all.push_back({man, 0});
    ++all.back().size;
  }
  return all;
}

std::vector<Layout::Group> Layout::groups_by_place() const {
  const std::vector<Group> all = groups();
  std::vector<Group> placed;
  for (std::size_t next = pawns_place ? 2 : 1; placed.size() < all.size();) {
    if (std::ssize(placed) == leaders_place) {
      placed.push_back(all[0]);
    } else {
      placed.push_back(all[std::ssize(placed) == pawns_place ? 1 : next++]);
    }
  }
  return placed;
}

std::vector<Layout> layouts_of(Material material) {
  std::vector<Piece> kinds;
  for (const Color color : kColors) {
    for (const Kind kind : kKinds) {
      if (material.count({color, kind}) > 0) kinds.push_back({color, kind});
    }
  }
  Layout layout = with_leaders(material, kinds);
  std::vector<Layout> layouts;
  do {
    auto* end = layout.men.data();
    for (const Piece piece : kinds) end = std::fill_n(end, material.count(piece), piece);
    if (has_allowed_order(layout, material))
      add_places(layouts, layout, layout.leaders == Leaders::kPawns && material.pawns() > layout.leading_men);
  } while (std::ranges::next_permutation(kinds).found);
  return layouts;
}

}  // namespace antibase::generator::syzygy
