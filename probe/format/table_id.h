// Which table holds a position, and where its files lie in a folder.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/board.h"
#include "core/material.h"
#include "core/rules.h"
#include "core/symmetry.h"

namespace antibase::probe {

inline constexpr int kMostMen = 7;

// A partial table is solved without the spawns that would make more men than its spawn limit. This value stands for the
// limit of a full table.
inline constexpr int kNoSpawnLimit = 2 * kSquares;

enum class Metric : std::uint8_t { kWdl, kDtz, kDtw };
inline constexpr std::array<Metric, 3> kMetrics{Metric::kWdl, Metric::kDtz, Metric::kDtw};

constexpr std::string_view metric_name(Metric metric) {
  constexpr std::array<std::string_view, 3> kNames{"wdl", "dtz", "dtw"};
  return kNames[static_cast<int>(metric)];
}

class MetricSet {
 public:
  constexpr MetricSet() = default;
  constexpr MetricSet(std::initializer_list<Metric> metrics) {
    for (const Metric metric : metrics) add(metric);
  }

  constexpr void add(Metric metric) { bits_ |= 1U << static_cast<int>(metric); }
  constexpr void add(MetricSet metrics) { bits_ |= metrics.bits_; }
  constexpr bool contains(Metric metric) const { return has_bit(bits_, static_cast<int>(metric)); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool operator==(const MetricSet&) const = default;

 private:
  unsigned bits_ = 0;
};

inline constexpr MetricSet kAllMetrics{Metric::kWdl, Metric::kDtz, Metric::kDtw};

// Identifies a table. Get one from `orient` or `table_of`, so that each table has only one identity.
struct TableId {
  const Rules* rules = &kAntichess;
  Board board;
  Material material;

  // Whether the two sides to move are the same game, so that only White's is stored.
  bool one_sided() const {
    return material == material.colors_swapped() && board.color_swap(material.pawns() > 0).has_value();
  }

  // The symmetries that change neither the board nor the direction of the pawns.
  SymmetrySet symmetries() const {
    return board.symmetries() & (material.pawns() > 0 ? (1 << kIdentity) | (1 << kMirrorFiles) : kAllSymmetries);
  }

  // Whether a side has nothing left, so that every position is a finished game.
  bool finished() const { return std::min(material.men(kWhite), material.men(kBlack)) <= rules->bare_men(); }

  // Whether spawns may lead from this table to more than `limit` men. A king takes a spawn with no effect.
  bool may_spawn_past(int limit) const {
    const int kings = material.count({kWhite, kKing}) + material.count({kBlack, kKing});
    return material.men() + count(board.power_ups[kSpawn]) > limit && material.men() > kings && !finished();
  }
  bool may_spawn() const { return may_spawn_past(material.men()); }

  // Relative to a folder of tables, with / between the names.
  std::string folder() const;
  std::filesystem::path file(Metric metric) const;

  // The material, with the rules and board unless they are the defaults.
  std::string description() const;

  auto operator<=>(const TableId&) const = default;
};

// The board whose tables lie in a subfolder of this name, if there is such a board.
std::optional<Board> board_of_folder(std::string_view name);

// How a position is turned to be looked up.
struct Orientation {
  TableId table;
  Color turn = kWhite;  // as the table has it
  bool colors_swapped = false;
  Symmetry flip = kIdentity;  // of the squares, which goes with the swap

  Piece stored(Piece piece) const {
    return {static_cast<Color>(piece.color ^ static_cast<int>(colors_swapped)), piece.kind};
  }
};

Orientation orient(const Rules& rules, const Board& board, Material material, Color turn);

// Throws InputError unless the rules allow these men, and a table can hold them.
void check_material(const Rules& rules, Material material);

// One table's values for one metric.
struct FileId {
  TableId table;
  Metric metric = Metric::kWdl;

  std::filesystem::path path() const { return table.file(metric); }
  auto operator<=>(const FileId&) const = default;
};

inline TableId table_of(const Rules& rules, const Board& board, Material material) {
  return orient(rules, board, material, kWhite).table;
}

}  // namespace antibase::probe
