// Turns a file that a command cannot do without into an error that says how to get it.
#pragma once

#include <stdexcept>

#include "app/settings.h"
#include "probe/table_store.h"

namespace antibase {

inline std::string failure_text(const Settings& settings, const TableStore& store, const Failure& failure) {
  return store.describe(failure) + (failure.fault == Fault::kMissingTable ? settings.folder_argument() : "");
}

inline const TableFile& required_file(const Settings& settings, TableStore& store, const FileId& id) {
  Failure failure;
  const TableFile* const file = store.file_of(id, failure);
  if (file == nullptr) throw std::runtime_error(failure_text(settings, store, failure));
  return *file;
}

}  // namespace antibase
