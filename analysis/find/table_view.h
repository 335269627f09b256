// TableView maps a table's stored positions to the positions that the user is shown. It applies the colours that were
// asked for. From each symmetry class (the positions that differ only by a symmetry), it picks a member that meets the
// conditions on the side to move and on the squares of men.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/find/conditions.h"

namespace antibase::analysis {

class TableView {
 public:
  // The positions shown have `rules`, which must be a rule set that uses this table. `is_asked` says whether the user
  // named a material in those colours. If the user named neither colouring, the table's own is used.
  TableView(const probe::TableId& table, const Rules& rules, const std::function<bool(Material)>& is_asked,
            const Conditions& conditions);

  const probe::TableId& table() const { return table_; }
  const Rules& rules() const { return *rules_; }

  // The table's men, in each colouring that is shown.
  std::vector<Material> materials() const;

  // The sides to move that a scan must try, in the colours of the stored table.
  std::vector<Color> turns() const;

  // Whether the table has every man that the conditions require on a square.
  bool has_the_men() const { return !images_.empty(); }

  // Whether some member of the position's symmetry class meets the conditions on squares and on the side to move.
  bool may_show(const Position& position) const { return image_for(position) != nullptr; }

  // Like may_show, for a partial placement that has either all or none of the men of each kind and colour. False means
  // that no way of completing it can be shown.
  bool may_show_some_with(const Setup& some_men) const;

  // An estimate of the fraction of complete placements that pass may_show_some_with.
  double share_shown() const;

  // Returns the first member of the position's symmetry class that meets the conditions. may_show must be true.
  Position shown(const Position& position) const;

  // The position under every symmetry of the table, and again with the colours swapped if the board allows that. It
  // ignores the conditions.
  std::vector<Position> images_of(const Position& position) const;

  // In a table that is symmetric in its colours, a placement and its colour-swapped image are the same zugzwang. This
  // returns true for only one of the two symmetry classes, so that the zugzwang is reported once. In any other table it
  // is always true.
  bool precedes_its_swap(const Position& position) const;

 private:
  // One transformation from the stored positions to the positions that are shown.
  struct Image {
    std::optional<Symmetry> swap;  // if set, the colours are swapped and this flip is applied first
    Symmetry symmetry = kIdentity;

    // The conditions, transformed back so that they apply to the stored positions.
    std::optional<Color> turn{};
    std::vector<ManOnSquare> men_on_squares{};

    Setup of(const Setup& setup) const;
  };

  void add_images(std::optional<Symmetry> swap, const Conditions& conditions);
  const Image* image_for(const Position& position) const;

  probe::TableId table_;
  const Rules* rules_;
  std::vector<Image> images_;
};

}  // namespace antibase::analysis
