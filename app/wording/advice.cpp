#include "app/wording/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/public_error.h"
#include "core/fen.h"
#include "generator/alternatives.h"
#include "generator/folder/removal.h"
#include "generator/folder/stored_proofs.h"
#include "generator/solver/slab_memory.h"
#include "generator/verify/folder_check.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/machine.h"

namespace antibase::app {
namespace {

constexpr const char* kOnDamage = "; delete it and run antibase generate again";
constexpr const char* kOnDamagedProof = "; delete it, and antibase prove --save can make it again";

// Each man and each power-up multiplies the number of tables in a plan. Above this total, planning may take a second,
// so the advice gives no cost.
constexpr int kMostPricedMenAndPowerUps = 10;

std::string priced_command(const Settings& settings, const probe::FileId& file) {
  const generator::WayToBuild way = generator::way_to_build(
      {.folders = settings.folders(), .threads = settings.threads(), .memory_bytes = system::usable_memory_bytes()},
      file);
  const std::string cost = way.plan ? "for " + cost_text(*way.plan) + ", " : "";
  if (way.kind == generator::WayToBuild::Kind::kWithoutDtw) {
    return "its dtw is out of reach, but " + cost +
           "build the rest with: " + command_to_build(settings, file.table, " --metrics wdl,dtz");
  }
  if (way.kind == generator::WayToBuild::Kind::kPartial) {
    return "its spawns put the full table out of reach, but " + cost + "build a partial one with: " +
           command_to_build(settings, file.table,
                            file.metric == probe::Metric::kDtw ? " --partial --metrics wdl,dtz,dtw" : " --partial");
  }
  // If the build does not fit the machine, running the command will explain why.
  return cost + "build it with: " + command_to_build(settings, file.table);
}

std::string advice_on_missing(const Settings& settings, const probe::FileId& file, Pricing pricing) {
  if (pricing == Pricing::kPriced &&
      file.table.material.men() + count(file.table.board.all_power_ups()) <= kMostPricedMenAndPowerUps)
    return syzygy_note(settings) + "; " + priced_command(settings, file);
  return std::string("; ") +
         (file.table.may_spawn() ? "build it, or with --partial a partial one, with: " : "build it with: ") +
         command_to_build(settings, file.table);
}

std::string advice_on(const Settings& settings, const probe::Failure& failure, Pricing pricing) {
  switch (failure.fault) {
    case probe::Fault::kMissingTable: return advice_on_missing(settings, failure.file, pricing);
    case probe::Fault::kDamagedFile: return kOnDamage;
    case probe::Fault::kUndecided:
    case probe::Fault::kOnlyBound:
      return "; where memory allows, antibase generate decides more with a higher --spawn-limit, and all with none";
    default: return "";
  }
}

std::string advice_on(const generator::ShortOfMemory& shortage) {
  if (!shortage.bytes_without_dtw) return "; raise --memory, or use a larger machine";
  return "; raise --memory, or leave out dtw with --metrics wdl,dtz, which needs about " +
         generator::size_text(*shortage.bytes_without_dtw);
}

std::string advice_on(const system::WriteError& error) {
  return system::is_out_of_space(error.cause())
             ? "; make room and run the command again, which keeps the finished tables"
             : "; choose another folder with --dir";
}

// Names what an incomplete proof lacks, and how to get it.
std::string advice_on(const Settings& settings, const generator::ProofReplay& replay) {
  constexpr std::size_t kMostNamed = 12;
  std::string text;
  if (!replay.lacking_tables.empty()) {
    std::vector<std::string> names;
    for (const auto& [file, fault] : replay.lacking_tables) {
      const char* const there = probe::is_file_fault(fault) ? " (unusable)" : " (partial)";
      const char* const state = fault == probe::Fault::kMissingTable ? "" : there;
      if (names.size() < kMostNamed) names.push_back(system::path_text(file.path()) + state);
    }
    text += fmt::format("; it lacks {}: {}{}; copy them here, or build them, as in: {}",
                        counted(replay.lacking_tables.size(), "file of a table", "files of tables"),
                        fmt::join(names, ", "), replay.lacking_tables.size() > kMostNamed ? ", ..." : "",
                        command_to_build(settings, replay.lacking_tables.begin()->first.table));
  }
  if (const std::optional<Position>& position = replay.unanswered) {
    text += fmt::format(
        "; an earlier proof is missing, so {} no answer; copy that proof here, or make it again, as in: "
        "antibase prove '{}' --rules {} --save{}",
        counted(replay.unanswered_moves, "move has", "moves have"), to_fen(*position), position->rules().name,
        settings.folder_argument());
  }
  return text;
}

std::string advice_on(const generator::RiskyChoice& refusal) {
  if (refusal.kind == generator::RiskyChoice::Kind::kEmpty)
    return "; name a material, as in KRvKN, or a pattern, or give --men";
  return "; --men would add every table of at most that many men to those named; give one or the other";
}

std::string advice_on(const generator::StillNeeded& refusal) {
  if (refusal.place == generator::StillNeeded::Place::kLaterFolder)
    return "; only the first folder is changed, so first copy what is needed to that folder, or remove its files";
  return "; --with-dependents removes those too" +
         (refusal.proofs > 0 ? ", and among them " + counted(refusal.proofs, "proof", "proofs") : "");
}

// Null unless the error is of that type.
template <class Error>
const Error* as(const std::exception& error) {
  return dynamic_cast<const Error*>(&error);
}

std::string advice_on_file(const probe::FileError& error) {
  if (error.fault() != probe::Fault::kDamagedFile) return "";
  return error.is_of_proof() ? kOnDamagedProof : kOnDamage;
}

std::string advice_on(const Settings& settings, const std::exception& error, Pricing pricing) {
  if (const auto* const missing = as<probe::MissingAnswer>(error))
    return advice_on(settings, missing->failure(), pricing);
  if (const auto* const file = as<probe::FileError>(error)) return advice_on_file(*file);
  if (const auto* const write = as<system::WriteError>(error)) return advice_on(*write);

  if (const auto* const shortage = as<generator::ShortOfMemory>(error)) return advice_on(*shortage);
  if (as<generator::ShortOfDisk>(error) != nullptr) return "; make room, or choose another folder with --dir";
  if (as<generator::ShortOfScratch>(error) != nullptr)
    return "; make room, raise --memory, or choose another folder with --scratch";
  if (as<generator::OutOfMemory>(error) != nullptr) return "; raise --memory, or use fewer threads";

  if (as<generator::OnlyTablesWithPawns>(error) != nullptr) return ", so --pawnless leaves nothing";
  if (const auto* const risky = as<generator::RiskyChoice>(error)) return advice_on(*risky);
  if (const auto* const refusal = as<generator::StillNeeded>(error)) return advice_on(*refusal);
  if (const auto* const proof = as<generator::IncompleteProof>(error)) return advice_on(settings, *proof->replay);
  if (const auto* const outdated = as<generator::OutdatedDistances>(error))
    return "; build it again with: " + command_to_build(settings, outdated->table);
  if (as<generator::TooFewSpawnsBelow>(error) != nullptr) return "; run antibase generate for the latter again";
  if (as<generator::TooLargeToProve>(error) != nullptr) return "; check part of it with --sample 1000000";
  return "";
}

}  // namespace

std::string command_to_build(const Settings& settings, std::span<const probe::TableId> tables,
                             std::string_view options) {
  std::string text = "antibase generate";
  for (const probe::TableId& one : tables) text += ' ' + one.material.name();
  const probe::TableId& table = tables.front();
  if (table.rules != &kAntichess) text.append(" --rules ").append(table.rules->name);
  if (table.board != Board{}) text += " --board '" + to_fen(table.board) + "'";
  return text.append(options) + settings.folder_argument();
}

std::string syzygy_note(const Settings& settings) {
  const std::string note = probe::note_on_syzygy_files(settings.folders());
  return note.empty() ? note : "; " + note;
}

std::string cost_text(const generator::Plan& plan) {
  const double seconds = plan.seconds();
  return fmt::format("about {} of disk, {} of memory and {}", generator::size_text(plan.disk_bytes),
                     generator::size_text(plan.peak_memory_bytes), seconds < 1 ? "a moment" : duration_text(seconds));
}

std::string with_advice(const Settings& settings, const probe::OutOfReach& refusal,
                        const generator::BuildRequest& refused, probe::MetricSet partial_metrics) {
  std::string text = with_advice(settings, refusal);
  const std::optional<generator::Plan> partial = generator::partial_plan_for(refused, partial_metrics);
  if (!partial) return text;
  if (partial->tables_to_build() == 0) return text + "; the partial tables are there already";
  return fmt::format(
      "{}; or add --partial, which follows no spawn past {} men and leaves some positions undecided: {}, {}", text,
      generator::spawn_limit_for(refused.tables), counted(partial->tables_to_build(), "table", "tables"),
      cost_text(*partial));
}

std::string with_advice(const Settings& settings, const std::exception& error, Pricing pricing) {
  if (settings.is_public) return public_message(error);
  return error.what() + advice_on(settings, error, pricing);
}

}  // namespace antibase::app
