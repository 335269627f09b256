// antibase probe
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/advice.h"
#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/commands/probe_answer.h"
#include "app/game_files.h"
#include "core/fen.h"
#include "core/position_text.h"
#include "core/words.h"
#include "game/saves/save_file.h"
#include "system/line_reader.h"

namespace antibase {
namespace {

class ProbeSession {
 public:
  ProbeSession(const Settings& settings, const ProbeOptions& options)
      : settings_(settings), options_(options), store_(settings.folders(), cache_bytes()) {
    // A bad option is refused once, and not on every line.
    settings.rules();
    settings.board();
    if (options.generate) request_ = request_for(settings, options.build);
  }

  ExitStatus answer_game(const Game& game) {
    ProbeAnswer answer = answer_for(game.positions());
    answer.outcome = game.outcome();
    return show(answer, "");
  }

  // `place` starts each message.
  ExitStatus answer_text(std::string_view text, const std::string& place) {
    return show(answer_for(settings_.positions(text)), place);
  }

  ExitStatus answer_batch(LineReader lines) {
    ExitStatus gravest = ExitStatus::kDone;
    while (const std::optional<std::string> line = lines.next()) {
      if (is_remark(*line)) continue;
      const std::string place = fmt::format("line {}: ", lines.line_number());
      try {
        gravest = std::max(gravest, answer_text(*line, place));
      } catch (const InputError& error) {
        if (settings_.json) print_json({{"error", error.what()}});
        flush_output();
        complain(place + error.what());
        gravest = ExitStatus::kBadInput;
      }
    }
    return gravest;
  }

 private:
  ProbeAnswer answer_for(const std::vector<Position>& game) {
    // Tables may have been built since the last line.
    store_.rescan();
    const std::string build_error = options_.generate ? try_to_build_for(game.back()) : "";
    ProbeAnswer answer = answer_probe(settings_, store_, game, options_.line);
    if (!build_error.empty()) answer.reason = build_error;
    if (game.front().board().all_power_ups() == 0 && settings_.board().all_power_ups() != 0) {
      answer.warn("the FEN has none of the power-ups of --board, and the answer is for the FEN");
    }
    return answer;
  }

  ExitStatus show(const ProbeAnswer& answer, const std::string& place) {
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

  // Builds just the tables that probing runs into: a position with a capture does not need its own.
  // Returns what went wrong, if anything did.
  std::string try_to_build_for(const Position& position) try {
    std::set<FileId> tried;
    while (true) {
      BuildRequest request = request_;
      for (const Failure& failure : failures_of_probe(store_, position)) add_if_buildable(failure, tried, request);
      if (options_.line && request.tables.empty())
        add_if_buildable(best_line(store_, position).failure, tried, request);
      if (request.tables.empty()) return "";
      build_with_progress(make_plan(std::move(request)), options_.build, Consent::kAskIfLong);
      store_.rescan();
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    return with_advice(settings_, error);
  }

  static void add_if_buildable(const Failure& failure, std::set<FileId>& tried, BuildRequest& request) {
    const FileId& file = failure.file;
    const bool buildable = failure.fault == Fault::kMissingTable || failure.fault == Fault::kDamagedFile;
    const bool wanted = file.metric == Metric::kWdl || request.metrics.contains(file.metric);
    if (!buildable || !wanted || !tried.insert(file).second) return;
    if (failure.fault == Fault::kDamagedFile) request.damaged.insert(file);
    request.tables.push_back(file.table);
  }

  const Settings& settings_;
  const ProbeOptions& options_;
  BuildRequest request_;
  TableStore store_;
  bool answered_before_ = false;
};

// A game's title may seem a position too, and so does its one FEN tag.
bool starts_as_batch(const std::string& bytes) {
  constexpr int kLinesLookedAt = 50;
  LineReader lines(File(), kLongestFen, bytes);
  int positions = 0;
  int tags = 0;
  for (std::optional<std::string> line; lines.line_number() < kLinesLookedAt && (line = lines.next());) {
    const std::string_view text = trimmed(*line);
    const bool is_position = is_meant_as_position(text);
    if (!is_position && !is_remark(text) && (positions == 0 || text.starts_with('[') || text.starts_with("1.")))
      return false;
    positions += is_position ? 1 : 0;
    tags += text.starts_with('[') ? 1 : 0;
  }
  return positions > 0 && tags != 1;
}

ExitStatus probe_file(ProbeSession& session, const Settings& settings, const ProbeOptions& options) {
  const std::string& path = options.position;
  File file = about_file(path, [&path] { return open_save(path); });
  std::string bytes = about_file(path, [&file] { return read_save(file); });
  if (!options.game && (has_batch_extension(path) || starts_as_batch(bytes))) {
    return session.answer_batch(LineReader(std::move(file), kLongestFen, std::move(bytes)));
  }
  return session.answer_game(GameFile(path, bytes).load(options.game, settings).game);
}

}  // namespace

ExitStatus run_probe(const Settings& settings, const ProbeOptions& options) {
  ProbeSession session(settings, options);
  if (names_file(options.position)) return probe_file(session, settings, options);
  if (options.game) throw InputError("--game is for a file of games, and " + quote(options.position) + " is none");
  if (options.position != "-") return session.answer_text(options.position, "");
  return session.answer_batch(LineReader(File::standard_input(), kLongestFen));
}

}  // namespace antibase
