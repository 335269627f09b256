// Shares a pass over the cubes of an index out among the threads.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "generator/solver/resources.h"
#include "generator/stream/orders.h"
#include "generator/stream/stream_kernels.h"

namespace antibase {

// The runs of cubes that agree in the first men. Short ones are joined, up to a quarter of all, or kMostCubesOfGroup.
std::vector<CubeRange> groups_of(const CubeIndex& index, int men);

// Calls work(part) for those of `cubes` that are in each page.
void for_each_page_of(CubeRange cubes, PageGrid grid, const Resources& resources,
                      const std::function<void(CubeRange)>& work);

void run_on_pages(PageGrid grid, const Resources& resources, const std::function<std::unique_ptr<PageWorker>()>& make);

// Returns the sum of the workers' tallies. `progress` is told each further share of the work that is done.
Tally run_on_groups(std::span<const CubeRange> groups, PageGrid grid, const Resources& resources,
                    const std::function<std::unique_ptr<GroupWorker>()>& make,
                    const std::function<void(double)>& progress = {});

}  // namespace antibase
