// The referee's side of the XBoard protocol. The engine is kept in force mode except while it is asked for a move.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/referee/player.h"

namespace antibase::game {
namespace {

// The protocol's wait for an engine that does not say when its features are done.
constexpr system::Milliseconds kFeatureWait{2000};

struct XboardFeature {
  std::string name;
  std::string value;
};

// Reads a list such as: ping=1 myname="Some Engine"
std::vector<XboardFeature> features_in(std::string_view text) {
  std::vector<XboardFeature> features;
  for (std::size_t sign = 0; (sign = text.find('=')) != std::string_view::npos;) {
    const std::string_view name = trimmed(text.substr(0, sign));
    const bool quoted = text.substr(sign + 1).starts_with('"');
    text.remove_prefix(sign + (quoted ? 2 : 1));
    const std::string_view value = text.substr(0, text.find(quoted ? '"' : ' '));
    text.remove_prefix(std::min(value.size() + 1, text.size()));
    features.push_back({std::string(name), std::string(value)});
  }
  return features;
}

bool is_supported(std::string_view feature, std::string_view value) {
  // The first list has the features that we support or may leave unused. We support those of the second only when off.
  return is_among(feature,
                  "done myname variants ping setboard usermove time memory smp egt option reuse debug playother draw "
                  "analyze pause nps exclude setscore") ||
         (value == "0" && is_among(feature, "san sigint sigterm colors ics name highlight"));
}

// From "move e2e4", or the older "1. ... e2e4". Else it is empty.
std::string_view move_in(Words words) {
  if (words.size() < 2) return {};
  if (words[0] == "move") return words[1];
  if (words[0].starts_with('.') || !without_move_number(words[0]).empty()) return {};
  if (words[0].ends_with("...")) return words[1];
  return words.size() > 2 && words[1] == "..." ? words[2] : "";
}

// The result that a line claims, in any of the protocol's words. Else it is empty.
std::string_view claim_in(Words words, Color own) {
  const auto win_for = [](Color color) { return result_text(Outcome{color}); };
  const std::string line = lower_cased(text_of(words));
  if (is_among(words[0], "1-0 0-1 1/2-1/2")) return words[0];
  for (const std::string_view defeat : {"resign", "computer resigns", "opponent mates"}) {
    if (line.starts_with(defeat)) return win_for(opponent(own));
  }
  if (line.starts_with("computer mates")) return win_for(own);
  for (const Color color : kColors) {
    const std::string name = lower_cased(color_name(color));
    if (line.starts_with(name + " resigns")) return win_for(opponent(color));
    if (line == name || line.starts_with(name + " mates")) return win_for(color);
  }
  return line == "draw" || line.starts_with("game is a draw") ? "1/2-1/2" : "";
}

class XBoardPlayer : public Player {
 public:
  using Player::Player;

  void handshake(const Rules& rules) override {
    send("xboard\nprotover 2");
    read_features();
    const std::vector<std::string_view> variants = split_words(features_["variants"], ", ");
    const auto lists = [&variants](std::string_view name) {
      return std::ranges::find(variants, name) != variants.end();
    };
    // Giveaway can stand in for antichess: they differ only in castling, and the position has no castling rights.
    variant_ = &rules == &kAntichess && !lists(rules.name) ? "giveaway" : rules.name;
    if (!lists(variant_)) throw InputError(fmt::format("it does not list {} among its variants", rules.name));
    if (!has("setboard")) throw InputError("it lacks the setboard feature");
    if (entrant().nodes) throw InputError("the XBoard protocol has no limit on nodes");
    wait_until_ready();
    for (const auto& [name, value] : entrant().options) send(option_command(name, value));
    if (const std::string error = wait_until_ready(); !error.empty()) throw InputError("it answered " + error);
  }

  void start_game(const Game& game) override {
    send(fmt::format("new\nvariant {}\nforce\neasy\npost\nsetboard {}", variant_, to_fen(game.start())));
    if (const std::optional<std::int64_t>& depth = entrant().depth) send(fmt::format("sd {}", *depth));
    plies_told_ = 0;
    period_ends_ = -1;
    last_move_.clear();
    wait_until_ready();
  }

  void ask_for_move(const Game& game) override {
    for (; plies_told_ < game.moves().size(); ++plies_told_) {
      const Move move = game.moves()[plies_told_].move;
      send((has("usermove") ? "usermove " : "") + (move.type() == Move::kPass ? "@@@@" : to_uci(move)));
    }
    tell_time(game);
    opinion_.clear();
    own_color_ = game.turn();
    send("go");
  }

  std::optional<Reply> await_move(system::Deadline deadline) override {
    std::string claim;
    while (const std::optional<std::string> line = receive(deadline)) {
      const std::vector<std::string_view> words = split_words(*line);
      if (words.empty()) continue;
      if (const std::string_view move = move_in(words); !move.empty()) {
        // Some engines give each move in both forms.
        if (move == last_move_ && (words[0] == "move") != said_move_) continue;
        said_move_ = words[0] == "move";
        last_move_ = move;
        ++plies_told_;
        send("force");
        return Reply{last_move_, opinion_};
      }
      // Some engines give the result in place of the move that would bring it about.
      const std::string_view result = claim_in(words, own_color_);
      if (result == result_text(Outcome{opponent(own_color_)})) return Reply{};
      if (!result.empty()) claim = *line;
      if (lower_cased(*line).starts_with("illegal move"))
        throw PlayerFault(Cause::kIllegalMove, "it refused a legal move: " + quote(*line));
      if (words.size() >= 4 && parse_integer(words[0]) && parse_integer(words[1])) {
        opinion_ = fmt::format("{:+.2f}/{}", parse_decimal(words[1]).value_or(0) / 100, words[0]);
      }
    }
    if (!claim.empty()) throw PlayerFault(Cause::kStall, "it made no move, and wrongly claimed " + quote(claim));
    return std::nullopt;
  }

  void end_game(const Game& game) override {
    send(fmt::format("result {} {{{}}}", result_text(game.outcome()), in_words(game.outcome().value_or(Outcome{}))));
  }

  // Without ping, the engine's last output of one game could be taken for that of the next.
  bool can_play_again() const override { return has("ping") && (!features_.contains("reuse") || has("reuse")); }

 private:
  bool has(const std::string& feature) const { return features_.contains(feature) && features_.at(feature) == "1"; }

  void read_features() {
    system::Deadline deadline = system::deadline_in(entrant().patience);
    while (!has("done")) {
      const std::optional<std::string> line = receive(deadline);
      if (!line && features_["variants"].empty()) throw PlayerFault(Cause::kStall, "it named no XBoard features");
      if (!line) return;
      if (!trimmed(*line).starts_with("feature ")) continue;
      for (const auto& [name, value] : features_in(trimmed(*line).substr(8))) {
        send((is_supported(name, value) ? "accepted " : "rejected ") + name);
        if (name == "option") options_.push_back(value.substr(0, value.find(" -")));
        features_[name] = value;
      }
      if (features_["done"].empty()) deadline = system::deadline_in(kFeatureWait);
    }
  }

  // The UCI names Hash, Threads, TablePath and SyzygyPath are translated to XBoard's own commands.
  std::string option_command(const std::string& name, const std::string& value) {
    const auto own = std::ranges::find_if(options_, [&](const std::string& one) {
      return equals_ignoring_case(without_spaces(one), without_spaces(name));
    });
    if (own != options_.end()) return fmt::format("option {}={}", *own, value);
    if (equals_ignoring_case(name, "Hash") && has("memory")) return "memory " + value;
    if (equals_ignoring_case(name, "Threads") && has("smp")) return "cores " + value;
    const std::string kind = equals_ignoring_case(name, "TablePath") ? "antibase" : "syzygy";
    const bool is_path = kind == "antibase" || equals_ignoring_case(name, "SyzygyPath");
    if (is_path && features_["egt"].find(kind) != std::string::npos) return fmt::format("egtpath {} {}", kind, value);
    throw InputError("it has no option " + quote(name));
  }

  // Returns the last error that the engine reported while it was awaited, if any.
  std::string wait_until_ready() {
    std::string error;
    if (!has("ping")) return error;
    const std::string pong = fmt::format("pong {}", ++pings_);
    send(fmt::format("ping {}", pings_));
    for (const system::Deadline deadline = system::deadline_in(entrant().patience);;) {
      const std::string line = receive_by(deadline, "pong");
      if (line.find(pong) != std::string::npos) return error;
      if (line.starts_with("Error")) error = line;
    }
  }

  // XBoard's time control has only one period, so it is sent again whenever a period starts.
  void tell_time(const Game& game) {
    const Color own = game.turn();
    const Period period = game.period(own);
    const system::Milliseconds time = game.time_for_move().value_or(entrant().patience);
    const int ends = period.moves > 0 ? static_cast<int>(game.moves().size() / 2) + period.moves : 0;
    if (std::exchange(period_ends_, ends) != ends) {
      const auto seconds = std::chrono::ceil<std::chrono::seconds>(game.is_timed(own) ? period.time : time).count();
      send(fmt::format("level {} {}:{:02} {}", period.moves, seconds / 60, seconds % 60,
                       seconds_text(period.increment)));
    }
    if (features_["time"] == "0") return;
    send(fmt::format("time {}\notim {}", time.count() / 10, game.clocks()[opponent(own)].count() / 10));
  }

  std::map<std::string, std::string> features_;
  std::vector<std::string> options_;
  std::string variant_;
  std::size_t plies_told_ = 0;
  int period_ends_ = -1;
  int pings_ = 0;
  std::string opinion_;
  Color own_color_ = kWhite;
  std::string last_move_;
  bool said_move_ = true;  // its last move came in the newer form
};

}  // namespace

std::unique_ptr<Player> make_xboard_player(const Entrant& entrant, const std::atomic<bool>* cancel) {
  return std::make_unique<XBoardPlayer>(entrant, cancel);
}

}  // namespace antibase::game
