#include "analysis/find/scan.h"

#include <algorithm>
#include <numeric>

#include "analysis/find/placements.h"
#include "system/parallel.h"

namespace antibase::analysis {
namespace {

constexpr double kPlacementsInATask = 2048;
constexpr std::size_t kTasksOfAThread = 32;

// Returns the file whose statistics count positions by `metric`. The counts by dtz are in the wdl file.
const probe::TableFile& file_with_counts(probe::TableStore& store, const probe::TableId& table, probe::Metric metric) {
  return *store.require(store.file_of({table, metric == probe::Metric::kDtw ? metric : probe::Metric::kWdl}));
}

class PositionFilter {
 public:
  PositionFilter(probe::TableStore& store, const TableView& view, const Conditions& conditions)
      : store_(store), view_(view), conditions_(conditions), turns_(view.turns()) {
    const probe::Statistics& statistics = file_with_counts(store, view.table(), probe::Metric::kDtz).statistics();
    const auto wins = [&](Color turn) {
      return std::reduce(statistics[turn].wins.begin(), statistics[turn].wins.end());
    };
    likely_winner_ = wins(kBlack) > wins(kWhite) ? kBlack : kWhite;
  }

  void add_matches(Setup placement, std::vector<Position>& found) const {
    if (conditions_.zugzwang) {
      placement.turn = likely_winner_;
      add_if_zugzwang(Position::trusted(view_.rules(), placement), found);
      return;
    }
    for (const Color turn : turns_) {
      placement.turn = turn;
      const Position position = Position::trusted(view_.rules(), placement);
      if (view_.may_show(position) && !position.in_check(opponent(turn)) && meets(store_, position, conditions_))
        found.push_back(view_.shown(position));
    }
  }

 private:
  // A zugzwang is reported only once, with one side to move. With `longest_by` that is the side whose result takes
  // longer, and otherwise the side with the worse result.
  void add_if_zugzwang(const Position& position, std::vector<Position>& found) const {
    const Position passed = with_turn(position, opponent(position.turn()));
    if (!view_.may_show(position) && !view_.may_show(passed)) return;
    if (!is_wanted_zugzwang(store_, position, conditions_) || !view_.precedes_its_swap(position)) return;
    std::vector<Position> fitting;
    for (const Color turn : kColors) {
      const Position own = with_turn(position, turn);
      if (view_.may_show(own) && meets(store_, own, conditions_)) fitting.push_back(own);
    }
    const auto merit = [this](const Position& own) {
      return conditions_.longest_by ? plies_of(store_, own, *conditions_.longest_by)
                                    : -static_cast<int>(store_.require(probe::find_wdl(store_, own)).value);
    };
    if (!fitting.empty()) found.push_back(view_.shown(std::ranges::max(fitting, {}, merit)));
  }

  probe::TableStore& store_;
  const TableView& view_;
  const Conditions& conditions_;
  std::vector<Color> turns_;
  Color likely_winner_;  // tried first, because a win rules out a zugzwang at once
};

bool has_any_in(const std::vector<std::uint64_t>& by_plies, PlyRange range) {
  for (int plies = range.least; plies <= range.most && plies < std::ssize(by_plies); ++plies) {
    if (by_plies[plies] > 0) return true;
  }
  return false;
}

}  // namespace

void scan_table(probe::TableStore& store, const TableView& view, const Conditions& conditions, int threads,
                const TakePositions& take) {
  const PositionFilter filter(store, view, conditions);
  const Placements placements(view);
  const auto parts_in_a_task = static_cast<std::size_t>(kPlacementsInATask / placements.size_of_part()) + 1;
  std::vector<Placements::Part> parts;
  const auto scan_parts = [&] {
    std::vector<std::vector<Position>> found((parts.size() + parts_in_a_task - 1) / parts_in_a_task);
    std::vector<std::size_t> seen(found.size());
    system::parallel_for(found.size(), threads, [&](std::size_t task, int /*thread*/) {
      std::size_t own = 0;
      for (std::size_t part = task * parts_in_a_task; part < std::min((task + 1) * parts_in_a_task, parts.size());
           ++part) {
        placements.for_each_in(parts[part], [&](const Setup& placement) {
          filter.add_matches(placement, found[task]);
          ++own;
        });
      }
      seen[task] = own;
    });
    parts.clear();
    std::vector<Position> joined;
    for (const std::vector<Position>& some : found) joined.insert(joined.end(), some.begin(), some.end());
    return take(joined, std::reduce(seen.begin(), seen.end()));
  };
  const bool is_whole = placements.for_each_part([&](const Placements::Part& part) {
    parts.push_back(part);
    return parts.size() < parts_in_a_task * kTasksOfAThread * threads || scan_parts();
  });
  if (is_whole) scan_parts();
}

bool may_hold_any(probe::TableStore& store, const TableView& view, const Conditions& conditions) {
  const probe::TableId& table = view.table();
  if (conditions.underpromotion && table.material.pawns() == 0) return false;
  return std::ranges::all_of(std::array{probe::Metric::kDtz, probe::Metric::kDtw}, [&](probe::Metric metric) {
    if (metric == probe::Metric::kDtw && !conditions.dtw) return true;
    const probe::TableFile& file = file_with_counts(store, table, metric);
    // A partial table's counts cannot rule anything out, because its subtables may have decided more positions since it
    // was built.
    if (file.header().is_partial()) return true;
    const PlyRange range = conditions.range(metric).value_or(PlyRange{});
    return std::ranges::any_of(view.turns(), [&](Color turn) {
      const probe::SideStatistics& side = file.statistics()[turn];
      return (conditions.allows(Result::kWin) && has_any_in(side.wins, range)) ||
             (conditions.allows(Result::kLoss) && has_any_in(side.losses, range)) ||
             (conditions.allows(Result::kDraw) && !conditions.range(metric) && side.draws > 0);
    });
  });
}

std::vector<TableRecord> records_of(probe::TableStore& store, const TableView& view, const Conditions& conditions,
                                    probe::Metric metric) {
  const probe::Statistics& statistics = file_with_counts(store, view.table(), metric).statistics();
  const probe::Numbering numbering(view.table());
  std::vector<TableRecord> records;
  for (const Color turn : view.turns()) {
    const auto add = [&](Result result, const std::vector<std::uint64_t>& by_plies, const probe::AxisSquares& squares) {
      if (conditions.allows(result) && by_plies.size() > 1)
        records.push_back({&view, numbering.position(squares, turn), static_cast<int>(by_plies.size()) - 1});
    };
    add(Result::kWin, statistics[turn].wins, statistics[turn].longest_win);
    add(Result::kLoss, statistics[turn].losses, statistics[turn].longest_loss);
  }
  return records;
}

}  // namespace antibase::analysis
