// The libraries' errors state facts. This adds the commands and options that would help.
#pragma once

#include <exception>
#include <string>

#include "app/settings.h"
#include "generator/plan/plan.h"
#include "probe/table_store.h"

namespace antibase {

// As in "about 2.1 GiB of disk, 300 MiB of memory and 3 min 20 s".
std::string cost_text(const Plan& plan);

std::string with_advice(const Settings& settings, const std::exception& error);

inline std::string with_advice(const Settings& settings, const TableStore& store, const Failure& failure) {
  return with_advice(settings, MissingAnswer(failure, store.describe(failure)));
}

}  // namespace antibase
