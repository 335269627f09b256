// Gathers the kernels of one instruction set.
#include "generator/solver/kernels.h"
#include "generator/solver/kernels/closing.h"
#include "generator/solver/kernels/cube_reordering.h"
#include "generator/solver/kernels/distance_packing.h"
#include "generator/solver/kernels/listing_packing.h"
#include "generator/solver/kernels/omitted_wins.h"
#include "generator/solver/kernels/plies.h"
#include "generator/solver/kernels/promotions.h"
#include "generator/solver/kernels/result_packing.h"
#include "generator/solver/kernels/seeding.h"
#include "system/instruction_target.h"

namespace antibase::generator::ANTIBASE_TARGET {

const Kernels kKernels{
    .name = ANTIBASE_TARGET_NAME,
    .seed_stage = seed_stage,
    .settle_losses = settle_losses,
    .settle_wins = settle_wins,
    .close_stage = close_stage,
    .pack_results = pack_results,
    .pack_distances = pack_distances,
    .pack_listing = pack_listing,
    .load_captures = load_captures,
    .load_results = load_results,
    .load_distances = load_distances,
    .measure_wins = measure_wins,
    .transpose_values = transpose_values,
    .reorder_values = reorder_values,
    .keep_stored = keep_stored,
    .gather_stored = gather_stored,
    .keep_worse = keep_worse,
    .stream = &kStreamKernels,
    .exporting = &kExportKernels,
};

}  // namespace antibase::generator::ANTIBASE_TARGET
