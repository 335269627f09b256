// antibase probe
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
#include "generator/plan/choice.h"
#include "system/terminal.h"

namespace antibase {
namespace {

class ProbeSession {
 public:
  ProbeSession(const Settings& settings, const ProbeOptions& options)
      : settings_(settings),
        options_(options),
        tables_(settings.folders(), options.search_seconds > 0
                                        ? proving_memory(options.build.memory, settings.threads()).cache_bytes
                                        : cache_bytes()) {
    if (options.generate) request_ = request_for(settings, options.build);
  }

  ExitStatus answer(const AskedPosition& asked) {
    const bool is_watched = !asked.is_in_batch() && !settings_.json && is_terminal(stdout);
    ProbeAnswer answer = answer_for(asked.game, options_.search_seconds.value_or(is_watched ? kUnaskedSeconds : 0));
    if (asked.outcome) answer.outcome = asked.outcome;
    return show(answer, asked);
  }

 private:
  static constexpr double kUnaskedSeconds = 1;

  ProbeAnswer answer_for(std::span<const Position> game, double search_seconds) {
    // Tables may have been built since the last line.
    tables_.rescan();
    const std::string build_error = options_.generate ? try_to_build_for(game.back()) : "";
    ProbeAnswer answer = answer_probe(settings_, tables_, game, options_.line);
    if (search_seconds > 0 && answer.is_worth_a_search) {
      answer = answer_by_search(settings_, tables_, game, options_, search_seconds);
    } else if (answer.is_worth_a_search && !settings_.json) {
      answer.reason += "; or look for a proof with --search SECONDS";
    }
    if (!build_error.empty()) answer.reason = build_error;
    if (game.front().board().all_power_ups() == 0 && settings_.board().all_power_ups() != 0) {
      answer.warn("the FEN has none of the power-ups of --board, and the answer is for the FEN");
    }
    return answer;
  }

  ExitStatus show(const ProbeAnswer& answer, const AskedPosition& asked) {
    if (settings_.json) {
      print_json(to_json(answer));
    } else {
      print((std::exchange(answered_before_, true) ? "\n" : "") + to_text(answer));
    }
    flush_output();
    for (const std::string& fault : answer.passed_over) warn_once(fault);
    if (!answer.warning.empty()) complain(asked.place + "warning: " + answer.warning);
    if (!answer.reason.empty())
      complain(asked.place + (asked.is_in_batch() || settings_.json ? answer.reason : priced_reason(answer)));
    return answer.reason.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

  // Pricing a table takes a while, so it is done only for a person who has the answer already.
  std::string priced_reason(const ProbeAnswer& answer) const {
    std::string reason = answer.reason;
    if (answer.failure.fault != Fault::kMissingTable) return reason;
    const std::string unpriced = with_advice(settings_, store_, answer.failure);
    const std::size_t place = reason.find(unpriced);
    if (place == std::string::npos) return reason;
    return reason.replace(place, unpriced.size(), with_advice(settings_, store_, answer.failure, Pricing::kPriced));
  }

  // Builds just the tables that probing runs into: a position with a capture does not need its own.
  // Returns what went wrong, if anything did.
  std::string try_to_build_for(const Position& position) {
    std::set<FileId> tried;
    BuildRequest request;
    try {
      while (!(request = next_request(position, tried)).tables.empty()) {
        build_with_progress(make_plan(request), options_.build, Consent::kAskIfLong);
        store_.rescan();
      }
      return "";
    } catch (const Interrupted&) {
      throw;
    } catch (const OutOfReach& refusal) {
      return with_advice(settings_, refusal, request, metrics_for(options_.build, /*is_partial=*/true));
    } catch (const std::runtime_error& error) {
      return with_advice(settings_, error);
    }
  }

  BuildRequest next_request(const Position& position, std::set<FileId>& tried) {
    BuildRequest request = request_;
    std::vector<TableId> tables;
    const auto add_if_buildable = [&](const Failure& failure) {
      const FileId& file = failure.file;
      const bool buildable = failure.fault == Fault::kMissingTable || failure.fault == Fault::kDamagedFile;
      const bool wanted = file.metric == Metric::kWdl || request.metrics.contains(file.metric);
      if (!buildable || !wanted || !tried.insert(file).second) return;
      if (failure.fault == Fault::kDamagedFile) request.damaged.insert(file);
      tables.push_back(file.table);
    };
    // The tables after a spawn are among those that the position's own leads to, unless that is to be partial.
    std::ranges::for_each(failures_of_probe(store_, position, Spawns::kLeftOut), add_if_buildable);
    if (!options_.build.partial && probe_wdl(store_, position).failure().fault == Fault::kUndecided) {
      for (const TableId& table : tables_for(position)) add_if_buildable({Fault::kMissingTable, {table}});
    }
    if (tables.empty())
      std::ranges::for_each(failures_of_probe(store_, position, Spawns::kWithinLimit), add_if_buildable);
    if (options_.line && tables.empty()) add_if_buildable(best_line(store_, position).failure);
    ask_for_tables(request, std::move(tables), options_.build);
    return request;
  }

  const Settings& settings_;
  const ProbeOptions& options_;
  BuildRequest request_;
  Tables tables_;
  TableStore& store_ = tables_.store();
  bool answered_before_ = false;
};

}  // namespace

ExitStatus run_probe(const Settings& settings, const ProbeOptions& options) {
  ProbeSession session(settings, options);
  return answer_each(settings, options.position, options.game,
                     [&session](const AskedPosition& asked) { return session.answer(asked); });
}

}  // namespace antibase
