#include "app/wording/public_error.h"

#include <fmt/format.h>

#include "core/input_error.h"
#include "probe/failure.h"

namespace antibase::app {
namespace {

const char* state_of_file(probe::Fault fault) {
  return fault == probe::Fault::kDamagedFile ? "is damaged" : "cannot be used";
}

}  // namespace

std::string public_message(const std::exception& error) {
  if (const auto* const missing = dynamic_cast<const probe::MissingAnswer*>(&error)) {
    const auto& [fault, file] = missing->failure();
    if (!probe::is_file_fault(fault)) return error.what();
    return fmt::format("the {} file of the table {} {}", probe::metric_name(file.metric), file.table.description(),
                       state_of_file(fault));
  }
  if (const auto* const file = dynamic_cast<const probe::FileError*>(&error))
    return fmt::format("{} {}", file->is_of_proof() ? "a stored proof" : "a table's file",
                       state_of_file(file->fault()));
  return dynamic_cast<const InputError*>(&error) != nullptr ? error.what() : "the server could not work out the answer";
}

}  // namespace antibase::app
