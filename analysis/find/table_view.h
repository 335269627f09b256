// A table in the colours that were asked for, and the member of each symmetric class that is to be shown.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/find/conditions.h"

namespace antibase::analysis {

class TableView {
 public:
  // Positions get `rules`, which share this table. If `is_asked` takes neither colouring of the material, the table
  // keeps that of its name.
  TableView(const probe::TableId& table, const Rules& rules, const std::function<bool(Material)>& is_asked,
            const Conditions& conditions);

  const probe::TableId& table() const { return table_; }
  const Rules& rules() const { return *rules_; }

  // The sides to move, as the table has them, of the classes that may be shown.
  std::vector<Color> turns() const;

  // Whether it has the men that the conditions put on squares.
  bool has_the_men() const { return !images_.empty(); }

  // Whether some member of its class has those men there, and that side to move.
  bool may_show(const Position& position) const { return image_for(position) != nullptr; }

  // For a placement that has all or none of each kind of man. It is false if those already rule it out.
  bool may_show_some_with(const Setup& some_men) const;

  // About how many of the placements pass that test once they are whole.
  double share_shown() const;

  // The first member that may be shown. There must be one.
  Position shown(const Position& position) const;

  // In a table that is symmetric in its colours, a placement and its swap are one zugzwang. This is true of one of the
  // two classes, and always in another table.
  bool precedes_its_swap(const Position& position) const;

 private:
  // From the table's positions to those that are shown.
  struct Image {
    std::optional<Symmetry> swap;  // of the colours, with its flip, which comes first
    Symmetry symmetry = kIdentity;

    // The conditions, as the table has them.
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
