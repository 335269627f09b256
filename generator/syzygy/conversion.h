// Turns a table's listing into its two Syzygy files. It decides what they store for each position.
#pragma once

#include <functional>

#include "generator/solver/resources.h"
#include "generator/stream/spill_store.h"
#include "generator/syzygy/listing_reader.h"

namespace antibase::generator::syzygy {

struct ConversionWork {
  const Listing& listing;
  SpillStore& store;
  const Resources& resources;
  // Is told each further fraction of the work that is done. It is called from any thread, and may throw.
  std::function<void(double)> progress;
};

// It leaves out a file that is null, and the caller commits the others. Their bytes depend only on the table. Throws
// WriteError and OutOfMemory.
void convert(const ConversionWork& work, const system::AtomicFile* wdl, const system::AtomicFile* dtz);

}  // namespace antibase::generator::syzygy
