// antibase prove
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/proving/long_proof.h"
#include "app/commands/asked_positions.h"
#include "app/commands/hint_file.h"
#include "app/commands/proving.h"
#include "app/output.h"
#include "app/wording/advice.h"
#include "app/wording/diagram.h"
#include "app/wording/standing.h"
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

std::string proof_text(std::span<const Position> game, const analysis::LongProofAnswer& answer, double seconds) {
  std::string text =
      fmt::format("{}\n{}\n{}\n", diagram(game.back()), to_fen(game.back()), proved_verdict(game, answer));
  if (answer.line.size() > 1) text += "Main line: " + game::line_text(game.back(), answer.line) + '\n';
  if (answer.basis == Basis::kTables) text += "The tables have this position.\n";
  if (answer.basis == Basis::kStoredProof)
    text += answer.nodes > 0 ? "Another process has finished the proof.\n" : "A stored proof has this position.\n";
  if (answer.basis != Basis::kSearch) return text;
  const std::string size =
      fmt::format("The proof has {}{}, and took ", counted(answer.positions, "position", "positions"),
                  answer.has_parts ? " beyond those of its parts" : "");
  text += fmt::format("{}{} in {}{}.\n", answer.result ? size : "Searched ", counted(answer.nodes, "node", "nodes"),
                      duration_text(seconds), answer.resumed ? ", after the saved work" : "");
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
        hints_(options.hints ? read_hints(settings, *options.hints) : analysis::Hints()),
        memory_(proving_memory(options.memory_bytes, settings.threads())),
        tables_(settings.folders(), memory_.cache_bytes) {}

  ExitStatus answer(const AskedPosition& asked) {
    // Signals are trapped only during a search, so that Ctrl-C still ends the program while it waits for input.
    const system::SignalTrap trap;
    tables_.rescan();
    if (options_.hints && !asked.is_in_batch() && !hints_.covers(asked.game.back()))
      warn_once(fmt::format("no game in {} has a move in this position, under these rules", *options_.hints));
    ProgressDisplay display;
    analysis::LongProofAnswer answer;
    std::string failure;
    try {
      answer = analysis::prove_at_length(tables_, asked.game, request_for(display));
    } catch (const std::runtime_error& error) {
      if (!asked.is_in_batch()) throw;
      failure = with_advice(settings_, error);
    }
    display.clear();
    print_answer(asked, answer, display.seconds());
    return explain(asked, answer, failure);
  }

 private:
  analysis::LongProofRequest request_for(ProgressDisplay& display) const {
    const auto show = [&display](const std::function<analysis::Standing()>& standing,
                                 const std::optional<system::WriteError>& save_error) {
      warn_of_save_error(display, save_error);
      display.update([&standing] { return standing_line(standing()); });
    };
    analysis::LongProofRequest request{.limits = {.stop = &system::SignalTrap::stop_flag()},
                                       .threads = settings_.threads(),
                                       .memory_bytes = memory_.search_bytes,
                                       .save = options_.save,
                                       .attacker = options_.attacker,
                                       .hints = &hints_,
                                       .on_progress = show};
    if (options_.seconds) request.limits.deadline = system::deadline_in(system::time_of(*options_.seconds));
    return request;
  }

  // A batch leaves out the standing, since pricing its tables may take longer than a line's search.
  void print_answer(const AskedPosition& asked, const analysis::LongProofAnswer& answer, double seconds) {
    const Position& root = asked.game.back();
    const analysis::Standing* const standing = answer.standing && !asked.is_in_batch() ? &*answer.standing : nullptr;
    if (settings_.json) {
      Json json = proof_json(root, answer, seconds);
      if (standing != nullptr) json["standing"] = standing_json(settings_, *standing);
      print_json(json);
    } else {
      print((std::exchange(answered_before_, true) ? "\n" : "") + proof_text(asked.game, answer, seconds));
      if (standing != nullptr) print(standing_text(settings_, *standing, static_cast<double>(answer.nodes) / seconds));
      if (answer.has_parts) {
        print(fmt::format("Make one file of it and its parts with: antibase proofs merge '{}' --rules {}{}\n",
                          to_fen(root), root.rules().name, settings_.folder_argument()));
      }
    }
    flush_output();
  }

  ExitStatus explain(const AskedPosition& asked, const analysis::LongProofAnswer& answer, std::string failure) const {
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
    if (answer.is_exhausted && options_.attacker)
      failure = fmt::format("the search has no line left to try for {}; without --for it may prove another result",
                            color_name(*options_.attacker));
    if (failure.empty() && !answer.result) failure = std::string("the time ran out before a proof was found; ") + kept;
    if (!failure.empty()) complain(asked.place + failure);
    if (answer.result && answer.basis == Basis::kSearch && options_.save && answer.saved.empty()) {
      complain(asked.place + "this draw rests on the halfmove clock or the game's history, so it is not stored");
    }
    return answer.result ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

  const Settings& settings_;
  const ProveOptions& options_;
  const analysis::Hints hints_;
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
