// Builds the tables that an engine asks for, in the background.
#pragma once

#include "engine/engine.h"

namespace antibase {

// It uses one thread, at the lowest priority, and goes from the fewest men to the most.
TableSupplier background_table_supplier();

}  // namespace antibase
