// The referee's side of UCI.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/referee/player.h"

namespace antibase::game {
namespace {

std::optional<std::int64_t> number_after(Words words, std::string_view name) {
  const auto found = std::ranges::find(words, name);
  return found != words.end() && found + 1 != words.end() ? parse_integer(found[1]) : std::nullopt;
}

// Empty unless the line gives the best move's score.
std::string opinion_in(Words info) {
  const std::optional<std::int64_t> depth = number_after(info, "depth");
  if (!depth || number_after(info, "multipv").value_or(1) != 1) return "";
  if (const std::optional<std::int64_t> mate = number_after(info, "mate")) return fmt::format("#{}/{}", *mate, *depth);
  const std::optional<std::int64_t> centipawns = number_after(info, "cp");
  return centipawns ? fmt::format("{:+.2f}/{}", static_cast<double>(*centipawns) / 100, *depth) : "";
}

class UciPlayer : public Player {
 public:
  using Player::Player;

  void handshake(const Rules& rules) override {
    send("uci");
    std::set<std::string> options;
    bool has_rules = false;
    for (const system::Deadline deadline = system::deadline_in(entrant().patience);;) {
      const std::string line = receive_by(deadline, "uciok");
      const std::vector<std::string_view> words = split_words(line);
      if (!words.empty() && words[0] == "uciok") break;
      const bool refuses =
          line.find("Illegal move") != std::string::npos || line.find("nknown command") != std::string::npos;
      if (refuses && line.ends_with("uci")) throw InputError("it does not speak UCI; try proto=xboard");
      if (words.size() < 3 || words[0] != "option") continue;
      const auto type = std::find(words.begin() + 2, words.end(), "type");
      const std::string name = lower_cased(text_of({words.begin() + 2, type}));
      has_rules |= name == "uci_variant" && std::find(type, words.end(), rules.name) != words.end();
      options.insert(name);
    }
    if (!has_rules) throw InputError(fmt::format("it does not list {} under UCI_Variant", rules.name));
    send(fmt::format("setoption name UCI_Variant value {}", rules.name));
    for (const auto& [name, value] : entrant().options) {
      if (!options.contains(lower_cased(name))) throw InputError("it has no option " + quote(name));
      send(fmt::format("setoption name {} value {}", name, value));
    }
    if (const std::string error = wait_until_ready(); !error.empty()) throw InputError(error);
  }

  void start_game(const Game& /*game*/) override {
    send("ucinewgame");
    wait_until_ready();
  }

  void ask_for_move(const Game& game) override {
    std::string position = "position fen " + to_fen(game.start()) + (game.moves().empty() ? "" : " moves");
    for (const PlayedMove& played : game.moves()) position.append(" ").append(to_uci(played.move));
    std::string go = "go";
    for (const Color color : kColors) {
      if (!game.is_timed(color)) continue;
      // UCI's increment follows a move. Ours comes first, so it is already in the time.
      const system::Milliseconds increment = game.period(color).increment;
      go += fmt::format(" {0}time {1} {0}inc {2}", color == kWhite ? 'w' : 'b',
                        (game.clocks()[color] + increment).count(), increment.count());
    }
    if (const int moves = game.period(game.turn()).moves; moves > 0) go += fmt::format(" movestogo {}", moves);
    if (const std::optional<std::int64_t>& depth = entrant().depth) go += fmt::format(" depth {}", *depth);
    if (const std::optional<std::int64_t>& nodes = entrant().nodes) go += fmt::format(" nodes {}", *nodes);
    reply_ = {};
    send(position + '\n' + go);
  }

  std::optional<Reply> await_move(system::Deadline deadline) override {
    while (const std::optional<std::string> line = receive(deadline)) {
      const std::vector<std::string_view> words = split_words(*line);
      if (words.empty()) continue;
      if (words[0] == "bestmove") {
        reply_.move = words.size() > 1 ? words[1] : "(none)";
        return reply_;
      }
      if (std::string score_and_depth = opinion_in(words); !score_and_depth.empty())
        reply_.score_and_depth = std::move(score_and_depth);
      reply_.has_table_hits |= number_after(words, "tbhits").value_or(0) > 0;
    }
    return std::nullopt;
  }

  void end_game(const Game& /*game*/) override {}

 private:
  // Returns the last error that the engine reported while it was awaited, if any.
  std::string wait_until_ready() {
    constexpr std::string_view kError = "info string error: ";
    send("isready");
    std::string error;
    for (const system::Deadline deadline = system::deadline_in(entrant().patience);;) {
      const std::string line = receive_by(deadline, "readyok");
      if (trimmed(line) == "readyok") return error;
      if (line.starts_with(kError)) error = line.substr(kError.size());
    }
  }

  Reply reply_;  // as far as it has come
};

}  // namespace

std::unique_ptr<Player> make_uci_player(const Entrant& entrant, const std::atomic<bool>* cancel) {
  return std::make_unique<UciPlayer>(entrant, cancel);
}

}  // namespace antibase::game
