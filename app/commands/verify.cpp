// antibase verify
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/job_display.h"
#include "app/output.h"
#include "generator/verify/folder_check.h"

namespace antibase::app {
namespace {

void print_report(const generator::CheckRequest& request, const generator::CheckReport& report, std::size_t problems) {
  const std::size_t files = report.sound_files.size();
  const bool has_only_proofs = files == 0 && report.sound_proofs > 0;
  if (!request.proofs_only && !has_only_proofs) {
    print(fmt::format("{} the checksums; {} of them also match the published values.\n",
                      counted(files, "file passes", "files pass"), grouped(report.published_files)));
  }
  if (files > 0 && request.checks_values()) {
    print(fmt::format("{} in {} have the values that their moves give.\n",
                      counted(report.positions_checked, "position", "positions"),
                      counted(report.tables_checked, "table", "tables")));
  }
  if (report.partial_tables > 0) {
    print(fmt::format("{} partial, with wins, losses and upper bounds on their distances, and all else undecided.\n",
                      counted(report.partial_tables, "table is", "tables are")));
  }
  if (report.sound_proofs > 0) {
    print(counted(report.sound_proofs, "proof passes", "proofs pass") + " the checksums, and a replay of " +
          counted(report.proof_positions, "position", "positions") + ".\n");
  }
  if (report.tables_without_dtz > 0) {
    print(fmt::format("{} no dtz file, so the fifty-move rule is not checked there.\n",
                      counted(report.tables_without_dtz, "table has", "tables have")));
  }
  print(problems == 0 ? "No problem found.\n" : counted(problems, "problem", "problems") + " found.\n");
}

Json report_json(const generator::CheckReport& report, const std::set<std::string>& problems) {
  Json checksums = Json::object();
  for (const auto& [file, header] : report.sound_files)
    checksums[file.path().string()] = fmt::format("{:016x}", header.values_checksum);
  return {{"files", report.sound_files.size()},
          {"published", report.published_files},
          {"partial_tables", report.partial_tables},
          {"tables_checked", report.tables_checked},
          {"positions_checked", report.positions_checked},
          {"proofs", report.sound_proofs},
          {"proof_positions_checked", report.proof_positions},
          {"problems", problems},
          {"checksums", checksums}};
}

}  // namespace

ExitStatus run_verify(const Settings& settings, const VerifyOptions& options) {
  generator::CheckRequest request{.proofs_only = options.proofs_only,
                                  .deep = options.deep,
                                  .sample = options.sample,
                                  .seed = options.seed,
                                  .memory_bytes = memory_limit(options.memory_bytes)};
  for (const std::string& text : options.materials) request.materials.push_back(settings.material(text));
  JobDisplay display(settings);
  const generator::CheckReport report = generator::check_folders(settings.scope(), request, display.context());
  display.clear();
  const std::set<std::string>& problems = display.errors();
  if (report.sound_files.empty() && report.sound_proofs == 0 && problems.empty()) {
    throw std::runtime_error(settings.folder().string() +
                             (options.proofs_only
                                  ? " holds no such proofs to verify; make some with antibase prove --save"
                                  : " holds no such tables to verify; build some with antibase generate"));
  }
  if (settings.json) {
    print_json(report_json(report, problems));
  } else {
    print_report(request, report, problems.size());
  }
  return problems.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
}

}  // namespace antibase::app
