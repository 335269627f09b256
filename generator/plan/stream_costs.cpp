#include "generator/plan/stream_costs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "generator/plan/costs.h"
#include "generator/solver/solver.h"
#include "generator/stream/orders.h"

namespace antibase::generator {
namespace {

constexpr std::array kFittedKinds{kKing, kQueen, kRook, kBishop, kKnight};

// A model of the density. Each side contributes a product of factors, and their sum levels off at `most`.
struct DensityFit {
  using ByKind = std::array<double, kFittedKinds.size()>;

  ByKind own;                  // for each of the side's men
  ByKind other;                // for each of the other side's
  ByKind other_kind;           // once, if it has any of that kind
  std::array<double, 3> base;  // for a side of one man, of two, and of more
  double most;

  double bytes_of_a_slab(Material material) const {
    double sum = 0;
    for (const Color color : kColors) {
      double product = base[std::min(material.men(color), 3) - 1];
      for (std::size_t place = 0; place < kFittedKinds.size(); ++place) {
        const int others = material.count({opponent(color), kFittedKinds[place]});
        product *= std::pow(own[place], material.count({color, kFittedKinds[place]})) * std::pow(other[place], others) *
                   (others > 0 ? other_kind[place] : 1);
      }
      sum += product;
    }
    return 1 / ((1 / sum) + (1 / most));
  }
};

// The factors are fitted by least squares on logarithms, on the plain board. kFiveMen is fitted to all the tables of
// five men, and kMoreMen to 500 tables of six men and four of seven. The times and the page sizes below are fitted to
// 200 random tables of six men.
constexpr DensityFit kFiveMen{.own = {0.838, 0.048, 0.087, 0.285, 0.663},
                              .other = {5.58, 2.76, 3.24, 4.82, 6.22},
                              .other_kind = {1.1, 0.658, 1.12, 0.964, 1.14},
                              .base = {0.458, 1.44, 5.72},
                              .most = 1010};
constexpr DensityFit kMoreMen{.own = {1.29, 0.158, 0.197, 0.559, 1.11},
                              .other = {2.1, 1.07, 1.44, 2.02, 2.24},
                              .other_kind = {1.32, 0.756, 1.26, 1.07, 1.38},
                              .base = {2.81, 2.34, 1.56},
                              .most = 332};

// With a royal king, many positions are open whatever the men are, and testing for check takes time.
constexpr double kRoyalBytesOfASlab = 85;
constexpr double kRoyalTime = 2.5;
constexpr double kRoyalPages = 1.5;

// Pawns are modelled as kings, with these extra factors. The factors for bytes, here and below, are fitted to all the
// tables of five men, and the others to about twenty larger tables.
constexpr double kPawnBytes = 2;
constexpr double kPawnPages = 3.5;

// Each pair is for a table without pawns and for one with pawns. kDtwBytes is relative to the wdl and dtz files
// together.
constexpr std::array kDtwBytes{0.8, 1.35};
constexpr std::array kDtwMicrosecondsOfASlab{18.0, 28.0};
constexpr double kPawnMicrosecondsOfASlab = 4.5;

// How much more time and memory the open positions take for dtw.
constexpr double kDtwFactor = 3;

Material with_kings_for_pawns(Material material) {
  for (const Color color : kColors) {
    while (material.count({color, kPawn}) > 0) material = material.without({color, kPawn}).with({color, kKing});
  }
  return material;
}

double density_of(const probe::TableId& table) {
  const Material men = table.material;
  const double plain = table.rules->royal_king
                           ? kRoyalBytesOfASlab
                           : (men.men() <= 5 ? kFiveMen : kMoreMen).bytes_of_a_slab(with_kings_for_pawns(men)) *
                                 (men.pawns() > 0 ? kPawnBytes : 1);
  // Holes leave part of each slab empty.
  return plain * std::pow(count(table.board.floor()) / double{kSquares}, 1.7);
}

double slabs_of_plies(const probe::TableId& table) {
  return index_size(order_for_plies(table), table.symmetries()).slabs;
}

double microseconds_to_find_open(const probe::FileId& solved) {
  const probe::TableId& table = solved.table;
  const bool has_pawns = table.material.pawns() > 0;
  if (solved.metric == probe::Metric::kDtw) return kDtwMicrosecondsOfASlab[has_pawns ? 1 : 0] * slabs_of_plies(table);
  if (has_pawns) return kPawnMicrosecondsOfASlab * slabs_of_plies(table);
  double told_apart = 1.0 / count(table.symmetries());
  for (int man = 0; man < table.material.men() - 2; ++man) told_apart *= count(table.board.floor()) - man;
  return 1.2 * told_apart / std::pow(probe::Numbering(table).like_orders(), 0.25);
}

}  // namespace

bool has_fitted_density(const probe::TableId& table) {
  return table.board.all_power_ups() == 0 &&
         (is_streamed({table, probe::Metric::kDtz}) ||
          (!table.rules->royal_king && estimated_slabs(table) >= kLeastSlabsToStream));
}

double file_bytes_by_density(const probe::FileId& file) {
  const probe::TableId& table = file.table;
  const std::array shares{0.63, 0.37, kDtwBytes[table.material.pawns() > 0 ? 1 : 0]};
  return shares[static_cast<int>(file.metric)] * estimated_slabs(table) * density_of(table) /
         (table.one_sided() ? 2 : 1) / (probe::Numbering(table).inner_pair() ? 2 : 1);
}

double seconds_to_stream(const probe::FileId& solved) {
  const probe::TableId& table = solved.table;
  const double open = 0.3 * slabs_of_plies(table) * std::pow(density_of(table), 0.82) *
                      (solved.metric == probe::Metric::kDtw ? kDtwFactor : 1);
  return (microseconds_to_find_open(solved) + open) * (table.rules->royal_king ? kRoyalTime : 1) / 1e6;
}

std::uint64_t estimated_open_bytes(const probe::FileId& solved, double slabs) {
  const probe::TableId& table = solved.table;
  // Each page has a partly used chunk for each of its sets and lists.
  const double partly_used = 30'000 * std::sqrt(slabs);
  const double open = 25 * slabs * std::pow(density_of(table), 0.75) * (table.rules->royal_king ? kRoyalPages : 1) /
                      (probe::Numbering(table).inner_pair() ? 2 : 1);
  return static_cast<std::uint64_t>((partly_used + open) * (has_quiet_exits(table) ? kPawnPages : 1) *
                                    (solved.metric == probe::Metric::kDtw ? kDtwFactor : 1));
}

}  // namespace antibase::generator
