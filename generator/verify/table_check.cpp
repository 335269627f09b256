#include "generator/verify/table_check.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <random>

#include "generator/verify/value_check.h"
#include "system/parallel.h"

namespace antibase::generator {
namespace {

bool is_counted(const Position& position) { return !position.in_check(opponent(position.turn())); }

// Two distances in 32 bits, which threads may read while one writes.
class ValueCell {
 public:
  Values get() const {
    const std::uint32_t bits = bits_.load(std::memory_order_relaxed);
    return {unpacked<probe::Dtz>(bits), unpacked<probe::Dtw>(bits >> 16)};
  }
  void set(const Values& values) {
    bits_.store(packed(values.dtz) | (packed(values.dtw) << 16), std::memory_order_relaxed);
  }

 private:
  template <probe::Metric Measure>
  static std::uint32_t packed(probe::Distance<Measure> distance) {
    return (distance.plies << 2) | (static_cast<int>(distance.result) + 1);
  }
  template <class Value>
  static Value unpacked(std::uint32_t bits) {
    return {static_cast<Result>(static_cast<int>(bits & 3) - 1), static_cast<int>((bits & 0xFFFF) >> 2)};
  }

  std::atomic<std::uint32_t> bits_ = 0;
};

// Positions by their values, for dtz and dtw and each side to move.
class Census {
 public:
  void add(Color turn, const Values& values, std::uint64_t positions) {
    add(statistics_[0][turn], values.dtz.result, values.dtz.plies, positions);
    add(statistics_[1][turn], values.dtw.result, values.dtw.plies, positions);
  }

  // Whether the sum of these censuses equals the file's statistics multiplied by `times`.
  static bool agrees(std::span<const Census> parts, std::uint64_t times, const probe::TableFile& file) {
    const probe::Metric metric = file.header().id.metric;
    return std::ranges::all_of(kColors, [&](Color turn) {
      probe::SideStatistics sum;
      for (const Census& part : parts) add(sum, part.statistics_[metric == probe::Metric::kDtw ? 1 : 0][turn], 1);
      probe::SideStatistics expected;
      add(expected, file.statistics()[turn], times);
      if (!file.header().is_partial()) return sum == expected;
      return size_of(sum) == size_of(expected) && knows_as_many(sum.wins, expected.wins) &&
             knows_as_many(sum.losses, expected.losses);
    });
  }

 private:
  static std::uint64_t size_of(const probe::SideStatistics& side) {
    return std::reduce(side.wins.begin(), side.wins.end(), side.draws) +
           std::reduce(side.losses.begin(), side.losses.end());
  }

  // Whether, for each distance, at least as many positions were found within it as the file claims. More may be found,
  // since a partial table's dependencies may have been replaced by tables that decide more.
  static bool knows_as_many(const std::vector<std::uint64_t>& found, const std::vector<std::uint64_t>& claimed) {
    std::uint64_t more = 0;
    for (std::size_t plies = 0; plies < claimed.size(); ++plies) {
      more += plies < found.size() ? found[plies] : 0;
      if (more < claimed[plies]) return false;
      more -= claimed[plies];
    }
    return true;
  }

  static void add(probe::SideStatistics& side, Result result, int plies, std::uint64_t positions) {
    if (result == Result::kDraw) {
      side.draws += positions;
      return;
    }
    std::vector<std::uint64_t>& counts = result == Result::kWin ? side.wins : side.losses;
    if (counts.size() <= static_cast<std::size_t>(plies)) counts.resize(plies + 1);
    counts[plies] += positions;
  }

  static void add(probe::SideStatistics& sum, const probe::SideStatistics& more, std::uint64_t times) {
    sum.draws += more.draws * times;
    for (int plies = 0; std::cmp_less(plies, more.wins.size()); ++plies)
      add(sum, Result::kWin, plies, more.wins[plies] * times);
    for (int plies = 0; std::cmp_less(plies, more.losses.size()); ++plies)
      add(sum, Result::kLoss, plies, more.losses[plies] * times);
  }

  alignas(64) std::array<probe::Statistics, 2> statistics_;
};

class TableCheck {
 public:
  TableCheck(probe::TableStore& store, const probe::TableId& table, int threads)
      : store_(store), numbering_(table), threads_(threads), slabs_(numbering_.slab_count()), censuses_(threads) {
    numbering_.for_each_placement(numbering_.outer_men(), [this](probe::AxisSquares squares) {
      numbering_.canonicalize(squares);
      Outer& outer = slabs_[numbering_.slab_number(squares)];
      outer.squares = squares;
      outer.weight += numbering_.inner_pair() ? 2 : 1;
    });
  }

  std::uint64_t run(const std::function<void(double)>& report) {
    // A win's dtz is not stored, so the wins are proved first, and the other positions then rest on them.
    enum Pass : std::uint8_t { kRead, kProveWins, kProveOthers, kPasses };
    for (const Pass pass : {kRead, kProveWins, kProveOthers}) {
      system::parallel_for(2 * slabs_.size(), threads_, [&](std::size_t place, int thread) {
        if (slabs_[place / 2].weight == 0) return;
        Visit visit{ValueCheck(store_, numbering_.table()), censuses_[thread], place / 2, kColors[place % 2]};
        if (pass == kRead) {
          read(visit);
        } else {
          prove(visit, pass == kProveWins);
        }
        const double share = static_cast<double>(place) / static_cast<double>(2 * slabs_.size());
        if (report) report((static_cast<double>(pass) + share) / double{kPasses});
      });
    }
    check_statistics();
    return positions_;
  }

 private:
  struct Outer {
    probe::AxisSquares squares{};
    std::uint32_t weight = 0;  // how many placements each of its positions stands for; 0 if it is void
    std::array<std::vector<ValueCell>, 2> cells;
  };

  struct Neighbour {
    std::uint64_t slab;
    Symmetry symmetry;
  };

  // One side to move of one slab.
  struct Visit {
    ValueCheck check;
    Census& census;
    std::uint64_t slab;
    Color turn;
    std::array<std::array<std::optional<Neighbour>, kSquares>, probe::kMostMen - 2>
        neighbours{};  // by outer axis and square
  };

  ValueCell& cell(const probe::Address& address, Color turn) {
    return slabs_[address.slab].cells[turn][(address.row * kSquares) | address.lane];
  }

  // Calls work(position, squares, cell) for each position whose cell is wanted.
  template <class Wanted, class Work>
  void for_each_position(const Visit& visit, const Wanted& wanted, const Work& work) {
    probe::AxisSquares squares = slabs_[visit.slab].squares;
    Bitboard free = kAllSquares;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) free &= ~bit(squares[axis]);
    for (const Square row : Squares(numbering_.domain(numbering_.row_axis()) & free)) {
      const Bitboard lanes = numbering_.inner_pair() ? ~((bit(row) << 1) - 1) : ~bit(row);
      for (const Square lane : Squares(numbering_.domain(numbering_.lane_axis()) & free & lanes)) {
        ValueCell& own = cell({visit.slab, row, lane}, visit.turn);
        if (!wanted(own.get().dtz.result)) continue;
        squares[numbering_.row_axis()] = row;
        squares[numbering_.lane_axis()] = lane;
        const Position position = numbering_.position(squares, visit.turn);
        if (is_counted(position)) work(position, squares, own);
      }
    }
  }

  void read(Visit& visit) {
    slabs_[visit.slab].cells[visit.turn] = std::vector<ValueCell>(probe::kSlabPositions);
    std::uint64_t positions = 0;
    for_each_position(
        visit, [](Result /*result*/) { return true; },
        [&](const Position& position, const probe::AxisSquares& /*squares*/, ValueCell& own) {
          own.set(visit.check.stored(position));
          ++positions;
        });
    positions_ += positions;
  }

  void prove(Visit& visit, bool wins) {
    const auto wanted = [wins](Result result) { return (result == Result::kWin) == wins; };
    for_each_position(visit, wanted, [&](const Position& position, const probe::AxisSquares& squares, ValueCell& own) {
      Values values = own.get();
      // A position with a capture is not stored: it was read from its moves already.
      const bool claims_nothing = visit.check.is_partial() && values.dtz.result == Result::kDraw;
      if (!claims_nothing && (position.ended_by_material() || legal_captures(position).empty())) {
        const Values proved = visit.check.from_moves(
            position, [&](Move move) { return cell(address_after(visit, squares, move), opponent(visit.turn)).get(); });
        if (!position.ended_by_material()) visit.check.compare(position, values, proved);
        values = proved;
        if (wins) own.set(values);
      }
      visit.census.add(visit.turn, values, slabs_[visit.slab].weight);
    });
  }

  probe::Address address_after(Visit& visit, const probe::AxisSquares& squares, Move move) const {
    const Square row = squares[numbering_.row_axis()];
    const Square lane = squares[numbering_.lane_axis()];
    if (move.type() == Move::kPass) return {visit.slab, row, lane};
    if (move.from() == row) return numbering_.address(visit.slab, kIdentity, move.to(), lane);
    if (move.from() == lane) return numbering_.address(visit.slab, kIdentity, row, move.to());
    const auto axis = std::ranges::find(squares, move.from()) - squares.begin();
    std::optional<Neighbour>& neighbour = visit.neighbours[axis][move.to()];
    if (!neighbour) {
      probe::AxisSquares moved = squares;
      moved[axis] = move.to();
      const Symmetry symmetry = numbering_.canonicalize(moved);
      neighbour = {numbering_.slab_number(moved), symmetry};
    }
    return numbering_.address(neighbour->slab, neighbour->symmetry, row, lane);
  }

  void check_statistics() const {
    const ValueCheck check(store_, numbering_.table());
    for (const probe::Metric metric : {probe::Metric::kWdl, probe::Metric::kDtw}) {
      if (metric == probe::Metric::kWdl ? !check.has_dtz() : !check.has_dtw()) continue;
      const probe::TableFile* const file = store_.require(store_.file_of({numbering_.table(), metric}));
      if (!Census::agrees(censuses_, numbering_.like_orders(), *file)) {
        throw WrongValue(numbering_.table().description() + " is wrong: the statistics in its " +
                         std::string(probe::metric_name(metric)) + " file do not count its values");
      }
    }
  }

  probe::TableStore& store_;
  const probe::Numbering numbering_;
  const int threads_;
  std::vector<Outer> slabs_;
  std::vector<Census> censuses_;  // by thread
  std::atomic<std::uint64_t> positions_ = 0;
};

// Gives up after many tries, since a cramped board may have no such position.
std::optional<Position> random_quiet_position(const probe::Numbering& numbering, std::mt19937_64& random) {
  for (int tries = 0; tries < 1000; ++tries) {
    probe::AxisSquares squares{};
    Bitboard taken = 0;
    for (int axis = 0; axis < numbering.men(); ++axis) {
      const Bitboard free = numbering.domain(axis) & ~taken;
      if (free == 0) break;
      squares[axis] = nth_square(free, static_cast<int>(random() % count(free)));
      taken |= bit(squares[axis]);
    }
    if (count(taken) < numbering.men()) continue;
    const Position position = numbering.position(squares, kColors[random() % 2]);
    if (is_counted(position) && legal_captures(position).empty()) return position;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t check_table(probe::TableStore& store, const probe::TableId& table, int threads,
                          const std::function<void(double)>& report) {
  return TableCheck(store, table, threads).run(report);
}

std::uint64_t memory_to_check(const probe::TableId& table) {
  return probe::Numbering(table).slab_count() * 2 * probe::kSlabPositions * sizeof(ValueCell);
}

std::uint64_t check_sample(probe::TableStore& store, const probe::TableId& table, std::uint64_t positions,
                           std::uint64_t seed, int threads) {
  if (table.finished()) return 0;
  constexpr std::uint64_t kRun = 256;
  const probe::Numbering numbering(table);
  std::atomic<std::uint64_t> checked = 0;
  system::parallel_for((positions + kRun - 1) / kRun, threads, [&](std::size_t run, int /*thread*/) {
    ValueCheck check(store, table);
    std::mt19937_64 random((seed << 32) + run);
    for (std::uint64_t left = std::min(kRun, positions - (run * kRun)); left > 0; --left) {
      const std::optional<Position> position = random_quiet_position(numbering, random);
      if (!position) return;
      const Values stored = check.stored(*position);
      // Only a loss's distance depends on the distances of the wins that it leads to. Each of those takes a search, so
      // they are found only for a loss.
      const auto after = [&](Move move) {
        return stored.dtz.result == Result::kLoss ? check.probed(position->after(move))
                                                  : check.stored(position->after(move));
      };
      check.compare(*position, stored, check.from_moves(*position, after));
      ++checked;
    }
  });
  return checked;
}

}  // namespace antibase::generator
