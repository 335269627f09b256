// antibase train: chooses the exercises, which app/play/practice.h plays.
#include <fmt/format.h>

#include <random>

#include "analysis/find/condition_text.h"
#include "analysis/training/random_ending.h"
#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"
#include "app/play/practice.h"
#include "app/wording/advice.h"
#include "core/fen.h"
#include "core/position_text.h"
#include "core/words.h"
#include "game/saves/save_file.h"

namespace antibase::app {
namespace {

void build_if_missing(const Settings& settings, const TrainOptions& options, probe::Tablebase& tables,
                      const probe::TableId& table) {
  if (analysis::is_built_for_training(tables.store(), table)) return;
  const generator::BuildRequest request = generator::request_for(build_settings(settings, options.build), {table});
  try {
    build_with_progress(generator::make_plan(request), options.build, Consent::kAskIfLong);
  } catch (const probe::OutOfReach& refusal) {
    throw std::runtime_error(refusal_text(settings, options.build, refusal, request));
  }
  tables.rescan();
}

ExitStatus train_on_ending(const Settings& settings, const TrainOptions& options, engine::Prover& prover) {
  if (options.first_puzzle)
    throw InputError("--puzzle is for a file of puzzles, and " + quote(options.subject) + " is none");
  analysis::EndingRequest request{.material = settings.material(options.subject),
                                  .goal = options.draw ? Result::kDraw : Result::kWin,
                                  .only_move = options.only_move,
                                  .seed = options.seed ? *options.seed : std::random_device()()};
  if (options.length) request.length = analysis::parse_length("--length", *options.length);
  if (options.turn) request.turn = analysis::parse_turn("--turn", *options.turn);
  const analysis::ExerciseOptions rules{analysis::plies_to_hold(request.length), options.seconds};
  const generator::FolderScope scope = settings.scope();
  build_if_missing(settings, options, prover.tables(), scope.table(request.material));
  Practice practice(settings, prover, rules);
  while (practice.play(analysis::draw_ending(prover.tables(), scope, request, settings.threads()),
                       request.material.name()))
    ++request.seed;
  return ExitStatus::kDone;
}

ExitStatus train_on_puzzles(const Settings& settings, const TrainOptions& options, engine::Prover& prover) {
  if (options.draw || options.only_move || options.turn || options.seed)
    throw InputError("--draw, --only-move, --turn and --seed are for an ending, and not for a file of puzzles");
  const std::string& path = options.subject;
  if (std::filesystem::is_directory(path))
    throw InputError(path + " is a folder; name a file of puzzles, or a material");
  system::LineReader lines(about_file(path, [&path] { return game::open_save(path); }), kLongestFen);
  const std::optional<analysis::PlyRange> length =
      options.length ? std::optional(analysis::parse_length("--length", *options.length)) : std::nullopt;
  Practice practice(settings, prover, {analysis::plies_to_hold(length), options.seconds});
  ExitStatus status = ExitStatus::kDone;
  std::size_t number = 0;
  while (const std::optional<std::string> line = lines.next()) {
    if (is_remark(*line)) continue;
    if (++number == 1 && !is_meant_as_position(*line))
      throw InputError(path + " is not a file of positions; to make one from games, run antibase analyse --puzzles");
    if (number < options.first_puzzle) continue;
    try {
      const Position start = settings.positions(*line).back();
      const std::string_view source = epd_operand(*line, "id").value_or("");
      if (practice.play(start, fmt::format("Puzzle {}{}{}", number, source.empty() ? "" : ", from ", source))) continue;
      inform(fmt::format("To go on from here, add --puzzle {}.", number + (practice.has_ended_last() ? 1 : 0)));
      return status;
    } catch (const InputError& error) {
      complain(fmt::format("{}: line {}: {}", path, lines.line_number(), error.what()));
      status = ExitStatus::kBadInput;
    }
  }
  if (number < options.first_puzzle.value_or(1))
    throw InputError(fmt::format("{} has {}", path, counted(number, "puzzle", "puzzles")));
  inform("That was the last puzzle.");
  return status;
}

}  // namespace

ExitStatus run_train(const Settings& settings, const TrainOptions& options) {
  const engine::ProvingMemory memory = proving_memory(options.build.memory_bytes, settings.threads());
  probe::Tablebase tables(settings.folders(), memory.cache_bytes);
  engine::Prover prover(tables, settings.threads(), memory.search_bytes);
  return names_file(options.subject) ? train_on_puzzles(settings, options, prover)
                                     : train_on_ending(settings, options, prover);
}

}  // namespace antibase::app
