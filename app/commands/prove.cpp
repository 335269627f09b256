// antibase prove
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/asked_positions.h"
#include "app/commands/proving.h"
#include "app/output.h"
#include "app/wording/advice.h"
#include "app/wording/diagram.h"
#include "core/fen.h"
#include "core/notation.h"
#include "game/saves/pgn.h"
#include "generator/plan/costs.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

using Basis = engine::ProofAnswer::Basis;

Json proof_json(const Position& position, const engine::ProofAnswer& answer, double seconds) {
  Json line = Json::array();
  for (const Move move : answer.line) line.push_back(to_uci(move));
  return {{"category", answer.result ? probe::wdl_name(probe::wdl_of(*answer.result)) : "unknown"},
          {"move", line.empty() ? Json() : line[0]},
          {"source", answer.result ? Json(answer.source_name()) : Json()},
          {"proof_positions", answer.positions},
          {"nodes", answer.nodes},
          {"seconds", seconds},
          {"fen", to_fen(position)},
          {"line", line},
          {"saved", answer.saved.empty() ? Json() : Json(answer.saved.string())}};
}

std::string proved_verdict(std::span<const Position> game, const engine::ProofAnswer& answer) {
  const Position& position = game.back();
  if (const std::optional<Outcome> outcome = outcome_of(game)) return "The game is over. " + in_words(*outcome) + '.';
  const std::string to_move = fmt::format("{} to move. ", color_name(position.turn()));
  if (!answer.result) return to_move + "The result is unknown.";
  if (answer.line.empty()) return to_move + "The game is a draw, but the tables that show how to hold it are missing.";
  const std::string move = to_san(position, answer.line.front());
  if (answer.result == Result::kDraw) return fmt::format("{}The game is a draw, which {} holds.", to_move, move);
  if (answer.result == Result::kWin)
    return fmt::format("{}{} wins with {}.", to_move, color_name(position.turn()), move);
  return fmt::format("{}{} wins.", to_move, color_name(opponent(position.turn())));
}

std::string proof_text(std::span<const Position> game, const engine::ProofAnswer& answer, double seconds) {
  std::string text =
      fmt::format("{}\n{}\n{}\n", diagram(game.back()), to_fen(game.back()), proved_verdict(game, answer));
  if (answer.line.size() > 1) text += "Main line: " + game::line_text(game.back(), answer.line) + '\n';
  if (answer.basis == Basis::kTables) text += "The tables have this position.\n";
  if (answer.basis == Basis::kStoredProof) text += "A stored proof has this position.\n";
  if (answer.basis != Basis::kSearch) return text;
  text += fmt::format(
      "{}{} in {}{}.\n",
      answer.result ? "The proof has " + counted(answer.positions, "position", "positions") + ", and took "
                    : "Searched ",
      counted(answer.nodes, "node", "nodes"), duration_text(seconds), answer.resumed ? ", after the saved work" : "");
  if (answer.result && !answer.saved.empty()) {
    text += fmt::format("Saved as {} ({}).\n", answer.saved.string(),
                        generator::size_text(std::filesystem::file_size(answer.saved)));
  }
  return text;
}

class ProveSession {
 public:
  ProveSession(const Settings& settings, const ProveOptions& options)
      : settings_(settings),
        options_(options),
        memory_(proving_memory(options.memory_bytes, settings.threads())),
        tables_(settings.folders(), memory_.cache_bytes) {}

  ExitStatus answer(const AskedPosition& asked) {
    // Signals are trapped only during a search, so that Ctrl-C still ends the program while it waits for input.
    const system::SignalTrap trap;
    tables_.rescan();
    ProgressDisplay display;
    engine::Prover prover(tables_, settings_.threads(), memory_.search_bytes);
    engine::ProofAnswer answer;
    std::string failure;
    engine::ProofRequest request{.limits = {.stop = &system::SignalTrap::stop_flag()},
                                 .save = options_.save,
                                 .on_progress = [&](const engine::ProofProgress& progress) {
                                   show_proof_progress(display, asked.game.back(), progress);
                                 }};
    if (options_.seconds) request.limits.deadline = system::deadline_in(system::time_of(*options_.seconds));
    try {
      answer = prover.prove(asked.game, request);
    } catch (const std::runtime_error& error) {
      if (!asked.is_in_batch()) throw;
      failure = with_advice(settings_, error);
    }
    display.clear();
    if (settings_.json) {
      print_json(proof_json(asked.game.back(), answer, display.seconds()));
    } else {
      print((std::exchange(answered_before_, true) ? "\n" : "") + proof_text(asked.game, answer, display.seconds()));
    }
    flush_output();
    for (const probe::FileError& fault : answer.passed_over) warn_once(with_advice(settings_, fault));
    if (answer.save_error) {
      complain(asked.place + fmt::format("{}, so the {} is not saved; {}", answer.save_error->what(),
                                         answer.result ? "proof" : "work",
                                         system::is_out_of_space(answer.save_error->cause())
                                             ? "make room, and run the command again"
                                             : "choose another folder with --dir"));
      system::SignalTrap::check("nothing more was saved");
      return ExitStatus::kNotDone;
    }
    const char* const kept = options_.save ? "the work is kept, and the same command goes on with it"
                                           : "with --save the work would be kept for next time";
    system::SignalTrap::check(kept);
    if (failure.empty() && !answer.result) failure = std::string("the time ran out before a proof was found; ") + kept;
    if (!failure.empty()) complain(asked.place + failure);
    if (answer.result && answer.basis == Basis::kSearch && options_.save && answer.saved.empty()) {
      complain(asked.place + "this draw rests on the halfmove clock or the game's history, so it is not stored");
    }
    return answer.result ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

 private:
  const Settings& settings_;
  const ProveOptions& options_;
  const engine::ProvingMemory memory_;
  probe::Tablebase tables_;
  bool answered_before_ = false;
};

}  // namespace

ExitStatus run_prove(const Settings& settings, const ProveOptions& options) {
  ProveSession session(settings, options);
  return answer_each(settings, options.position, options.game,
                     [&session](const AskedPosition& asked) { return session.answer(asked); });
}

}  // namespace antibase::app
