// Runs a pass over the cubes of an index on all the threads. Each function returns when the pass is done.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "generator/solver/resources.h"
#include "generator/stream/orders.h"
#include "generator/stream/stream_kernels.h"

namespace antibase::generator {

// Splits the index into ranges of cubes that agree in the squares of the first `men` men. Short ranges are joined, as
// long as the result has at most kMostCubesOfGroup cubes and at most a quarter of the index.
std::vector<CubeRange> groups_of(const CubeIndex& index, int men);

// Splits `cubes` at the page boundaries, and calls work(part) for each part, in parallel.
void for_each_page_of(CubeRange cubes, PageGrid grid, const Resources& resources,
                      const std::function<void(CubeRange)>& work);

// Gives each page to a worker. `make` is called once on each thread that takes part.
void run_on_pages(PageGrid grid, const Resources& resources, const std::function<std::unique_ptr<PageWorker>()>& make);

// Takes the groups one after another: prepares all of a group's cubes, and then works on them. Returns the sum of the
// workers' tallies. `progress` is told each further fraction of the work that is done, from any thread.
Tally run_on_groups(std::span<const CubeRange> groups, PageGrid grid, const Resources& resources,
                    const std::function<std::unique_ptr<GroupWorker>()>& make,
                    const std::function<void(double)>& progress = {});

}  // namespace antibase::generator
