// antibase generate
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "core/fen.h"
#include "core/input_error.h"

namespace antibase::app {
namespace {

// A table's id is the path of its files, without the extension.
std::string id_of(const probe::TableId& table) { return table.file(probe::Metric::kWdl).replace_extension().string(); }

void print_plan_as_json(const generator::Plan& plan) {
  Json tables = Json::array();
  for (const generator::Job& job : plan.jobs) {
    Json dependencies = Json::array();
    for (const std::size_t earlier : job.dependencies) dependencies.push_back(id_of(plan.jobs[earlier].table));
    tables.push_back({{"id", id_of(job.table)},
                      {"material", job.table.material.name()},
                      {"rules", job.table.rules->name},
                      {"board", to_fen(job.table.board)},
                      {"missing", metric_names(job.missing)},
                      {"spawn_limit", job.is_partial() ? Json(job.spawn_limit) : Json()},
                      {"dependencies", dependencies},
                      {"large", generator::is_large(job.table)},
                      {"memory_bytes", plan.memory_for(job)},
                      {"disk_bytes", job.disk_bytes},
                      {"scratch_bytes", job.scratch_bytes},
                      {"core_seconds", job.seconds}});
  }
  const std::filesystem::path& scratch = plan.request.scratch;
  print_json({{"folder", std::filesystem::absolute(plan.request.folder).string()},
              {"scratch", scratch.empty() ? Json() : Json(std::filesystem::absolute(scratch).string())},
              {"memory_limit_bytes", plan.request.memory_bytes},
              {"rewrite", plan.request.rewrites},
              {"tables_to_build", plan.tables_to_build()},
              {"peak_memory_bytes", plan.peak_memory_bytes},
              {"disk_bytes", plan.disk_bytes},
              {"scratch_bytes", plan.scratch_bytes},
              {"core_seconds", plan.core_seconds()},
              {"tables", tables}});
}

void print_jobs(const generator::Plan& plan) {
  constexpr std::string_view kRow = "{:<10}{:<13}{:>10}{:>11}  {}\n";
  const generator::Job* previous = nullptr;
  for (const generator::Job& job : plan.jobs) {
    if (job.is_done()) continue;
    if (previous == nullptr) print(fmt::format(kRow, "table", "to build", "memory", "disk", "depends on"));
    // If a dependency's board lacks one of this table's power-ups, its name is followed by that power-up's square.
    std::vector<std::string> below;
    for (const std::size_t earlier : job.dependencies) {
      const probe::TableId& table = plan.jobs[earlier].table;
      const Bitboard taken = job.table.board.all_power_ups() & ~table.board.all_power_ups();
      below.push_back(table.material.name() + (taken != 0 ? "-" + square_name(first_square(taken)) : ""));
    }
    if (job.table.board != (previous != nullptr ? previous->table.board : Board{}))
      print("on " + to_fen(job.table.board) + "\n");
    print(fmt::format(kRow, job.table.material.name(), fmt::to_string(fmt::join(metric_names(job.missing), ",")),
                      generator::size_text(plan.memory_for(job)), generator::size_text(job.disk_bytes),
                      below.empty() ? "-" : fmt::to_string(fmt::join(below, " "))));
    previous = &job;
  }
}

// A long list of tables would push the summary off the screen, so it is printed only with `lists_all`.
void print_plan(const generator::Plan& plan, bool lists_all) {
  constexpr std::size_t kLinesOfAScreen = 20;
  const std::size_t tables = plan.tables_to_build();
  print(fmt::format("{} to build{}, and {} built already.", counted(tables, "table", "tables"),
                    partial_share_text(plan), grouped(plan.jobs.size() - tables)));
  if (tables > 0) {
    print(fmt::format(" Peak memory is at most {}, and the files take about {}. It takes {} on {}.",
                      generator::size_text(plan.peak_memory_bytes), generator::size_text(plan.disk_bytes),
                      plan.seconds() < 1 ? "a moment" : "about " + duration_text(plan.seconds()),
                      counted(plan.request.threads, "thread", "threads")));
    if (plan.scratch_bytes > 0)
      print(" It may need about " + generator::size_text(plan.scratch_bytes) + " of scratch space.");
  }
  print("\n");
  if (lists_all || tables <= kLinesOfAScreen) {
    print_jobs(plan);
  } else {
    print("Add --list for a row on each table.\n");
  }
}

// Leaves out what needs more memory than the request allows.
generator::Plan plan_what_fits(generator::Plan whole) {
  generator::BuildRequest request = generator::what_fits(whole);
  // If no table fits, return the whole plan, so that its refusal tells the user why.
  if (request.tables.empty()) return whole;
  const std::string limit = generator::size_text(request.memory_bytes);
  if (const std::size_t others = whole.request.tables.size() - request.tables.size(); others > 0)
    inform(fmt::format("{} more than {} of memory, and will be left out.",
                       counted(others, "table needs", "tables need"), limit));
  generator::Plan plan = generator::make_plan(std::move(request));
  const auto lacks_dtw = [&plan](const generator::Job& job) { return plan.request.without_dtw.contains(job.table); };
  if (const std::size_t tables = std::ranges::count_if(plan.jobs, lacks_dtw); tables > 0)
    inform(fmt::format("{} no dtw, which needs more than {} of memory.", counted(tables, "table gets", "tables get"),
                       limit));
  return plan;
}

void carry_out(const Settings& settings, const GenerateOptions& options, const generator::BuildRequest& request,
               Consent consent) {
  const generator::Plan plan =
      options.fit ? plan_what_fits(generator::make_plan(request)) : generator::make_plan(request);
  if (options.dry_run) {
    if (settings.json) {
      print_plan_as_json(plan);
    } else {
      print_plan(plan, options.lists_tables);
    }
    flush_output();
    generator::check_fit(plan);
    return;
  }
  const auto [summary, seconds] = build_with_progress(plan, options.build, consent);
  if (settings.json) {
    print_json({{"built", summary.tables_built},
                {"skipped", summary.tables_kept},
                {"bytes", summary.bytes_written},
                {"seconds", seconds}});
  }
}

// A star in a pattern can stand for any number of men, so tell the user which limit was applied.
void explain_patterns(const generator::FolderScope& scope, const generator::TableChoice& choice) {
  for (const generator::MaterialPattern& pattern : choice.patterns) {
    if (choice.men || pattern.text().find('*') == std::string::npos) continue;
    const std::size_t tables = pattern.tables(pattern.men(), scope.rules(), scope.board()).size();
    inform(fmt::format("{} stands for {} of at most {} men; --men sets another limit.", quote(pattern.text()),
                       counted(tables, "table", "tables"), pattern.men()));
  }
}

}  // namespace

ExitStatus run_generate(const Settings& settings, const GenerateOptions& options) {
  const generator::TableChoice choice = read_choice(settings, options.choice);
  if (!choice.names_tables() && !options.rewrite) {
    throw InputError("nothing to generate; name a material, as in KRvKN, a pattern or a position, or give --men");
  }
  const generator::BuildSettings build = build_settings(settings, options.build);
  const generator::FolderScope scope = settings.scope().first_folder();
  const std::vector<probe::TableId> tables =
      generator::choose_tables(
          scope, choice, build.is_partial() ? generator::Purpose::kBuildingPartial : generator::Purpose::kBuilding,
          [](const std::runtime_error& stray) { warn_once(stray.what()); })
          .all();
  explain_patterns(scope, choice);
  if (tables.empty() && !choice.names_tables()) {
    throw std::runtime_error(settings.folder().string() + " holds no such tables to rewrite" +
                             (build.folders.size() > 1 ? ", and only the first folder is written to" : ""));
  }
  const generator::PartialTables partial =
      choice.names_tables() ? generator::PartialTables::kAsSettingsSay : generator::PartialTables::kStayPartial;
  const generator::BuildRequest request =
      options.rewrite ? generator::request_to_rewrite(build, tables, partial) : generator::request_for(build, tables);
  try {
    carry_out(settings, options, request, choice.positions.empty() ? Consent::kGiven : Consent::kAskIfLong);
  } catch (const probe::OutOfReach& refusal) {
    throw std::runtime_error(refusal_text(settings, options.build, refusal, request));
  }
  return ExitStatus::kDone;
}

}  // namespace antibase::app
