// A position that was found, with its value and its solution, as EPD, JSON or PGN.
#pragma once

#include <string>

#include "probe/table_store.h"

namespace antibase::app {

struct ReportFormat {
  bool json = false;
  bool pgn = false;  // with `json`, the PGN is added as a field
};

// The position must be decided, and its game not over. Throws MissingAnswer.
std::string report_on(probe::TableStore& store, const Position& position, ReportFormat format);

}  // namespace antibase::app
