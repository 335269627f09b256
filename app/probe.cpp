// antibase probe
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/building.h"
#include "app/commands.h"
#include "app/line_reader.h"
#include "app/probe_answer.h"
#include "app/required_file.h"
#include "core/fen.h"
#include "core/input_error.h"

namespace antibase {
namespace {

constexpr std::size_t kCacheBytes = std::size_t{256} << 20;

class ProbeSession {
 public:
  ProbeSession(const Settings& settings, const ProbeOptions& options)
      : settings_(settings),
        options_(options),
        rules_(settings.rules()),
        board_(settings.board()),
        store_({settings.folder()}, kCacheBytes) {
    if (options.generate) request_ = request_for(settings, options.build);
  }

  // `place` starts each message. Throws InputError, and what building throws.
  ExitStatus answer(std::string_view fen, const std::string& place) {
    const Position position = parse_fen(fen, rules_);
    if (settings_.board_text && position.board().holes != board_.holes) {
      throw InputError(
          "the FEN's holes are not those of --board; probe takes the board from the FEN, where * marks a hole");
    }
    if (options_.generate) build_for(position);
    ProbeAnswer answer{position, analyse(store_, position), {}, {}, {}};
    const Failure failure = answer.analysis.verdict.failure;
    if (is_file_fault(failure.fault)) answer.analysis.verdict = {};
    if (failure) answer.reason = failure_text(settings_, store_, failure);
    if (position.in_check(opponent(position.turn())))
      answer.warning = "the side not to move is in check, which only a power-up can bring about";
    if (options_.line) answer.line = best_line(store_, position);

    if (settings_.json) {
      print_json(to_json(answer));
    } else {
      print((std::exchange(answered_before_, true) ? "\n" : "") + to_text(answer));
    }
    flush_output();
    if (!answer.warning.empty()) complain(place + "warning: " + answer.warning);
    if (failure) complain(place + answer.reason);
    return failure ? ExitStatus::kNotDone : ExitStatus::kDone;
  }

 private:
  // Builds just the tables that probing runs into. A position with a capture does not need its own.
  void build_for(const Position& position) {
    std::set<TableId> built;
    while (true) {
      request_.tables.clear();
      add_missing(position, built);
      for (const Move move : legal_moves(position)) add_missing(position.after(move), built);
      if (request_.tables.empty()) return;
      build_with_progress(make_plan(request_), options_.build);
      store_.rescan();
    }
  }

  void add_missing(const Position& position, std::set<TableId>& built) {
    for (const Metric metric : kMetrics) {
      if (metric != Metric::kWdl && !request_.metrics[static_cast<int>(metric)]) continue;
      Prober prober(store_);
      if (metric == Metric::kWdl) prober.wdl(position);
      if (metric == Metric::kDtz) prober.dtz(position);
      if (metric == Metric::kDtw) prober.dtw(position);
      const Failure& failure = prober.failure();
      const bool buildable = failure.fault == Fault::kMissingTable || failure.fault == Fault::kDamagedFile;
      if (buildable && built.insert(failure.file.table).second) request_.tables.push_back(failure.file.table);
    }
  }

  const Settings& settings_;
  const ProbeOptions& options_;
  const Rules& rules_;
  const Board board_;
  BuildRequest request_;
  TableStore store_;
  bool answered_before_ = false;
};

}  // namespace

ExitStatus run_probe(const Settings& settings, const ProbeOptions& options) {
  ProbeSession session(settings, options);
  if (options.fen != "-") return session.answer(options.fen, "");

  ExitStatus gravest = ExitStatus::kDone;
  LineReader lines(stdin, kLongestFen);
  while (const std::optional<std::string> line = lines.next()) {
    const std::string place = fmt::format("line {}: ", lines.line_number());
    const auto refuse = [&](const std::exception& error, ExitStatus status) {
      if (settings.json) print_json({{"error", error.what()}});
      flush_output();
      complain(place + error.what());
      gravest = std::max(gravest, status);
    };
    try {
      gravest = std::max(gravest, session.answer(*line, place));
    } catch (const InputError& error) {
      refuse(error, ExitStatus::kBadInput);
    } catch (const OutOfReach& error) {
      refuse(error, ExitStatus::kNotDone);
    }
  }
  return gravest;
}

}  // namespace antibase
