// antibase stats MATERIAL
#include "app/wording/table_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/fen.h"

namespace antibase {
namespace {

using Counts = std::vector<std::uint64_t>;

// One side to move, with the colours as the caller wrote them.
struct SideView {
  Orientation orientation;
  const SideStatistics* dtz;
  const SideStatistics* dtw;  // null if that file is not built
  bool is_partial;

  const SideStatistics* of(Metric metric) const { return metric == Metric::kDtw ? dtw : dtz; }

  // In JSON. A partial table has only bounds.
  std::string key_of(Metric metric) const { return std::string(metric_name(metric)) + (is_partial ? "_at_most" : ""); }
};

std::vector<std::pair<std::string_view, std::uint64_t>> categories(const SideView& view) {
  const SideStatistics& side = *view.dtz;
  const auto sum = [](const Counts& counts, bool beyond) {
    const auto line = counts.begin() + std::min<std::ptrdiff_t>(std::ssize(counts), kFiftyMovePlies + 1);
    return std::accumulate(beyond ? line : counts.begin(), beyond ? counts.end() : line, std::uint64_t{0});
  };
  if (view.is_partial) {
    return {{"win", sum(side.wins, false)},
            {"undecided", sum(side.wins, true) + side.draws + sum(side.losses, true)},
            {"loss", sum(side.losses, false)}};
  }
  return {{"win", sum(side.wins, false)},
          {"cursed_win", sum(side.wins, true)},
          {"draw", side.draws},
          {"blessed_loss", sum(side.losses, true)},
          {"loss", sum(side.losses, false)}};
}

struct Longest {
  std::string_view result;
  std::size_t plies;
  std::string fen;
};

std::vector<Longest> longest_of(const SideView& view, const SideStatistics& side) {
  const Numbering numbering(view.orientation.table);
  std::vector<Longest> longest;
  if (!side.wins.empty())
    longest.push_back({"win", side.wins.size() - 1, to_fen(numbering.position(side.longest_win, view.orientation))});
  if (!side.losses.empty())
    longest.push_back(
        {"loss", side.losses.size() - 1, to_fen(numbering.position(side.longest_loss, view.orientation))});
  return longest;
}

Json side_as_json(const SideView& view) {
  Json json;
  if (view.is_partial) {
    // A script that knows only full tables finds its keys, and no draw or distance in them.
    json = {{"win", 0},      {"cursed_win", 0},        {"draw", 0},      {"blessed_loss", 0},
            {"loss", 0},     {"longest_dtz", nullptr}, {"dtz", nullptr}, {"longest_dtw", nullptr},
            {"dtw", nullptr}};
  }
  for (const auto& [name, positions] : categories(view)) json[std::string(name)] = positions;
  for (const Metric metric : {Metric::kDtz, Metric::kDtw}) {
    const std::string name = view.key_of(metric);
    const SideStatistics* const side = view.of(metric);
    json["longest_" + name] = side != nullptr ? Json(side->longest_plies()) : Json();
    json[name] = side != nullptr ? Json{{"wins", side->wins}, {"losses", side->losses}} : Json();
    if (side == nullptr) continue;
    for (const Longest& longest : longest_of(view, *side)) {
      json[name]["longest_" + std::string(longest.result)] = {{"plies", longest.plies}, {"fen", longest.fen}};
    }
  }
  return json;
}

void print_counts(const std::array<SideView, 2>& views) {
  print(fmt::format("\n{:<13}{:>27}{:>27}\n", "", "White to move", "Black to move"));
  const std::array sides{categories(views[kWhite]), categories(views[kBlack])};
  for (std::size_t row = 0; row < sides[0].size(); ++row) {
    std::string name(sides[0][row].first);
    std::ranges::replace(name, '_', ' ');
    print(fmt::format("{:<13}", name));
    for (const auto& side : sides) {
      double all = 0;
      for (const auto& category : side) all += static_cast<double>(category.second);
      print(fmt::format("{:>19}{:>7.1f}%", grouped(side[row].second),
                        100 * static_cast<double>(side[row].second) / std::max(all, 1.0)));
    }
    print("\n");
  }
}

void print_histogram(const std::array<SideView, 2>& views, Metric metric) {
  // Seven men have trillions of positions.
  const int width = views[kWhite].orientation.table.material.men() < 7 ? 16 : 19;
  const auto row = [width](const auto&... cells) {
    return fmt::format("{1:>9}{2:>{0}}{3:>{0}}{4:>{0}}{5:>{0}}\n", width, cells...);
  };
  const SideStatistics& white = *views[kWhite].of(metric);
  const SideStatistics& black = *views[kBlack].of(metric);
  print("\n" + row("", "White to move", "", "Black to move", "").substr(0, 9 + (3 * width)) + "\n");
  const std::string name = std::string(metric_name(metric)) + (views[kWhite].is_partial ? " <=" : "");
  print(row(name, "wins", "losses", "wins", "losses"));
  constexpr int kMostRows = 20;
  const int longest = std::max(white.longest_plies(), black.longest_plies());
  const int step = (longest / kMostRows) + 1;
  for (int first = 0; first <= longest; first += step) {
    const int last = std::min(first + step - 1, longest);
    const auto sum = [&](const Counts& counts) {
      std::uint64_t positions = 0;
      for (int plies = first; plies <= last && plies < std::ssize(counts); ++plies) positions += counts[plies];
      return grouped(positions);
    };
    print(row(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last), sum(white.wins),
              sum(white.losses), sum(black.wins), sum(black.losses)));
  }
  print("\n");
  for (const Color turn : kColors) {
    for (const Longest& found : longest_of(views[turn], *views[turn].of(metric))) {
      print(fmt::format("longest {:<4} for {}: {} {:<4} {}\n", found.result, color_name(turn), name, found.plies,
                        found.fen));
    }
  }
}

std::array<SideView, 2> views_of(const TableFile& wdl, const TableFile* dtw, const Rules& rules, const Board& board,
                                 Material material) {
  const auto view_for = [&](Color turn) {
    const Orientation orientation = orient(rules, board, material, turn);
    return SideView{orientation, &wdl.statistics()[orientation.turn],
                    dtw != nullptr ? &dtw->statistics()[orientation.turn] : nullptr, wdl.header().is_partial()};
  };
  return {view_for(kWhite), view_for(kBlack)};
}

}  // namespace

Json stats_json(TableStore& store, const Rules& rules, const Board& board, Material material) {
  const TableId table = table_of(rules, board, material);
  const Expected<const TableFile*> wdl = store.file_of({table, Metric::kWdl});
  if (!wdl) return {};
  const TableFile* const dtw = store.file_of({table, Metric::kDtw}).if_known().value_or(nullptr);
  const std::array views = views_of(**wdl, dtw, rules, board, material);
  return {{"material", material.name()},
          {"rules", rules.name},
          {"board", to_fen(board)},
          {"spawn_limit", (*wdl)->header().is_partial() ? Json((*wdl)->header().spawn_limit) : Json()},
          {"white", side_as_json(views[kWhite])},
          {"black", side_as_json(views[kBlack])}};
}

ExitStatus run_stats(const Settings& settings, const std::string& material_text) {
  const Material material = settings.material(material_text);
  const TableId table = settings.table(material_text);
  TableStore store(settings.folders(), BlockCache::kLeastBytes);
  const TableFile& wdl = *store.require(store.file_of({table, Metric::kWdl}));
  const Expected<const TableFile*> dtw_file = store.file_of({table, Metric::kDtw});
  const TableFile* const dtw = dtw_file.failure().fault == Fault::kMissingTable ? nullptr : store.require(dtw_file);

  if (settings.json) {
    print_json(stats_json(store, settings.rules(), table.board, material));
    return ExitStatus::kDone;
  }
  const std::array views = views_of(wdl, dtw, settings.rules(), table.board, material);
  print(TableId{&settings.rules(), table.board, material}.description() + "\n");
  if (wdl.header().is_partial()) {
    print(fmt::format(
        "Partial: it follows no spawn past {} men. Wins and losses are certain, and distances are upper bounds.\n",
        wdl.header().spawn_limit));
  }
  print_counts(views);
  print_histogram(views, Metric::kDtz);
  if (dtw != nullptr) print_histogram(views, Metric::kDtw);
  return ExitStatus::kDone;
}

}  // namespace antibase
