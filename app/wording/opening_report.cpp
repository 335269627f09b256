#include "app/wording/opening_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase::app {
namespace {

using analysis::Opening;
using analysis::Slip;

constexpr std::string_view kReportRow = "{:<30}{:>7}{:>7}{:>12}{:>12}  {}";

// The text shows an opening if it has at least one in this many of its colour's games. One that the player is proved to
// lose by is shown even if it is this many times rarer.
constexpr std::uint64_t kRarestShown = 40;
constexpr std::uint64_t kRarerIfLost = 5;

constexpr std::size_t kSlipsInJson = 3;

std::string numbered_move(const Position& position, Move move) { return game::line_text(position, {&move, 1}); }

std::string slip_text(const Slip& slip) {
  const std::string played = numbered_move(slip.position, slip.played);
  const std::string better = slip.better ? numbered_move(slip.position, *slip.better) : "";
  if (slip.kind == Slip::Kind::kGaveAwayWin) return fmt::format("{} gave away the win, which {} keeps", played, better);
  return slip.better ? fmt::format("{} lost by force, and {} does not", played, better)
                     : "lost by force after " + played;
}

class TreeText {
 public:
  TreeText(const analysis::OpeningTree& tree, std::span<const std::string> files) : tree_(tree), files_(files) {}

  std::string text() {
    add_row(fmt::format(kReportRow, "opening", "games", "score", "missed win", "lost early", ""));
    add("all", tree_.root, start_position(*tree_.rules), 0, "");
    return std::move(text_);
  }

 private:
  void add_row(std::string row) { text_ += row.erase(row.find_last_not_of(' ') + 1) + '\n'; }

  static std::string remark_on(const Opening& reply, const Opening& parent, const Position& before) {
    if (reply.better) {
      return fmt::format("gives away the {}, which {} keeps", parent.result == Result::kWin ? "win" : "draw",
                         numbered_move(before, *reply.better));
    }
    if (!reply.result || reply.result == parent.result) return "";
    return std::array{"lost by force", "a proved draw", "won by force"}[static_cast<int>(*reply.result) + 1];
  }

  bool is_shown(const Opening& reply, const Opening& parent) const {
    const bool loses = reply.result == Result::kLoss && parent.result != Result::kLoss;
    const std::uint64_t rarest = kRarestShown * (loses || reply.better ? kRarerIfLost : 1);
    return reply.games * rarest >= tree_.root.games;
  }

  void add(const std::string& name, const Opening& opening, const Position& position, std::size_t depth,
           const std::string& remark) {
    const std::optional<double> score = opening.score();
    const std::string indent(2 * depth, ' ');
    add_row(fmt::format(kReportRow, indent + name, grouped(opening.games),
                        score ? fmt::format("{:.0f}%", 100 * *score) : "-", grouped(opening.wins_given_away),
                        grouped(opening.lost_early), remark));
    const std::size_t size = text_.size();
    // A single game's further moves would tell nothing more.
    const bool goes_on = depth == 0 || (opening.games > 1 && opening.result != Result::kLoss);
    for (const Opening& reply : opening.replies) {
      if (goes_on && is_shown(reply, opening))
        add(numbered_move(position, reply.move), reply, position.after(reply.move), depth + 1,
            remark_on(reply, opening, position));
    }
    if (text_.size() == size) add_examples(opening, indent + "    ");
  }

  void add_examples(const Opening& opening, const std::string& indent) {
    std::vector<Slip> slips = opening.earliest_slips(Slip::Kind::kGaveAwayWin, 1);
    for (const Slip& slip : opening.earliest_slips(Slip::Kind::kLostEarly, 1)) {
      const bool is_told = opening.result == Result::kLoss || (!slips.empty() && slips[0].played == slip.played &&
                                                               slips[0].position.repeats(slip.position));
      if (!is_told) slips.push_back(slip);
    }
    for (const Slip& slip : slips) {
      add_row(fmt::format("{}{} ({}game {})", indent, slip_text(slip),
                          files_.size() > 1 ? printable(files_[slip.file]) + ", " : "", slip.game));
    }
  }

  const analysis::OpeningTree& tree_;
  std::span<const std::string> files_;
  std::string text_;
};

Json slips_json(const Opening& opening, Slip::Kind kind, std::span<const std::string> files) {
  Json slips = Json::array();
  for (const Slip& slip : opening.earliest_slips(kind, kSlipsInJson)) {
    slips.push_back({{"file", files[slip.file]},
                     {"game", slip.game},
                     {"ply", slip.ply + 1},
                     {"fen", to_fen(slip.position)},
                     {"played", to_uci(slip.played)},
                     {"better", slip.better ? Json(to_uci(*slip.better)) : Json()},
                     {"text", slip_text(slip)}});
  }
  return slips;
}

}  // namespace

std::string report_text(const analysis::OpeningReport& report, std::string_view player,
                        std::span<const std::string> files) {
  std::string text;
  for (const analysis::OpeningTree& tree : report.trees()) {
    text += fmt::format("{} as {}, in {}\n\n{}\n", player.empty() ? "Everyone" : printable(player),
                        color_name(tree.color), tree.rules->name, TreeText(tree, files).text());
  }
  return text + fmt::format(
                    "\"Missed win\" counts the games in which a proved win was given away.\n"
                    "\"Lost early\" counts those that were lost by force by move {}, whatever their result.\n"
                    "Only what is proved counts, so the true numbers may be higher.\n",
                    analysis::kEarlyMoves);
}

Json opening_json(const Opening& opening, const Position& position, int depth, std::span<const std::string> files) {
  const std::optional<double> score = opening.score();
  Json json{{"fen", to_fen(position)},
            {"games", opening.games},
            {"wins", opening.wins},
            {"draws", opening.draws},
            {"losses", opening.losses},
            {"score", score ? Json(*score) : Json()},
            {"missed_win", opening.wins_given_away},
            {"lost_early", opening.lost_early},
            {"category", opening.result ? probe::wdl_name(probe::wdl_of(*opening.result)) : "unknown"},
            {"missed_win_examples", slips_json(opening, Slip::Kind::kGaveAwayWin, files)},
            {"lost_early_examples", slips_json(opening, Slip::Kind::kLostEarly, files)},
            {"has_replies", !opening.replies.empty()}};
  if (depth == 0) return json;
  Json replies = Json::array();
  for (const Opening& reply : opening.replies) {
    Json& entry = replies.emplace_back(Json{{"san", to_san(position, reply.move)},
                                            {"uci", to_uci(reply.move)},
                                            {"better", reply.better ? Json(to_san(position, *reply.better)) : Json()}});
    entry.update(opening_json(reply, position.after(reply.move), depth - 1, files));
  }
  json["replies"] = std::move(replies);
  return json;
}

Json trees_json(const analysis::OpeningReport& report, int depth, std::span<const std::string> files) {
  Json trees = Json::array();
  for (const analysis::OpeningTree& tree : report.trees()) {
    trees.emplace_back(Json{{"rules", tree.rules->name}, {"color", lower_cased(color_name(tree.color))}})
        .update(opening_json(tree.root, start_position(*tree.rules), depth, files));
  }
  return trees;
}

}  // namespace antibase::app
