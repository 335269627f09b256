#include "app/advice.h"

#include "core/fen.h"
#include "generator/plan/plan.h"
#include "generator/solver/slab_memory.h"
#include "system/atomic_file.h"

namespace antibase {
namespace {

constexpr const char* kOnDamage = "; delete it and run antibase generate again";

// Quoted for a shell.
std::string arguments_for(const TableId& table) {
  std::string text = table.material.name();
  if (table.rules != &kAntichess) text.append(" --rules ").append(table.rules->name);
  if (table.board != Board{}) text += " --board '" + to_fen(table.board) + "'";
  return text;
}

std::string advice_on(const Settings& settings, const Failure& failure) {
  if (failure.fault != Fault::kMissingTable) return failure.fault == Fault::kDamagedFile ? kOnDamage : "";
  return "; build it with: antibase generate " + arguments_for(failure.file.table) + settings.folder_argument();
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

std::string with_advice(const Settings& settings, const std::exception& error) {
  std::string text = error.what();
  if (const auto* const missing = dynamic_cast<const MissingAnswer*>(&error)) {
    text += advice_on(settings, missing->failure());
  } else if (const auto* const file = dynamic_cast<const FileError*>(&error)) {
    text += file->fault() == Fault::kDamagedFile ? kOnDamage : "";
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
