// The conditions that a position must meet to be found by a search of the tables.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <vector>

#include "probe/prober.h"

namespace antibase::analysis {

struct PlyRange {
  int least = 1;
  int most = std::numeric_limits<int>::max();

  bool contains(int plies) const { return plies >= least && plies <= most; }
};

struct ManOnSquare {
  std::optional<Piece> piece;  // empty means any man
  Square square = kNoSquare;

  bool is_in(const Position& position) const { return contains(piece ? position.men(*piece) : position.men(), square); }
};

struct Conditions {
  bool allows(probe::Wdl wdl) const { return results[static_cast<int>(wdl) + 2]; }
  void set_allowed(probe::Wdl wdl, bool allowed) { results[static_cast<int>(wdl) + 2] = allowed; }
  bool allows(Result result) const { return allows(probe::wdl_of(result)) || allows(static_cast<probe::Wdl>(result)); }

  std::optional<PlyRange>& range(probe::Metric metric) { return metric == probe::Metric::kDtz ? dtz : dtw; }
  const std::optional<PlyRange>& range(probe::Metric metric) const { return metric == probe::Metric::kDtz ? dtz : dtw; }

  // These two are the only conditions that can hold for a position and fail for its mirror image.
  std::optional<Color> turn{};
  std::vector<ManOnSquare> men_on_squares{};

  std::array<bool, 5> results{true, true, true, true, true};  // from a loss to a win
  std::optional<PlyRange> dtz{};
  std::optional<PlyRange> dtw{};
  bool no_capture = false;
  bool only_move = false;
  bool underpromotion = false;
  bool zugzwang = false;
  // If this is set, a zugzwang is shown with the side to move whose result takes longer by this metric.
  std::optional<probe::Metric> longest_by{};
};

// The functions below take positions that a table's statistics count, and throw MissingAnswer. A position whose result
// partial tables leave undecided never meets a condition.

// Whether the position meets the conditions on its value and its moves. It does not check `turn`, `men_on_squares` or
// `zugzwang`. Returns false if the game is over.
bool meets(probe::TableStore& store, const Position& position, const Conditions& conditions);

// Whether the side to move would get a better result by passing, ignoring the fifty-move rule. Such a zugzwang is
// always mutual. If the conditions have `no_capture`, neither side may have a capture.
bool is_wanted_zugzwang(probe::TableStore& store, const Position& position, const Conditions& conditions);

// The position's dtz or dtw, or in a partial table its upper bound.
int plies_of(probe::TableStore& store, const Position& position, probe::Metric metric);

inline Position with_turn(const Position& position, Color turn) {
  Setup setup = position.setup();
  setup.turn = turn;
  return Position::trusted(position.rules(), setup);
}

}  // namespace antibase::analysis
