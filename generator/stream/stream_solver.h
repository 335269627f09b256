// The stream solver, for large tables. docs/solver.md explains the method.
//
// In a large table, about three positions in four have a capture, and take their value from a subtable. Most of the
// rest are won by an offer: a move that forces a capture which loses. What is left is open. That is often under 0.01%
// of the table, but up to a third where the men are slow or one is alone. This solver streams once through all the
// positions, keeps only the open ones, and runs the ply loop on those. The subtables and one group of cubes must fit in
// memory, but the open positions may spill to disk.
//
// It must write the same values as the slab solver. Stream.AgreesWithTheSlabSolverOnRandomBoardsRulesAndMaterials tests
// that.
//
// A map of this folder, in an order for reading. It builds on the terms in solver/slab.h and solver/waves.h.
//   cube_index.h, orders.h            cubes and groups, and the orders of the men
//   open_positions.h                  what is stored for the open positions
//   packed_set.h, spill_store.h       sparse sets in pages, and their scratch file
//   record_list.h, entry_list.h       lists of positions for one page; buckets.h sorts them
//   slices.h                          the waves of a table with pawns
//   capture_routes.h, slice_loader.h  the subtables, and loading only the slices that are needed
//   side_stream.h, ply_loop.h         the two phases: finding the open positions, and solving them
//   stream_state.h, checkpoint.h      the state between two steps, and saving it
//   stream_kernels.h, passes.h        the interface to the SIMD code, and running it on the threads
//   kernels/                          that code: start with replies.h, offers.h and open_plies.h
#pragma once

#include <functional>
#include <memory>

#include "generator/plan/memory.h"
#include "generator/stream/checkpoint.h"
#include "generator/stream/slice_loader.h"

namespace antibase::generator {

struct StreamJob {
  // The metric is dtz or dtw. A dtw solve reads the table's own wdl file, which must exist.
  probe::FileId solved;
  int spawn_limit = probe::kNoSpawnLimit;
  PageBudget budget{};
  double least_cubes_of_strip = kLeastCubesOfStrip;

  // Is told each further fraction of the work that is done. It is called from any thread, and may throw to stop the
  // work.
  std::function<void(double)> progress = [](double /*share*/) {};

  NewWriter new_writer{};       // if it is empty, no files are written
  bool is_for_listing = false;  // the files are a listing (see solver/listing.h)
};

// Solves one table. It resumes from the checkpoint if there is a valid one, and saves a new one whenever that is due.
// It writes the files to their end, but the caller commits them. Throws FileError, WriteError and OutOfMemory, and
// std::range_error if a distance is too long for a table file.
probe::Statistics solve_by_streaming(const StreamJob& job, Subtables& subtables, const Resources& resources,
                                     SpillStore& store, Checkpoint& checkpoint);

}  // namespace antibase::generator
