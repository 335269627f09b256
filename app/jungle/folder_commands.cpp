// antibase jungle generate, stats, dump and verify
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/jungle/commands.h"
#include "app/jungle/wording.h"
#include "app/progress_display.h"
#include "core/input_error.h"
#include "generator/plan/costs.h"
#include "jungle/notation.h"
#include "jungle/solver/generate.h"
#include "jungle/tables/reports.h"
#include "jungle/tables/verify.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

std::vector<jungle::Material> named_materials(const JungleOptions& options) {
  std::vector<jungle::Material> materials(options.words.size());
  std::ranges::transform(options.words, materials.begin(), jungle::Material::parse);
  return materials;
}

std::vector<jungle::Material> chosen_materials(const JungleOptions& options) {
  if (options.pieces) return jungle::materials_of(*options.pieces);
  if (options.words.empty()) throw InputError("name a material, as in RLvE, or give --pieces");
  return named_materials(options);
}

std::runtime_error advised(const Settings& settings, const JungleOptions& options, const jungle::MissingTable& error) {
  std::vector<std::string> words;
  for (const jungle::Material material : named_materials(options)) words.push_back(material.name());
  if (options.pieces) words.push_back(fmt::format("--pieces {}", *options.pieces));
  return std::runtime_error(fmt::format("{}; build it with {}", error.what(),
                                        jungle_build_command(settings, fmt::format("{}", fmt::join(words, " ")))));
}

std::string dump_line(const jungle::DumpEntry& entry, bool as_json) {
  const std::string winner = winner_letter(entry.value, entry.position.turn());
  const std::string position = jungle::to_text(entry.position);
  const bool has_move = entry.best.piece != jungle::kNoPiece;
  const std::string move = has_move ? jungle::to_text(entry.best) : "-";
  if (!as_json) return fmt::format("{} {} {} {}\n", winner, move, entry.value.plies, position);
  // By hand, for speed. No field has a character that needs escaping.
  return fmt::format(R"({{"winner":"{}","move":{},"plies":{},"position":"{}"}})"
                     "\n",
                     winner, has_move ? '"' + move + '"' : "null", entry.value.plies, position);
}

}  // namespace

ExitStatus run_jungle_generate(const Settings& settings, const JungleOptions& options) {
  ProgressDisplay display;
  const system::SignalTrap trap;
  const jungle::BuildReport report = jungle::generate({
      .folders = settings.folders(),
      .materials = chosen_materials(options),
      .threads = settings.threads(),
      .memory_bytes = memory_limit(options.memory_bytes),
      .on_progress =
          [&display](double share_done, jungle::Material table) {
            system::SignalTrap::check("the finished tables are kept, and the same command builds the rest");
            display.update(share_done, [table] { return table.name(); });
          },
      .on_damaged_file =
          [&display](const jungle::FileError& error) {
            display.clear();
            warn_once(std::string(error.what()) + "; it will be built again");
          },
  });
  display.clear();
  const std::string folder = jungle::subfolder_of(settings.folder()).string();
  if (settings.json) {
    print_json(
        {{"built", report.built}, {"kept", report.kept}, {"bytes", report.bytes}, {"seconds", display.seconds()}});
  } else if (report.built == 0) {
    inform(fmt::format("Nothing to build: {} there already.", counted(report.kept, "table is", "tables are")));
  } else {
    inform(fmt::format("Built {} in {}, in {}{}. In all they take {}.", counted(report.built, "table", "tables"),
                       duration_text(display.seconds()), folder,
                       report.kept > 0 ? "; " + counted(report.kept, "was", "were") + " there already" : "",
                       generator::size_text(report.bytes)));
  }
  return ExitStatus::kDone;
}

ExitStatus run_jungle_stats(const Settings& settings, const JungleOptions& options) try {
  const auto [counts, longest_position, tables, bytes] =
      jungle::statistics_of(settings.folders(), chosen_materials(options));
  if (settings.json) {
    print_json({{"win", counts.win},
                {"loss", counts.loss},
                {"draw", counts.draw},
                {"no_move", counts.no_move},
                {"longest", counts.longest},
                {"longest_position", jungle::to_text(longest_position)},
                {"positions", counts.positions()},
                {"tables", tables},
                {"bytes", bytes}});
    return ExitStatus::kDone;
  }
  print(fmt::format("{} with White to move, in {} ({}):\n", counted(counts.positions(), "position", "positions"),
                    counted(tables, "table", "tables"), generator::size_text(bytes)));
  for (const auto& [name, number] : {std::pair("win", counts.win), std::pair("loss", counts.loss),
                                     std::pair("draw", counts.draw), std::pair("no move", counts.no_move)}) {
    print(fmt::format("  {:<8}{:>16}{:>7.2f}%\n", name, grouped(number),
                      100 * static_cast<double>(number) / static_cast<double>(counts.positions())));
  }
  print(fmt::format("The longest: {}, from {}\n", value_text(jungle::Value::of_plies(counts.longest), jungle::kWhite),
                    jungle::to_text(longest_position)));
  return ExitStatus::kDone;
} catch (const jungle::MissingTable& error) {
  throw advised(settings, options, error);
}

ExitStatus run_jungle_dump(const Settings& settings, const JungleOptions& options) try {
  jungle::dump_material(settings.folders(), chosen_materials(options).front(), settings.threads(),
                        [&settings](std::span<const jungle::DumpEntry> entries) {
                          std::string text;
                          for (const jungle::DumpEntry& entry : entries) text += dump_line(entry, settings.json);
                          print_styled(text);
                        });
  return ExitStatus::kDone;
} catch (const jungle::MissingTable& error) {
  throw advised(settings, options, error);
}

ExitStatus run_jungle_verify(const Settings& settings, const JungleOptions& options) {
  ProgressDisplay display;
  jungle::CheckRequest request{.folders = settings.folders(),
                               .materials = named_materials(options),
                               .is_deep = options.is_deep,
                               .seed = options.seed,
                               .threads = settings.threads(),
                               .memory_bytes = memory_limit(options.memory_bytes),
                               .on_progress = [&display](double share_done, jungle::Material table) {
                                 display.update(share_done, [table] { return table.name(); });
                               }};
  request.sample = options.sample.value_or(request.sample);
  const jungle::CheckReport report = jungle::check_tables(request);
  display.clear();
  if (report.sound_tables == 0 && report.problems.empty()) {
    throw std::runtime_error(fmt::format("{} holds no tables to verify; build some with {}",
                                         jungle::subfolder_of(settings.folder()).string(),
                                         jungle_build_command(settings, "--pieces 4")));
  }
  std::vector<std::string> problems;
  for (const auto& [text, to_build] : report.problems) {
    problems.push_back(to_build ? text + "; build it with " + jungle_build_command(settings, to_build->name()) : text);
    complain(problems.back());
  }
  if (settings.json) {
    print_json(
        {{"tables_checked", report.sound_tables}, {"positions_checked", report.positions}, {"problems", problems}});
  } else {
    print(fmt::format("{} the checksums, and {} the values that the moves give.\n{} found.\n",
                      counted(report.sound_tables, "table passes", "tables pass"),
                      counted(report.positions, "position has", "positions have"),
                      problems.empty() ? "No problem" : counted(problems.size(), "problem", "problems")));
  }
  return problems.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
}

}  // namespace antibase::app
