#include "generator/plan/costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "generator/plan/stream_costs.h"
#include "generator/solver/solver.h"
#include "generator/stream/orders.h"

namespace antibase::generator {
namespace {

// `base` is the cost of a slab in a table of four men with no pawn, in antichess on the plain board. The other members
// are factors for other tables. They are fitted to sums over sets of tables of up to five men, in four rule sets and on
// seven boards.
struct SlabCost {
  double base;
  double each_further_man;  // more positions have a capture, and those need no bytes
  double pawns;
  double royal_king;
  double power_ups;
  double power_of_floor;  // holes leave part of each slab empty

  double in(const probe::TableId& table) const {
    return base * std::pow(each_further_man, std::clamp(table.material.men(), 3, 6) - 4) *
           (table.material.pawns() > 0 ? pawns : 1) * (table.rules->royal_king ? royal_king : 1) *
           (table.board.all_power_ups() != 0 ? power_ups : 1) *
           std::pow(count(table.board.floor()) / double{kSquares}, power_of_floor);
  }
};

constexpr std::array<SlabCost, probe::kMetrics.size()> kBytesOfASlab{{
    {36, 0.44, 1.9, 1.1, 0.75, 1.6},
    {17, 0.46, 2.4, 3.4, 1.1, 1.9},
    {50, 0.40, 3.7, 1.5, 2.6, 2.1},
}};

// For dtz and for dtw.
constexpr std::array<SlabCost, 2> kMicrosecondsOfASlab{{
    {19, 0.95, 1.55, 0.8, 1.3, 0.5},
    {33, 1.15, 2.5, 0.7, 1.5, 0.5},
}};

// From six men on, few positions outlast the first plies unless the men are slow, and those few miss the cache. The
// bases, 3 and 6, are the factors for a table whose men are all slow. They are fitted to tables of six and of seven
// men.
double factor_of_slow_men(Material material) {
  if (material.men() < 6) return 1;
  return std::pow(material.men() == 6 ? 3 : 6, static_cast<double>(slow_men(material)) / material.men());
}

}  // namespace

int slow_men(Material material) {
  int slow = 0;
  for (const Color color : kColors) {
    for (const Kind kind : {kKing, kKnight, kPawn}) slow += material.count({color, kind});
  }
  return slow;
}

double slabs_sharing(const probe::Numbering& numbering, int first_men) {
  double slabs = 1;
  for (int axis = first_men, alike = 0; axis < numbering.outer_men(); ++axis) {
    alike = numbering.is_like_previous(axis) ? alike + 1 : 1;
    // An earlier man certainly takes one of this man's squares only if his own domain lies within this man's.
    int squares = count(numbering.domain(axis));
    for (int earlier = 0; earlier < axis; ++earlier)
      squares -= (numbering.domain(earlier) & ~numbering.domain(axis)) == 0 ? 1 : 0;
    slabs *= std::max(squares, 1) / static_cast<double>(alike);
  }
  return slabs;
}

IndexSize index_size(const probe::Numbering& numbering, SymmetrySet symmetries) {
  IndexSize size;
  for (int axis = 0; axis < numbering.outer_men(); ++axis) size.keys *= count(numbering.domain(axis));
  // Placements on a long diagonal have fewer images than the others.
  const double on_diagonals = (symmetries & 0xF0) != 0 ? 1 + std::pow(0.25, numbering.outer_men()) : 1;
  size.slabs = (slabs_sharing(numbering, 0) * on_diagonals / count(symmetries)) + 1;
  return size;
}

double estimated_slabs(const probe::TableId& table) {
  return index_size(probe::Numbering(table), table.symmetries()).slabs;
}

bool is_large(const probe::TableId& table) { return estimated_slabs(table) > 8192; }

std::uint64_t estimated_file_bytes(const probe::FileId& file) {
  constexpr std::uint64_t kLeastBytes = 160;
  const probe::TableId& table = file.table;
  if (table.finished()) return kLeastBytes;
  if (has_fitted_density(table)) return kLeastBytes + static_cast<std::uint64_t>(file_bytes_by_density(file));
  const double slabs = estimated_slabs(table) * (table.one_sided() ? 1 : 2);
  return kLeastBytes + static_cast<std::uint64_t>(slabs * kBytesOfASlab[static_cast<int>(file.metric)].in(table));
}

double seconds_to_solve(const probe::TableId& table, probe::Metric metric) {
  constexpr double kSecondsForFiles = 1e-3;
  if (has_fitted_density(table) && is_streamed({table, metric}))
    return kSecondsForFiles + seconds_to_stream({table, metric});
  return kSecondsForFiles +
         (estimated_slabs(table) *
          kMicrosecondsOfASlab[metric == probe::Metric::kDtw ? 1 : 0].in(table)*factor_of_slow_men(table.material) /
          1e6);
}

// Each plane of a slab moves about five times. The captures read it once from the subtables. The replies are written,
// which moves each cache line twice. They are read again for each of the two leading men whose moves miss the cache.
// Exits and promotions add two more. The plies read a cache line for each move of each open position, which is
// estimated from the size of the files.
double bytes_moved(const probe::FileId& solved) {
  constexpr double kTimesAPlane = 1 + 2 + 2;
  constexpr double kForAByteOfTheFile = 100;
  const probe::TableId& table = solved.table;
  const double planes = solved.metric == probe::Metric::kDtw ? 7 : 2;
  const std::uint64_t file_bytes =
      estimated_file_bytes(solved) +
      (solved.metric == probe::Metric::kDtz ? estimated_file_bytes({table, probe::Metric::kWdl}) : 0);
  return (2 * estimated_slabs(table) * planes * sizeof(Slab) * (kTimesAPlane + (has_quiet_exits(table) ? 2 : 0))) +
         (kForAByteOfTheFile * static_cast<double>(file_bytes));
}

std::string size_text(std::uint64_t bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (std::uint64_t rest = bytes; rest >= 1024; rest /= 1024, ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit > 0 && size < 100 ? 1 : 0, kUnits[unit]);
}

}  // namespace antibase::generator
