#include "app/wording/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/output.h"
#include "app/progress_display.h"
#include "core/fen.h"
#include "generator/solver/slab_memory.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/machine.h"

namespace antibase {
namespace {

constexpr const char* kOnDamage = "; delete it and run antibase generate again";
constexpr const char* kOnDamagedProof = "; delete it, and antibase prove --save can make it again";

// Each man and each power-up multiplies the tables of a plan. With more than this, making one may take a second.
constexpr int kMostPricedMenAndPowerUps = 10;

std::string priced_command(const Settings& settings, const FileId& file) {
  const TableId& table = file.table;
  BuildRequest request{settings.folder(), {table}, kAllMetrics, settings.threads(), usable_memory_bytes()};
  std::string cost;
  try {
    const Plan plan = make_plan(request);
    cost = "for " + cost_text(plan) + ", ";
    check_fit(plan);
  } catch (const std::runtime_error& refusal) {
    const bool has_dtw = file.metric == Metric::kDtw;
    const auto* const shortage = dynamic_cast<const ShortOfMemory*>(&refusal);
    if (!has_dtw && shortage != nullptr && shortage->bytes_without_dtw) {
      request.metrics = {Metric::kWdl, Metric::kDtz};
      return "its dtw is out of reach, but for " + cost_text(make_plan(request)) +
             ", build the rest with: " + command_to_build(settings, table, " --metrics wdl,dtz");
    }
    if (const std::optional<Plan> partial = partial_plan_for(request, has_dtw ? kAllMetrics : kPartialMetrics))
      return "its spawns put the full table out of reach, but for " + cost_text(*partial) +
             ", build a partial one with: " +
             command_to_build(settings, table, has_dtw ? " --partial --metrics wdl,dtz,dtw" : " --partial");
  }
  // The command itself says what stands in its way.
  return cost + "build it with: " + command_to_build(settings, table);
}

std::string advice_on_missing(const Settings& settings, const FileId& file, Pricing pricing) {
  if (pricing == Pricing::kPriced &&
      file.table.material.men() + count(file.table.board.all_power_ups()) <= kMostPricedMenAndPowerUps)
    return syzygy_note(settings) + "; " + priced_command(settings, file);
  return std::string("; ") +
         (file.table.may_spawn() ? "build it, or with --partial a partial one, with: " : "build it with: ") +
         command_to_build(settings, file.table);
}

std::string advice_on(const Settings& settings, const Failure& failure, Pricing pricing) {
  switch (failure.fault) {
    case Fault::kMissingTable: return advice_on_missing(settings, failure.file, pricing);
    case Fault::kDamagedFile: return kOnDamage;
    case Fault::kUndecided:
    case Fault::kOnlyBound:
      return "; where memory allows, antibase generate decides more with a higher --spawn-limit, and all with none";
    default: return "";
  }
}

std::string advice_on(const ShortOfMemory& shortage) {
  if (!shortage.bytes_without_dtw) return "; raise --memory, or use a larger machine";
  return "; raise --memory, or leave out dtw with --metrics wdl,dtz, which needs about " +
         size_text(*shortage.bytes_without_dtw);
}

std::string advice_on(const WriteError& error) {
  return is_lack_of_room(error.cause()) ? "; make room and run the command again, which keeps the finished tables"
                                        : "; choose another folder with --dir";
}

}  // namespace

std::string command_to_build(const Settings& settings, const TableId& table, std::string_view options) {
  std::string text = "antibase generate " + table.material.name();
  if (table.rules != &kAntichess) text.append(" --rules ").append(table.rules->name);
  if (table.board != Board{}) text += " --board '" + to_fen(table.board) + "'";
  return text.append(options) + settings.folder_argument();
}

std::string syzygy_note(const Settings& settings) {
  const std::string note = note_on_syzygy_files(settings.folders());
  return note.empty() ? note : "; " + note;
}

std::string cost_text(const Plan& plan) {
  const double seconds = plan.seconds();
  return fmt::format("about {} of disk, {} of memory and {}", size_text(plan.disk_bytes),
                     size_text(plan.peak_memory_bytes), seconds < 1 ? "a moment" : duration_text(seconds));
}

std::optional<Plan> partial_plan_for(BuildRequest refused, MetricSet metrics) try {
  const int limit = spawn_limit_for(refused.tables);
  const auto spawns = [limit](const TableId& table) { return table.may_spawn_past(limit); };
  if (refused.spawn_limits || std::ranges::none_of(refused.tables, spawns)) return std::nullopt;
  refused.metrics = metrics;
  refused.spawn_limits = same_spawn_limit(limit);
  Plan plan = make_plan(std::move(refused));
  check_fit(plan);
  return plan;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

std::string with_advice(const Settings& settings, const OutOfReach& refusal, const BuildRequest& refused,
                        MetricSet partial_metrics) {
  std::string text = with_advice(settings, refusal);
  const std::optional<Plan> partial = partial_plan_for(refused, partial_metrics);
  if (!partial) return text;
  if (partial->tables_to_build() == 0) return text + "; the partial tables are there already";
  return fmt::format(
      "{}; or add --partial, which follows no spawn past {} men and leaves some positions undecided: {}, {}", text,
      spawn_limit_for(refused.tables), counted(partial->tables_to_build(), "table", "tables"), cost_text(*partial));
}

std::string with_advice(const Settings& settings, const std::exception& error, Pricing pricing) {
  std::string text = error.what();
  if (const auto* const missing = dynamic_cast<const MissingAnswer*>(&error)) {
    text += advice_on(settings, missing->failure(), pricing);
  } else if (const auto* const file = dynamic_cast<const FileError*>(&error)) {
    if (file->fault() == Fault::kDamagedFile) text += file->is_of_proof() ? kOnDamagedProof : kOnDamage;
  } else if (const auto* const shortage = dynamic_cast<const ShortOfMemory*>(&error)) {
    text += advice_on(*shortage);
  } else if (dynamic_cast<const ShortOfDisk*>(&error) != nullptr) {
    text += "; make room, or choose another folder with --dir";
  } else if (dynamic_cast<const ShortOfScratch*>(&error) != nullptr) {
    text += "; make room, raise --memory, or choose another folder with --scratch";
  } else if (dynamic_cast<const OutOfMemory*>(&error) != nullptr) {
    text += "; raise --memory, or use fewer threads";
  } else if (const auto* const write = dynamic_cast<const WriteError*>(&error)) {
    text += advice_on(*write);
  }
  return text;
}

}  // namespace antibase
