#include "app/wording/table_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fen.h"

namespace antibase::app {
namespace {

struct CategoryCount {
  std::string_view key;
  std::uint64_t positions;
};

std::vector<CategoryCount> categories(const analysis::TableSummary& summary, Color turn) {
  const analysis::SideSummary& side = summary.sides[turn];
  if (summary.is_partial()) return {{"win", side.wins}, {"undecided", side.undecided()}, {"loss", side.losses}};
  return {{"win", side.wins},
          {"cursed_win", side.cursed_wins},
          {"draw", side.draws},
          {"blessed_loss", side.blessed_losses},
          {"loss", side.losses}};
}

// Null for a dtw that is not built.
const analysis::Histogram* histogram_by(probe::Metric metric, const analysis::SideSummary& side) {
  if (metric == probe::Metric::kDtz) return &side.dtz;
  return side.dtw ? &*side.dtw : nullptr;
}

struct Longest {
  std::string_view result;
  std::size_t plies;
  std::string fen;
};

std::vector<Longest> longest_of(const analysis::Histogram& histogram) {
  std::vector<Longest> longest;
  if (histogram.longest_win) longest.push_back({"win", histogram.wins.size() - 1, to_fen(*histogram.longest_win)});
  if (histogram.longest_loss) longest.push_back({"loss", histogram.losses.size() - 1, to_fen(*histogram.longest_loss)});
  return longest;
}

Json side_as_json(const analysis::TableSummary& summary, Color turn) {
  Json json;
  if (summary.is_partial()) {
    // Keep the keys of a full table, with zeros and nulls, so that a script written for full tables still finds them.
    json = {{"win", 0},      {"cursed_win", 0},        {"draw", 0},      {"blessed_loss", 0},
            {"loss", 0},     {"longest_dtz", nullptr}, {"dtz", nullptr}, {"longest_dtw", nullptr},
            {"dtw", nullptr}};
  }
  for (const auto& [key, positions] : categories(summary, turn)) json[std::string(key)] = positions;
  for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw}) {
    const std::string key = std::string(probe::metric_name(metric)) + (summary.is_partial() ? "_at_most" : "");
    const analysis::Histogram* const histogram = histogram_by(metric, summary.sides[turn]);
    json["longest_" + key] = histogram != nullptr ? Json(histogram->longest_plies) : Json();
    json[key] = histogram != nullptr ? Json{{"wins", histogram->wins}, {"losses", histogram->losses}} : Json();
    if (histogram == nullptr) continue;
    for (const Longest& longest : longest_of(*histogram))
      json[key]["longest_" + std::string(longest.result)] = {{"plies", longest.plies}, {"fen", longest.fen}};
  }
  return json;
}

std::string counts_text(const analysis::TableSummary& summary) {
  std::string text = fmt::format("\n{:<13}{:>27}{:>27}\n", "", "White to move", "Black to move");
  const std::array sides{categories(summary, kWhite), categories(summary, kBlack)};
  for (std::size_t row = 0; row < sides[0].size(); ++row) {
    std::string name(sides[0][row].key);
    std::ranges::replace(name, '_', ' ');
    text += fmt::format("{:<13}", name);
    for (const std::vector<CategoryCount>& side : sides) {
      double all = 0;
      for (const CategoryCount& category : side) all += static_cast<double>(category.positions);
      text += fmt::format("{:>19}{:>7.1f}%", grouped(side[row].positions),
                          100 * static_cast<double>(side[row].positions) / std::max(all, 1.0));
    }
    text += '\n';
  }
  return text;
}

std::string histogram_text(const analysis::TableSummary& summary, probe::Metric metric) {
  const std::array sides{histogram_by(metric, summary.sides[kWhite]), histogram_by(metric, summary.sides[kBlack])};
  const auto [white, black] = sides;
  if (white == nullptr || black == nullptr) return "";
  // A table of seven men has trillions of positions, and needs wider columns.
  const int width = summary.name.material.men() < 7 ? 16 : 19;
  const auto row = [width](const auto&... cells) {
    return fmt::format("{1:>9}{2:>{0}}{3:>{0}}{4:>{0}}{5:>{0}}\n", width, cells...);
  };
  const std::string name = std::string(probe::metric_name(metric)) + (summary.is_partial() ? " <=" : "");
  std::string text = "\n" + row("", "White to move", "", "Black to move", "").substr(0, 9 + (3 * width)) + "\n" +
                     row(name, "wins", "losses", "wins", "losses");
  constexpr int kMostRows = 20;
  const int longest = std::max(white->longest_plies, black->longest_plies);
  const int step = (longest / kMostRows) + 1;
  for (int first = 0; first <= longest; first += step) {
    const int last = std::min(first + step - 1, longest);
    const auto sum = [&](const std::vector<std::uint64_t>& counts) {
      std::uint64_t positions = 0;
      for (int plies = first; plies <= last && plies < std::ssize(counts); ++plies) positions += counts[plies];
      return grouped(positions);
    };
    text += row(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last), sum(white->wins),
                sum(white->losses), sum(black->wins), sum(black->losses));
  }
  text += '\n';
  for (const Color turn : kColors) {
    for (const Longest& found : longest_of(*sides[turn]))
      text += fmt::format("longest {:<4} for {}: {} {:<4} {}\n", found.result, color_name(turn), name, found.plies,
                          found.fen);
  }
  return text;
}

}  // namespace

Json to_json(const analysis::TableSummary& summary) {
  return {{"material", summary.name.material.name()},
          {"rules", summary.name.rules->name},
          {"board", to_fen(summary.name.board)},
          {"spawn_limit", summary.is_partial() ? Json(summary.spawn_limit) : Json()},
          {"white", side_as_json(summary, kWhite)},
          {"black", side_as_json(summary, kBlack)}};
}

std::string to_text(const analysis::TableSummary& summary) {
  std::string text = summary.name.description() + "\n";
  if (summary.is_partial()) {
    text += fmt::format(
        "Partial: it follows no spawn past {} men. Wins and losses are certain, and distances are upper bounds.\n",
        summary.spawn_limit);
  }
  return text + counts_text(summary) + histogram_text(summary, probe::Metric::kDtz) +
         histogram_text(summary, probe::Metric::kDtw);
}

}  // namespace antibase::app
