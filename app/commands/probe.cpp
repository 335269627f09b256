// antibase probe
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/advice.h"
#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/commands/probe_answer.h"
#include "app/play/play.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/words.h"
#include "game/saves/save.h"
#include "system/line_reader.h"

namespace antibase {
namespace {

// A file that is not there is told from a bad FEN by its extension.
bool names_file(const std::string& text) {
  std::error_code absent;
  return text != "-" && (std::filesystem::exists(text, absent) || has_save_extension(text));
}

class ProbeSession {
 public:
  ProbeSession(const Settings& settings, const ProbeOptions& options)
      : settings_(settings), options_(options), store_({settings.folder()}, cache_bytes()) {
    // A bad option is refused once, and not on every line.
    settings.rules();
    settings.board();
    if (options.generate) request_ = request_for(settings, options.build);
  }

  // For the game's last position. `place` starts each message.
  ExitStatus answer(const std::vector<Position>& game, const std::string& place) {
    const Position& position = game.back();
    // Tables may have been built since the last line.
    store_.rescan();
    const std::string build_error = options_.generate ? try_to_build_for(position) : "";
    ProbeAnswer answer{
        position, analyse(store_, position, std::span(game).first(game.size() - 1)), build_error, {}, {}};
    Failure failure = answer.analysis.verdict.failure;
    if (is_file_fault(failure.fault)) answer.analysis.verdict = {};
    if (options_.line) {
      const Line line = best_line(store_, position);
      answer.line = line.moves;
      if (!failure) failure = line.failure;
    }
    if (failure && build_error.empty()) answer.reason = with_advice(settings_, store_, failure);
    answer.warning = warning_for(answer);

    if (settings_.json) {
      print_json(to_json(answer));
    } else {
      print((std::exchange(answered_before_, true) ? "\n" : "") + to_text(answer));
    }
    flush_output();
    if (!answer.warning.empty()) complain(place + "warning: " + answer.warning);
    if (!answer.reason.empty()) complain(place + answer.reason);
    return answer.reason.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

 private:
  std::string warning_for(const ProbeAnswer& answer) {
    const Position& position = answer.position;
    std::vector<std::string> warnings;
    if (position.in_check(opponent(position.turn()))) {
      warnings.emplace_back("the side not to move is in check, which only a power-up can bring about");
    }
    if (position.board().all_power_ups() == 0 && settings_.board().all_power_ups() != 0) {
      warnings.emplace_back("the FEN has none of the power-ups of --board, and the answer is for the FEN");
    }
    const Verdict& verdict = answer.analysis.verdict;
    if (verdict.category > Wdl::kDraw && !verdict.dtz) {
      warnings.push_back("the first move may make no progress, because " +
                         with_advice(settings_, store_, dtz_failure(store_, position, answer.analysis)));
    }
    return fmt::to_string(fmt::join(warnings, "; "));
  }

  // Builds just the tables that probing runs into: a position with a capture does not need its own.
  // Returns what went wrong, if anything did.
  std::string try_to_build_for(const Position& position) try {
    std::set<FileId> tried;
    while (true) {
      request_.tables.clear();
      add_missing(position, tried);
      for (const Move move : legal_moves(position)) add_missing(position.after(move), tried);
      if (options_.line && request_.tables.empty()) add_if_buildable(best_line(store_, position).failure, tried);
      if (request_.tables.empty()) return "";
      build_with_progress(make_plan(request_), options_.build);
      store_.rescan();
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    return with_advice(settings_, error);
  }

  void add_missing(const Position& position, std::set<FileId>& tried) {
    add_if_buildable(probe_wdl(store_, position).failure(), tried);
    add_if_buildable(probe_dtz(store_, position).failure(), tried);
    add_if_buildable(probe_dtw(store_, position).failure(), tried);
  }

  void add_if_buildable(const Failure& failure, std::set<FileId>& tried) {
    const FileId& file = failure.file;
    const bool buildable = failure.fault == Fault::kMissingTable || failure.fault == Fault::kDamagedFile;
    const bool wanted = file.metric == Metric::kWdl || request_.metrics.contains(file.metric);
    if (!buildable || !wanted || !tried.insert(file).second) return;
    // The planner reads only headers, and would take a file with damage inside for a whole one.
    if (failure.fault == Fault::kDamagedFile) std::filesystem::remove(request_.folder / file.path());
    request_.tables.push_back(file.table);
  }

  const Settings& settings_;
  const ProbeOptions& options_;
  BuildRequest request_;
  TableStore store_;
  bool answered_before_ = false;
};

}  // namespace

ExitStatus run_probe(const Settings& settings, const ProbeOptions& options) {
  ProbeSession session(settings, options);
  if (names_file(options.fen)) return session.answer(load_saved_game(settings, options.fen).game.positions(), "");
  if (options.fen != "-") return session.answer({settings.position(options.fen)}, "");

  ExitStatus gravest = ExitStatus::kDone;
  LineReader lines(File::standard_input(), kLongestFen);
  while (const std::optional<std::string> line = lines.next()) {
    const std::string place = fmt::format("line {}: ", lines.line_number());
    try {
      gravest = std::max(gravest, session.answer({settings.position(*line)}, place));
    } catch (const InputError& error) {
      if (settings.json) print_json({{"error", error.what()}});
      flush_output();
      complain(place + error.what());
      gravest = ExitStatus::kBadInput;
    }
  }
  return gravest;
}

}  // namespace antibase
