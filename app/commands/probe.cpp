// antibase probe
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/searched_answer.h"
#include "app/commands/asked_positions.h"
#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/commands/proving.h"
#include "app/wording/advice.h"
#include "app/wording/answer.h"
#include "core/notation.h"
#include "generator/position_requests.h"
#include "system/signal_trap.h"
#include "system/terminal.h"

namespace antibase::app {
namespace {

class ProbeSession {
 public:
  ProbeSession(const Settings& settings, const ProbeOptions& options)
      : settings_(settings),
        options_(options),
        tables_(settings.folders(), options.search_seconds > 0
                                        ? proving_memory(options.build.memory_bytes, settings.threads()).cache_bytes
                                        : cache_bytes()) {
    if (options.generate) build_ = build_settings(settings, options.build);
  }

  ExitStatus answer(const AskedPosition& asked) {
    const bool is_watched = !asked.is_in_batch() && !settings_.json && system::is_terminal(stdout);
    WordedAnswer answer =
        answer_for(asked.game, options_.search_seconds.value_or(is_watched ? kDefaultSearchSeconds : 0));
    if (asked.outcome) answer.outcome = asked.outcome;
    return show(answer, asked);
  }

 private:
  static constexpr double kDefaultSearchSeconds = 1;

  WordedAnswer answer_for(std::span<const Position> game, double search_seconds) {
    // Tables may have been built since the last line.
    tables_.rescan();
    const std::string build_error = options_.generate ? try_to_build_for(game.back()) : "";
    WordedAnswer answer(settings_, store_, tables_.answer(game, {.with_line = options_.line}));
    if (search_seconds > 0 && answer.is_worth_a_search()) {
      answer = search(game, search_seconds);
    } else if (answer.is_worth_a_search() && !settings_.json) {
      answer.reason += "; or look for a proof with --search SECONDS";
    }
    if (!build_error.empty()) answer.reason = build_error;
    if (game.front().board().all_power_ups() == 0 && settings_.board().all_power_ups() != 0) {
      answer.warn("the FEN has none of the power-ups of --board, and the answer is for the FEN");
    }
    return answer;
  }

  WordedAnswer search(std::span<const Position> game, double seconds) {
    ProgressDisplay display;
    const analysis::SearchedAnswer searched = analysis::answer_by_search(
        tables_, game,
        {.seconds = seconds,
         .threads = settings_.threads(),
         .memory_bytes = proving_memory(options_.build.memory_bytes, settings_.threads()).search_bytes,
         .with_line = options_.line,
         .on_progress = [&](const engine::ProofProgress& progress) {
           show_proof_progress(display, game.back(), progress);
         }});
    WordedAnswer answer(settings_, store_, searched.answer);
    answer.estimate = searched.estimate;
    if (searched.holding_move) {
      answer.reason = fmt::format(
          "{} holds a draw at this clock, after these moves, but only a table tells a draw from a cursed win; {}",
          to_san(answer.position, *searched.holding_move), answer.reason);
    } else if (searched.estimate) {
      answer.reason = fmt::format("a search of {} proved nothing, and antibase prove goes on for longer; {}",
                                  duration_text(seconds), answer.reason);
    }
    return answer;
  }

  ExitStatus show(const WordedAnswer& answer, const AskedPosition& asked) {
    if (settings_.json) {
      print_json(to_json(answer));
    } else {
      print((std::exchange(answered_before_, true) ? "\n" : "") + to_text(answer));
    }
    flush_output();
    for (const std::string& fault : answer.proof_warnings) warn_once(fault);
    if (!answer.warning.empty()) complain(asked.place + "warning: " + answer.warning);
    if (!answer.reason.empty())
      complain(asked.place + (asked.is_in_batch() || settings_.json ? answer.reason : priced_reason(answer)));
    return answer.reason.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

  // Adds the cost of building a missing table to the reason. Estimating that takes a while, so it is done after the
  // answer is printed, and not for a batch or for JSON.
  std::string priced_reason(const WordedAnswer& answer) const {
    std::string reason = answer.reason;
    if (answer.failure.fault != probe::Fault::kMissingTable) return reason;
    const std::string unpriced = with_advice(settings_, store_, answer.failure);
    const std::size_t place = reason.find(unpriced);
    if (place == std::string::npos) return reason;
    return reason.replace(place, unpriced.size(), with_advice(settings_, store_, answer.failure, Pricing::kPriced));
  }

  // Builds the tables that the position needs. Returns the error message, or an empty string on success.
  std::string try_to_build_for(const Position& position) {
    generator::BuildRequest latest;
    try {
      generator::build_to_answer(
          build_, store_, position,
          options_.line ? generator::Answering::kBestLineToo : generator::Answering::kPositionAndMoves,
          [&](const generator::BuildRequest& request) {
            latest = request;
            build_with_progress(generator::make_plan(request), options_.build, Consent::kAskIfLong);
          });
      return "";
    } catch (const system::Interrupted&) {
      throw;
    } catch (const probe::OutOfReach& refusal) {
      return refusal_text(settings_, options_.build, refusal, latest);
    } catch (const std::runtime_error& error) {
      return with_advice(settings_, error);
    }
  }

  const Settings& settings_;
  const ProbeOptions& options_;
  generator::BuildSettings build_;
  probe::Tablebase tables_;
  probe::TableStore& store_ = tables_.store();
  bool answered_before_ = false;
};

}  // namespace

ExitStatus run_probe(const Settings& settings, const ProbeOptions& options) {
  ProbeSession session(settings, options);
  return answer_each(settings, options.position, options.game,
                     [&session](const AskedPosition& asked) { return session.answer(asked); });
}

}  // namespace antibase::app
