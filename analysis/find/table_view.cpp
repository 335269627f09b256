#include "analysis/find/table_view.h"

#include <algorithm>
#include <utility>

namespace antibase::analysis {

TableView::TableView(const probe::TableId& table, const Rules& rules, const std::function<bool(Material)>& is_asked,
                     const Conditions& conditions)
    : table_(table), rules_(&rules) {
  const std::optional<Symmetry> swap = table.board.color_swap(table.material.pawns() > 0);
  const bool swaps = table.one_sided() || (swap && is_asked(table.material.colors_swapped()));
  if (!swaps || table.one_sided() || is_asked(table.material)) add_images(std::nullopt, conditions);
  if (swaps) add_images(swap, conditions);
}

void TableView::add_images(std::optional<Symmetry> swap, const Conditions& conditions) {
  const auto stored = [swap](Color color) { return swap ? opponent(color) : color; };
  for (const Symmetry symmetry : Symmetries(table_.symmetries())) {
    Image turned{swap, symmetry};
    if (conditions.turn) turned.turn = stored(*conditions.turn);
    for (ManOnSquare man : conditions.men_on_squares) {
      man.square = image(image(man.square, inverse(symmetry)), swap.value_or(kIdentity));
      if (man.piece) {
        man.piece->color = stored(man.piece->color);
        if (table_.material.count(*man.piece) == 0) return;
      }
      turned.men_on_squares.push_back(man);
    }
    images_.push_back(std::move(turned));
  }
}

std::vector<Material> TableView::materials() const {
  std::vector<Material> materials;
  for (const Image& image : images_) {
    const Material material = image.swap ? table_.material.colors_swapped() : table_.material;
    if (materials.empty() || materials.back() != material) materials.push_back(material);
  }
  return materials;
}

std::vector<Color> TableView::turns() const {
  if (table_.one_sided()) return {kWhite};
  std::vector<Color> turns;
  for (const Color turn : kColors) {
    if (std::ranges::any_of(images_, [turn](const Image& image) { return image.turn.value_or(turn) == turn; }))
      turns.push_back(turn);
  }
  return turns;
}

const TableView::Image* TableView::image_for(const Position& position) const {
  const auto is_there = [&position](const ManOnSquare& man) { return man.is_in(position); };
  for (const Image& image : images_) {
    if (image.turn != opponent(position.turn()) && std::ranges::all_of(image.men_on_squares, is_there)) return &image;
  }
  return nullptr;
}

bool TableView::may_show_some_with(const Setup& some_men) const {
  const auto may_be_there = [&some_men](const ManOnSquare& man) {
    const Bitboard placed = man.piece ? some_men.colors[man.piece->color] & some_men.kinds[man.piece->kind] : 0;
    return placed == 0 || contains(placed, man.square);
  };
  return std::ranges::any_of(
      images_, [&](const Image& image) { return std::ranges::all_of(image.men_on_squares, may_be_there); });
}

double TableView::share_shown() const {
  double sum = 0;
  for (const Image& image : images_) {
    double share = 1;
    for (const ManOnSquare& man : image.men_on_squares)
      share *= man.piece ? table_.material.count(*man.piece) / static_cast<double>(count(table_.board.floor())) : 1;
    sum += share;
  }
  return std::min(sum, 1.0);
}

Position TableView::shown(const Position& position) const {
  return Position::trusted(*rules_, image_for(position)->of(position.setup()));
}

std::vector<Position> TableView::images_of(const Position& position) const {
  const std::optional<Symmetry> swap = table_.board.color_swap(table_.material.pawns() > 0);
  std::vector<Position> images;
  for (const Symmetry symmetry : Symmetries(table_.symmetries())) {
    images.push_back(Position::trusted(*rules_, Image{std::nullopt, symmetry}.of(position.setup())));
    if (swap) images.push_back(Position::trusted(*rules_, Image{swap, symmetry}.of(position.setup())));
  }
  return images;
}

bool TableView::precedes_its_swap(const Position& position) const {
  const auto least_image = [&](std::optional<Symmetry> swap) {
    std::pair least{std::array{kAllSquares, kAllSquares}, position.setup().kinds};
    for (const Symmetry symmetry : Symmetries(table_.symmetries())) {
      const Setup turned = Image{swap, symmetry}.of(position.setup());
      least = std::min(least, std::pair(turned.colors, turned.kinds));
    }
    return least;
  };
  return !table_.one_sided() ||
         least_image(std::nullopt) <= least_image(table_.board.color_swap(table_.material.pawns() > 0));
}

Setup TableView::Image::of(const Setup& setup) const {
  const auto turn_set = [this](Bitboard set) {
    return image_of_set(image_of_set(set, swap.value_or(kIdentity)), symmetry);
  };
  Setup turned = setup;
  std::ranges::transform(setup.colors, turned.colors.begin(), turn_set);
  std::ranges::transform(setup.kinds, turned.kinds.begin(), turn_set);
  if (swap) {
    std::swap(turned.colors[kWhite], turned.colors[kBlack]);
    turned.turn = opponent(turned.turn);
  }
  return turned;
}

}  // namespace antibase::analysis
