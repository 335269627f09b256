#include "app/advice.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "app/progress_display.h"
#include "core/fen.h"
#include "generator/solver/slab_memory.h"
#include "system/atomic_file.h"
#include "system/deadline.h"
#include "system/machine.h"

namespace antibase {
namespace {

constexpr const char* kOnDamage = "; delete it and run antibase generate again";
constexpr const char* kOnDamagedProof = "; delete it, and antibase prove --save can make it again";

// Quoted for a shell.
std::string arguments_for(const TableId& table) {
  std::string text = table.material.name();
  if (table.rules != &kAntichess) text.append(" --rules ").append(table.rules->name);
  if (table.board != Board{}) text += " --board '" + to_fen(table.board) + "'";
  return text;
}

// Planning a large table takes a while, and a batch or a server may be asked about it many times.
std::string cost_of_building(const Settings& settings, const TableId& table) {
  constexpr std::chrono::seconds kTimeKept{10};
  static std::mutex mutex;
  static std::map<TableId, std::pair<Deadline, std::string>> costs;
  const std::scoped_lock lock(mutex);
  std::erase_if(costs, [now = SteadyClock::now()](const auto& cost) { return cost.second.first < now; });
  if (costs.contains(table)) return costs[table].second;
  std::string text;
  try {
    const Plan plan = make_plan({settings.folder(), {table}, kAllMetrics, settings.threads(), usable_memory_bytes()});
    text = "for " + cost_text(plan) + ", ";
  } catch (const std::runtime_error&) {
    // The command itself says what stands in its way.
    text.clear();
  }
  costs[table] = {deadline_in(kTimeKept), text};
  return text;
}

std::string advice_on(const Settings& settings, const Failure& failure) {
  if (failure.fault != Fault::kMissingTable) return failure.fault == Fault::kDamagedFile ? kOnDamage : "";
  return "; " + cost_of_building(settings, failure.file.table) + "build it with: antibase generate " +
         arguments_for(failure.file.table) + settings.folder_argument();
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

std::string cost_text(const Plan& plan) {
  const double seconds = plan.seconds();
  return fmt::format("about {} of disk, {} of memory and {}", size_text(plan.disk_bytes),
                     size_text(plan.peak_memory_bytes), seconds < 1 ? "a moment" : duration_text(seconds));
}

std::string with_advice(const Settings& settings, const std::exception& error) {
  std::string text = error.what();
  if (const auto* const missing = dynamic_cast<const MissingAnswer*>(&error)) {
    text += advice_on(settings, missing->failure());
  } else if (const auto* const file = dynamic_cast<const FileError*>(&error)) {
    if (file->fault() == Fault::kDamagedFile) text += file->is_of_proof() ? kOnDamagedProof : kOnDamage;
  } else if (const auto* const shortage = dynamic_cast<const ShortOfMemory*>(&error)) {
    text += advice_on(*shortage);
  } else if (dynamic_cast<const ShortOfDisk*>(&error) != nullptr) {
    text += "; make room, or choose another folder with --dir";
  } else if (dynamic_cast<const OutOfMemory*>(&error) != nullptr) {
    text += "; raise --memory, or use fewer threads";
  } else if (const auto* const write = dynamic_cast<const WriteError*>(&error)) {
    text += advice_on(*write);
  }
  return text;
}

}  // namespace antibase
