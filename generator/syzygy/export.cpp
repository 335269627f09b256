#include "generator/syzygy/export.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "generator/schedule/builder.h"
#include "generator/storage/table_folders.h"
#include "generator/stream/checkpoint.h"
#include "generator/syzygy/conversion.h"
#include "generator/syzygy/export_costs.h"
#include "generator/syzygy/file_writing.h"
#include "system/process.h"

namespace antibase::generator {
namespace {

constexpr std::array kExportedMetrics{probe::Metric::kWdl, probe::Metric::kDtz};

probe::MetricSet files_lacking(const std::filesystem::path& target, const probe::TableId& table) {
  probe::MetricSet lacking;
  for (const probe::Metric metric : kExportedMetrics) {
    if (!syzygy::has_sound_file(target, {table, metric})) lacking.add(metric);
  }
  return lacking;
}

// python-chess takes a pawnless table of either game for the other's too, and then refuses to read it.
void check_for_other_game(const std::filesystem::path& target, probe::TableId table) {
  table.rules = &rules_named(table.rules->tables == "suicide" ? "antichess" : "suicide");
  for (const probe::Metric metric : kExportedMetrics) {
    const std::filesystem::path other = target / syzygy::file_name({table, metric});
    if (std::error_code absent; table.material.pawns() == 0 && std::filesystem::exists(other, absent)) {
      throw InputError(
          fmt::format("{} is a table of {}, and some readers confuse the two games; give each its own folder",
                      system::path_text(other), table.rules->name));
    }
  }
}

// Says what Syzygy's files cannot hold. It is empty if they can hold these tables.
std::string unexportable(const Rules& rules, const Board& board) {
  if (rules.tables != "antichess" && rules.tables != "suicide")
    return fmt::format("Syzygy's files hold only antichess, giveaway and suicide, and not {}", rules.name);
  if (board == Board{}) return "";
  return fmt::format("Syzygy's files hold only full tables of the plain board, and no full or partial table of {}",
                     to_fen(board));
}

std::vector<probe::TableId> tables_to_export(const FolderScope& source, const TableChoice& choice,
                                             probe::TableStore& store, const JobContext& job) {
  const auto refuse_if = [](const std::string& cause) {
    if (!cause.empty()) throw InputError(cause);
  };
  refuse_if(unexportable(source.rules(), source.board()));
  const Rules& rules = choice.positions.empty() ? source.rules() : choice.positions.front().rules();
  const auto cause_for = [&rules](const probe::TableId& table) {
    std::string cause = unexportable(*table.rules, table.board);
    if (!cause.empty() || table.rules->tables == rules.tables) return cause;
    return fmt::format("an export is of one game, and this is of {}, not {}", rules.name, table.rules->name);
  };

  ChosenTables chosen = choose_tables(source, choice, Purpose::kStoredTables, job.on_warning);
  for (const probe::TableId& table : chosen.named) refuse_if(cause_for(table));
  std::set<std::pair<const Rules*, Bitboard>> told;
  std::erase_if(chosen.matched, [&](const probe::TableId& table) {
    const std::string cause = cause_for(table);
    // A board with power-ups has a subfolder for each subset of them, so it is named only once for its holes.
    if (!cause.empty() && told.emplace(table.rules, table.board.holes).second)
      job.on_warning(std::runtime_error(cause + ", so those tables are left out"));
    return !cause.empty();
  });
  const std::size_t unbuilt = std::erase_if(
      chosen.matched, [&](const probe::TableId& table) { return !store.path_of({table, probe::Metric::kWdl}); });
  if (chosen.all().empty())
    throw std::runtime_error(system::path_text(source.folders.front()) + " holds no such tables to export");
  if (unbuilt > 0 && choice.men)
    job.on_warning(
        std::runtime_error(fmt::format("the tables that are not built are left out: {} of those chosen", unbuilt)));
  return chosen.all();
}

// A kill may have come between a table's last file and the removal of its checkpoint.
void remove_spent_checkpoints(const Plan& plan) {
  for (const Job& job : plan.jobs) {
    if (job.is_done()) plan.request.checkpoint_of({job.table, probe::Metric::kDtz}).remove();
  }
}

class TableExport final : public Build {
 public:
  TableExport(const std::filesystem::path& target, const BuildServices& services, const Job& job, const Solve& solve,
              const std::function<void()>& while_waiting)
      : target_(target),
        services_(services),
        job_(job),
        solve_(solve),
        claim_(path_of(probe::Metric::kWdl), while_waiting) {}

  std::size_t load(const Resources& resources, std::function<void(double)> progress) override {
    // Another process may have written the files since the plan was made.
    lacking_ = files_lacking(target_, job_.table);
    if (lacking_.empty()) return 0;
    work_ = std::make_unique<Work>(resources, std::move(progress), services_.request);
    const auto report = [this](double share) { work_->progress(share * (1 - share_of_converting())); };
    work_->solving = start_solving({services_, job_, solve_, resources, report, &work_->planes, &work_->codes});
    return work_->solving->strips();
  }

  void solve_strip(std::size_t strip) override { work_->solving->solve_strip(strip); }

  void finish() override {
    if (!work_) return;
    work_->solving->finish();
    work_->solving.reset();
    convert(syzygy::Listing(job_.table, work_->planes, work_->codes));
    work_.reset();
  }

  // The wdl file goes last, since readers look for a table by that one.
  void commit() override {
    if (dtz_) dtz_->commit();
    if (wdl_) wdl_->commit();
    if (solve_.streams) services_.request.checkpoint_of({job_.table, solve_.metric}).remove();
  }

 private:
  // What is needed from `load` to `finish`. The two files are the listing.
  struct Work {
    Work(Resources given, std::function<void(double)> report, const BuildRequest& request)
        : resources(std::move(given)),
          progress(std::move(report)),
          planes(request.scratch / "scratch", *request.disk),
          codes(request.scratch / "scratch", *request.disk) {
      planes.unlink_temporary();
      codes.unlink_temporary();
    }

    Resources resources;
    std::function<void(double)> progress;
    system::AtomicFile planes;
    system::AtomicFile codes;
    std::unique_ptr<Solving> solving;
  };

  std::filesystem::path path_of(probe::Metric metric) const {
    return target_ / syzygy::file_name({job_.table, metric});
  }

  double share_of_converting() const { return kExportCosts.seconds(job_.table) / solve_.seconds; }

  void convert(const syzygy::Listing& listing) {
    check_statistics(listing);
    const BuildRequest& request = services_.request;
    SpillStore store(work_->resources.memory, services_.spare, request.scratch / "scratch", *request.disk);
    // The scheduler has reserved this much. A thread's pinned lists come on top of the budget.
    const std::uint64_t reserved = solve_.memory.with_strips(1).slab_bytes;
    store.set_budget(reserved - (reserved / 8));
    const auto report = [this](double share) { work_->progress(share * share_of_converting()); };
    const auto start = [&](std::optional<system::AtomicFile>& file, probe::Metric metric) {
      return lacking_.contains(metric) ? &file.emplace(path_of(metric), *request.disk) : nullptr;
    };
    syzygy::convert({listing, store, work_->resources, report}, start(wdl_, probe::Metric::kWdl),
                    start(dtz_, probe::Metric::kDtz));
  }

  void check_statistics(const syzygy::Listing& listing) const {
    const TableSource stored = services_.subtables.open(listing.numbering(), probe::Metric::kDtz);
    for (const Color turn : kColors) {
      const probe::SideStatistics& had = stored.wdl.table().statistics()[turn];
      const probe::SideStatistics& found = listing.statistics()[turn];
      if (had.draws != found.draws || had.wins != found.wins || had.losses != found.losses)
        throw probe::FileError::damaged(stored.wdl.table().path(),
                                        "its statistics do not follow from the tables below it");
    }
  }

  const std::filesystem::path& target_;
  BuildServices services_;
  const Job& job_;
  const Solve& solve_;
  system::FileClaim claim_;
  probe::MetricSet lacking_;
  std::unique_ptr<Work> work_;
  std::optional<system::AtomicFile> wdl_;
  std::optional<system::AtomicFile> dtz_;
};

}  // namespace

std::vector<std::string> ExportPlan::files() const {
  std::vector<std::string> names;
  for (const Job& job : solves.jobs) {
    for (const probe::Metric metric : kExportedMetrics) {
      if (job.needs(metric)) names.push_back(syzygy::file_name({job.table, metric}));
    }
  }
  return names;
}

ExportPlan plan_export(const FolderScope& source, const ExportRequest& request, const JobContext& job) {
  probe::TableStore store(source.folders, 0);
  BuildRequest solves = request_for({.folders = source.folders,
                                     .threads = job.threads,
                                     .memory_bytes = request.memory_bytes,
                                     .scratch = request.scratch.empty() ? request.target : request.scratch},
                                    tables_to_export(source, request.choice, store, job));
  solves.disk = request.disk;
  solves.export_costs = &kExportCosts;
  for (const probe::TableId& table : solves.tables) store.require(store.file_of({table, probe::Metric::kWdl}));
  const auto files_to_make = [&](const probe::TableId& table, double share_done) {
    job.on_progress({JobProgress::Stage::kCheckingTarget, share_done});
    store.require(store.file_of({table, probe::Metric::kWdl}));
    const probe::MetricSet lacking = files_lacking(request.target, table);
    if (!lacking.empty()) check_for_other_game(request.target, table);
    return lacking;
  };
  return {make_plan(std::move(solves), files_to_make), request.target};
}

BuildSummary export_tables(const ExportPlan& plan, const GenerateHooks& hooks) {
  const Plan& solves = plan.solves;
  check_fit(solves);
  BuildSummary summary{.tables_built = solves.tables_to_build(),
                       .tables_kept = solves.jobs.size() - solves.tables_to_build()};
  const std::set folders{plan.target, solves.request.scratch};
  prepare_folders(folders);
  remove_spent_checkpoints(solves);
  if (summary.tables_built == 0) return summary;

  system::allow_most_open_files();
  const auto new_export = [&plan](const auto&... arguments) {
    return std::make_unique<TableExport>(plan.target, arguments...);
  };
  run_builds(solves, new_export, hooks.kernels != nullptr ? *hooks.kernels : *supported_kernels().front(),
             hooks.on_progress, hooks.trace);
  // A process that was killed just before this one may still have been alive at the first call, so its files stayed.
  prepare_folders(folders);
  solves.request.disk->sync_names(plan.target);
  for (const std::string& name : plan.files()) summary.bytes_written += std::filesystem::file_size(plan.target / name);
  return summary;
}

}  // namespace antibase::generator
