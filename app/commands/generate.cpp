// antibase generate
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "probe/folder.h"
#include "probe/format/table_file.h"

namespace antibase {
namespace {

// The path of its files, without an ending.
std::string id_of(const TableId& table) { return table.file(Metric::kWdl).replace_extension().string(); }

std::vector<std::string_view> missing_metrics(const Job& job) {
  std::vector<std::string_view> names;
  for (const Metric metric : kMetrics) {
    if (job.needs(metric)) names.push_back(metric_name(metric));
  }
  return names;
}

void print_plan_as_json(const Plan& plan) {
  Json tables = Json::array();
  for (const Job& job : plan.jobs) {
    Json dependencies = Json::array();
    for (const std::size_t earlier : job.dependencies) dependencies.push_back(id_of(plan.jobs[earlier].table));
    tables.push_back({{"id", id_of(job.table)},
                      {"material", job.table.material.name()},
                      {"rules", job.table.rules->name},
                      {"board", to_fen(job.table.board)},
                      {"missing", missing_metrics(job)},
                      {"dependencies", dependencies},
                      {"large", is_large(job.table)},
                      {"memory_bytes", plan.memory_for(job)},
                      {"disk_bytes", job.disk_bytes}});
  }
  print_json({{"folder", std::filesystem::absolute(plan.request.folder).string()},
              {"rewrite", plan.request.rewrites},
              {"tables_to_build", plan.tables_to_build()},
              {"peak_memory_bytes", plan.peak_memory_bytes},
              {"disk_bytes", plan.disk_bytes},
              {"tables", tables}});
}

void print_plan(const Plan& plan) {
  constexpr std::string_view kRow = "{:<10}{:<13}{:>10}{:>11}  {}\n";
  const Job* previous = nullptr;
  for (const Job& job : plan.jobs) {
    if (job.is_done()) continue;
    if (previous == nullptr) print(fmt::format(kRow, "table", "to build", "memory", "disk", "depends on"));
    // A dependency with a power-up fewer is marked with that square.
    std::vector<std::string> below;
    for (const std::size_t earlier : job.dependencies) {
      const TableId& table = plan.jobs[earlier].table;
      const Bitboard taken = job.table.board.all_power_ups() & ~table.board.all_power_ups();
      below.push_back(table.material.name() + (taken != 0 ? "-" + square_name(first_square(taken)) : ""));
    }
    if (job.table.board != (previous != nullptr ? previous->table.board : Board{}))
      print("on " + to_fen(job.table.board) + "\n");
    print(fmt::format(kRow, job.table.material.name(), fmt::to_string(fmt::join(missing_metrics(job), ",")),
                      size_text(plan.memory_for(job)), size_text(job.disk_bytes),
                      below.empty() ? "-" : fmt::to_string(fmt::join(below, " "))));
    previous = &job;
  }
  print(fmt::format("{} to build, and {} built already. Peak memory is about {}, and the files take about {}.\n",
                    counted(plan.tables_to_build(), "table", "tables"),
                    grouped(plan.jobs.size() - plan.tables_to_build()), size_text(plan.peak_memory_bytes),
                    size_text(plan.disk_bytes)));
}

bool is_material(const std::string& word) try {
  Material::parse(word);
  return true;
} catch (const InputError&) {
  return false;
}

// A position that is not in quotes arrives as several words.
std::vector<std::string> join_positions(const std::vector<std::string>& words) {
  std::vector<std::string> joined;
  for (const std::string& word : words) {
    const bool follows_position = !joined.empty() && is_meant_as_position(joined.back()) && !names_file(joined.back());
    if (follows_position && !is_material(word) && !is_meant_as_position(word)) {
      joined.back() += ' ' + word;
    } else {
      joined.push_back(word);
    }
  }
  return joined;
}

// Those of --rules and --board, where they are given. A file that cannot be read stops the command before it starts.
std::vector<TableId> tables_in_folder(const Settings& settings) {
  const std::filesystem::path folder = settings.folder();
  const std::filesystem::path board_folder = settings.table("KvK").folder();
  std::vector<TableId> tables;
  for (const std::filesystem::path& path : table_files_in(folder, [](const FileError& error) { throw error; })) {
    if (!settings.chooses(path.parent_path(), board_folder)) continue;
    const FileId id = read_header(path).id;
    if (path != folder / id.path()) throw misplaced_file(path, id);
    tables.push_back(id.table);
  }
  if (tables.empty()) {
    throw std::runtime_error(folder.string() + " holds no such tables to rewrite" +
                             (settings.folders().size() > 1 ? ", and only the first folder is written to" : ""));
  }
  return tables;
}

}  // namespace

ExitStatus run_generate(const Settings& settings, const GenerateOptions& options) {
  const bool names_tables = !options.words.empty() || options.men;
  if (!names_tables && !options.rewrite) {
    throw InputError("nothing to generate; name a material, as in KRvKN, or a position, or give --men");
  }
  BuildRequest request = request_for(settings, options.build);
  request.rewrites = options.rewrite;
  if (options.rewrite && !options.build.metrics) request.metrics = {};
  if (!names_tables) request.tables = tables_in_folder(settings);
  Consent consent = Consent::kGiven;
  for (const std::string& text : join_positions(options.words)) {
    if (is_material(text) || (!is_meant_as_position(text) && !names_file(text))) {
      request.tables.push_back(settings.table(text));
      continue;
    }
    std::ranges::copy(tables_for(position_named(settings, text)), std::back_inserter(request.tables));
    consent = Consent::kAskIfLong;
  }
  if (options.men) {
    const std::vector<TableId> tables = tables_up_to(*options.men, settings.rules(), settings.board());
    request.tables.insert(request.tables.end(), tables.begin(), tables.end());
  }
  const Plan plan = make_plan(std::move(request));
  if (options.dry_run) {
    if (settings.json) {
      print_plan_as_json(plan);
    } else {
      print_plan(plan);
    }
    flush_output();
    check_fit(plan);
    return ExitStatus::kDone;
  }
  const BuildSummary summary = build_with_progress(plan, options.build, consent);
  if (settings.json) {
    print_json({{"built", plan.tables_to_build()},
                {"skipped", plan.jobs.size() - plan.tables_to_build()},
                {"bytes", summary.bytes},
                {"seconds", summary.seconds}});
  }
  return ExitStatus::kDone;
}

}  // namespace antibase
