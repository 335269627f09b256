#include "generator/stream/passes.h"

#include <algorithm>

namespace antibase::generator {

std::vector<CubeRange> groups_of(const CubeIndex& index, int men) {
  const CubeId most_joined = std::min(index.size() / 4, kMostCubesOfGroup);
  std::vector<CubeRange> groups;
  for (CubeId first = 0; first < index.size(); first = groups.back().end) {
    const CubeId end = index.end_of_group(first, men);
    if (groups.empty() || end - groups.back().begin > most_joined) groups.push_back({first, end});
    groups.back().end = end;
  }
  return groups;
}

void for_each_page_of(CubeRange cubes, PageGrid grid, const Resources& resources,
                      const std::function<void(CubeRange)>& work) {
  if (cubes.size() == 0) return;
  const PageId first = grid.page_of(cubes.begin);
  resources.team.for_each_part(grid.page_of(cubes.end - 1) + 1 - first, 1, [&](std::size_t place, std::size_t /*end*/) {
    if (resources.before_pass && place % 64 == 0) resources.before_pass();
    const CubeRange page = grid.cubes_of(first + static_cast<PageId>(place));
    work({std::max(page.begin, cubes.begin), std::min(page.end, cubes.end)});
  });
}

void run_on_pages(PageGrid grid, const Resources& resources, const std::function<std::unique_ptr<PageWorker>()>& make) {
  PerThread<PageWorker> workers(resources.team);
  for_each_page_of({0, grid.cubes()}, grid, resources, [&](CubeRange cubes) { workers.own_from(make).work_on(cubes); });
}

Tally run_on_groups(std::span<const CubeRange> groups, PageGrid grid, const Resources& resources,
                    const std::function<std::unique_ptr<GroupWorker>()>& make,
                    const std::function<void(double)>& progress) {
  PerThread<GroupWorker> workers(resources.team);
  for (const CubeRange cubes : groups) {
    system::PageArray<GroupCube> lists(cubes.size());
    const Group group{&lists[0], cubes};
    std::vector<Arena> arenas = resources.new_arenas();
    for_each_page_of(cubes, PageGrid(grid.cubes(), 1), resources, [&](CubeRange part) {
      workers.own_from(make).prepare(part, group, arenas[resources.team.thread()]);
    });
    for_each_page_of(cubes, grid, resources, [&](CubeRange part) {
      workers.own_from(make).work_on(part, group);
      if (progress) progress(static_cast<double>(part.size()) / grid.cubes());
    });
  }
  Tally sum;
  for (const std::unique_ptr<GroupWorker>& worker : workers.all()) {
    if (worker) sum.add(worker->tally);
  }
  return sum;
}

}  // namespace antibase::generator
