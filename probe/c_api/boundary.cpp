#include "probe/c_api/boundary.h"

#include <span>

namespace antibase::probe {
namespace {

void copy_text(std::string_view text, std::span<char> field) {
  field[text.copy(field.data(), field.size() - 1)] = '\0';
}

}  // namespace

antibase_status status_of(Fault fault) {
  switch (fault) {
    case Fault::kNone: return ANTIBASE_OK;
    case Fault::kUndecided:
    case Fault::kOnlyBound:
    case Fault::kMissingTable: return ANTIBASE_MISSING_TABLE;
    case Fault::kTooManyMen: return ANTIBASE_TOO_MANY_MEN;
    case Fault::kCastlingRights: return ANTIBASE_CASTLING_RIGHTS;
    case Fault::kDamagedFile:
    case Fault::kMisplacedFile: return ANTIBASE_DAMAGED_FILE;
    case Fault::kNewerFormat: return ANTIBASE_NEWER_FORMAT;
    case Fault::kUnreadableFile: break;
  }
  return ANTIBASE_UNREADABLE_FILE;
}

antibase_status report(antibase_error* error, antibase_status status, std::string_view message,
                       std::string_view file) noexcept {
  if (error != nullptr) {
    copy_text(message, error->message);
    copy_text(file, error->file);
  }
  return status;
}

antibase_status report(antibase_error* error, const TableStore& store, const Failure& failure) {
  if (error == nullptr) return status_of(failure.fault);
  const bool names_file = failure.fault == Fault::kMissingTable || is_file_fault(failure.fault);
  return report(error, status_of(failure.fault), store.describe(failure),
                names_file ? system::path_text(failure.file.path()) : "");
}

}  // namespace antibase::probe
