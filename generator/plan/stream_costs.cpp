#include "generator/plan/stream_costs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "generator/plan/costs.h"
#include "generator/stream/orders.h"

namespace antibase {
namespace {

constexpr std::array kFittedKinds{kKing, kQueen, kRook, kBishop, kKnight};

// The bytes of a slab in the files are the sum of a product for each side, and level off.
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

// Fitted by least squares, in logarithms, on the plain board: to all the tables of five men, and to 500 of six and four
// of seven. The times and the pages below are fitted to 200 random tables of six men.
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

// With a royal king much is open whatever the men, and check must be looked for.
constexpr double kRoyalBytesOfASlab = 85;
constexpr double kRoyalTime = 2.5;
constexpr double kRoyalPages = 1.5;

double density_of(const TableId& table) {
  const double plain = table.rules->royal_king
                           ? kRoyalBytesOfASlab
                           : (table.material.men() <= 5 ? kFiveMen : kMoreMen).bytes_of_a_slab(table.material);
  // Holes leave part of each slab empty.
  return plain * std::pow(count(table.board.floor()) / double{kSquares}, 1.7);
}

double slabs_of_plies(const TableId& table) { return index_size(order_for_plies(table), table.symmetries()).slabs; }

}  // namespace

double streamed_file_bytes(const TableId& table) {
  return estimated_slabs(table) * density_of(table) / (table.one_sided() ? 2 : 1) /
         (Numbering(table).inner_pair() ? 2 : 1);
}

double seconds_to_stream(const TableId& table) {
  double told_apart = 1.0 / count(table.symmetries());
  for (int man = 0; man < table.material.men() - 2; ++man) told_apart *= count(table.board.floor()) - man;
  const double streaming = 1.2 * told_apart / std::pow(Numbering(table).like_orders(), 0.25);
  const double open = 0.3 * slabs_of_plies(table) * std::pow(density_of(table), 0.82);
  return (streaming + open) * (table.rules->royal_king ? kRoyalTime : 1) / 1e6;
}

std::uint64_t estimated_open_bytes(const FileId& solved, double slabs) {
  const TableId& table = solved.table;
  if (table.material.pawns() > 0 || solved.metric == Metric::kDtw) return static_cast<std::uint64_t>(slabs * 2000);
  // A page begins a piece for each of its sets and lists.
  const double begun = 30'000 * std::sqrt(slabs);
  return static_cast<std::uint64_t>(
      begun + (25 * slabs * std::pow(density_of(table), 0.75) * (table.rules->royal_king ? kRoyalPages : 1) /
               (Numbering(table).inner_pair() ? 2 : 1)));
}

}  // namespace antibase
