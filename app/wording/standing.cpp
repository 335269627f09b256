#include "app/wording/standing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "core/fen.h"
#include "core/notation.h"
#include "game/saves/pgn.h"
#include "generator/generate.h"
#include "system/machine.h"

namespace antibase::app {
namespace {

using analysis::ReplyStanding;
using analysis::Standing;

constexpr std::array<std::string_view, 3> kReplyStates{"proved", "in hand", "open"};

// As in "850", "4.2k" and "13M".
std::string rough_number(double number) {
  constexpr std::array<std::string_view, 5> kUnits{"", "k", "M", "G", "T"};
  std::size_t unit = 0;
  for (; number >= 999.5 && unit + 1 < kUnits.size(); ++unit) number /= 1000;
  return fmt::format("{:.{}f}{}", number, unit > 0 && number < 9.95 ? 1 : 0, kUnits[unit]);
}

std::span<const Move> line_to_choice(const Standing& standing) {
  return std::span(standing.hardest_line).first(standing.plies_to_choice);
}

Position position_of_choice(const Standing& standing) {
  Position position = standing.root;
  for (const Move move : line_to_choice(standing)) position = position.after(move);
  return position;
}

// Tables of one size that can be built by one command.
struct TableOffer {
  std::vector<probe::TableId> tables;
  std::vector<std::uint64_t> positions;

  std::string command(const Settings& settings) const { return command_to_build(settings, tables, " --metrics wdl"); }

  // It is empty if no machine could build them.
  std::optional<generator::Plan> plan(const Settings& settings) const try {
    return generator::make_plan(generator::request_for({.folders = settings.folders(),
                                                        .metrics = probe::MetricSet{probe::Metric::kWdl},
                                                        .threads = settings.threads(),
                                                        .memory_bytes = system::usable_memory_bytes()},
                                                       tables));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
};

std::vector<TableOffer> offers_in(const Standing& standing) {
  std::map<std::pair<int, Board>, TableOffer> by_kind;
  for (const auto& [table, positions] : standing.tables) {
    TableOffer& offer = by_kind[{table.material.men(), table.board}];
    offer.tables.push_back(table);
    offer.positions.push_back(positions);
  }
  std::vector<TableOffer> offers;
  offers.reserve(by_kind.size());
  for (auto& [kind, offer] : by_kind) offers.push_back(std::move(offer));
  return offers;
}

std::string offer_text(const Settings& settings, const TableOffer& offer) {
  std::vector<std::string> names;
  names.reserve(offer.tables.size());
  for (std::size_t table = 0; table < offer.tables.size(); ++table)
    names.push_back(fmt::format("{} {}", offer.tables[table].material.name(),
                                rough_number(static_cast<double>(offer.positions[table]))));
  const std::optional<generator::Plan> plan = offer.plan(settings);
  return fmt::format(
      "  {} men: {}\n    {}\n", offer.tables.front().material.men(), fmt::join(names, ", "),
      plan ? fmt::format("For {}: {}", cost_text(*plan), offer.command(settings)) : "They are out of reach.");
}

std::string replies_text(const Standing& standing) {
  const std::string after =
      standing.plies_to_choice > 0 ? " to " + game::line_text(standing.root, line_to_choice(standing)) : "";
  std::string text = fmt::format("{} of the {} replies{} {} proved:\n", standing.replies_proved(),
                                 standing.replies.size(), after, standing.replies_proved() == 1 ? "is" : "are");
  const Position position = position_of_choice(standing);
  for (const ReplyStanding& reply : standing.replies) {
    text += fmt::format(
        "  {:<8} {:<8}{:>6} nodes{}\n", to_san(position, reply.move), kReplyStates[reply.state],
        rough_number(reply.nodes),
        reply.state == ReplyStanding::kProved ? "" : ", and about " + rough_number(reply.nodes_left) + " left");
  }
  return text;
}

}  // namespace

std::string standing_line(const Standing& standing) {
  std::string text = fmt::format("{} nodes, about {} left  {} to win", rough_number(standing.nodes),
                                 rough_number(standing.nodes_left), color_name(standing.attacker));
  if (standing.plies_to_choice > 0) text += " by " + game::line_text(standing.root, line_to_choice(standing));
  if (!standing.replies.empty())
    text += fmt::format(": {}/{} replies proved", standing.replies_proved(), standing.replies.size());
  if (standing.workers > 0) text += "; " + counted(standing.workers + 1, "worker", "workers");
  const std::span<const Move> rest = std::span(standing.hardest_line).subspan(standing.plies_to_choice);
  return rest.empty() ? text : text + "; hardest " + game::line_text(position_of_choice(standing), rest);
}

std::string standing_text(const Settings& settings, const Standing& standing, double nodes_a_second) {
  std::string text =
      fmt::format("The search for {}'s win has had {} nodes. If there is one, a rough guess is that it needs {} more",
                  color_name(standing.attacker), rough_number(standing.nodes), rough_number(standing.nodes_left));
  if (nodes_a_second > 0)
    text += ", or " + duration_text(standing.nodes_left / nodes_a_second) + " at this run's speed";
  text += ".\n";
  if (standing.workers > 0) text += counted(standing.workers, "process is", "processes are") + " at work on it.\n";
  if (!standing.replies.empty()) text += replies_text(standing);
  if (!standing.hardest_line.empty())
    text += "Hardest line: " + game::line_text(standing.root, standing.hardest_line) + '\n';
  if (!standing.tables.empty()) text += "The missing tables in which it has searched the most positions:\n";
  for (const TableOffer& offer : offers_in(standing)) text += offer_text(settings, offer);
  return text;
}

Json standing_json(const Settings& settings, const Standing& standing) {
  const auto whole = [](double number) { return static_cast<std::uint64_t>(std::min(number, 1e18)); };
  Json line = Json::array();
  for (const Move move : standing.hardest_line) line.push_back(to_uci(move));
  Json replies = Json::array();
  for (const ReplyStanding& reply : standing.replies) {
    replies.push_back({{"move", to_uci(reply.move)},
                       {"state", kReplyStates[reply.state]},
                       {"nodes", whole(reply.nodes)},
                       {"nodes_left", whole(reply.nodes_left)}});
  }
  Json offers = Json::array();
  for (const TableOffer& offer : offers_in(standing)) {
    Json materials = Json::array();
    for (const probe::TableId& table : offer.tables) materials.push_back(table.material.name());
    const std::optional<generator::Plan> plan = offer.plan(settings);
    offers.push_back({{"materials", materials},
                      {"positions", offer.positions},
                      {"command", offer.command(settings)},
                      {"disk_bytes", plan ? Json(plan->disk_bytes) : Json()},
                      {"core_seconds", plan ? Json(plan->core_seconds()) : Json()}});
  }
  return {{"for", standing.attacker == kWhite ? "white" : "black"},
          {"nodes", whole(standing.nodes)},
          {"nodes_left", whole(standing.nodes_left)},
          {"workers", standing.workers},
          {"hardest_line", line},
          {"plies_to_replies", standing.plies_to_choice},
          {"replies", replies},
          {"tables", offers}};
}

}  // namespace antibase::app
