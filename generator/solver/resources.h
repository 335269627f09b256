// What a solve or a load runs on: the kernels, the memory pool and the threads. Resources owns none of them.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "generator/solver/kernels.h"
#include "generator/solver/slab_memory.h"
#include "system/team.h"

namespace antibase::generator {

struct Resources {
  const Kernels& kernels;
  MemoryPool& memory;
  system::Team& team;

  // Called before each pass over slabs. It may throw, to stop the work.
  std::function<void()> before_pass{};

  // Returns one empty arena for each thread of the team.
  std::vector<Arena> new_arenas() const {
    std::vector<Arena> arenas;
    arenas.reserve(team.threads());
    for (int thread = 0; thread < team.threads(); ++thread) arenas.emplace_back(memory);
    return arenas;
  }

  // Splits `slabs` into parts and calls work(part) for each, on the team's threads. Returns when all are done.
  template <class Work>
  void for_each_part(SlabRange slabs, const Work& work) const {
    if (before_pass) before_pass();
    team.for_each_part(
        slabs.size(), std::clamp<SlabId>(slabs.size() / 128, 64, kMostSlabsOfPart),
        [&](std::size_t begin, std::size_t end) {
          work(SlabRange{slabs.begin + static_cast<SlabId>(begin), slabs.begin + static_cast<SlabId>(end)});
        });
  }
};

// Owns one Item for each thread of a team, which is constructed when that thread first asks for it. The team's threads
// may call `own` and `own_from` at the same time.
template <class Item>
class PerThread {
 public:
  explicit PerThread(const system::Team& team) : team_(team), items_(team.threads()) {}

  template <class... Arguments>
  Item& own(const Arguments&... arguments) {
    return own_from([&] { return std::make_unique<Item>(arguments...); });
  }

  // As `own`, but a missing item is made by calling make(), which returns a unique_ptr.
  template <class Make>
  Item& own_from(const Make& make) {
    std::unique_ptr<Item>& item = items_[team_.thread()];
    if (!item) item = make();
    return *item;
  }

  // The entry of a thread that never asked is null. Call this only while no thread is using its item.
  const std::vector<std::unique_ptr<Item>>& all() const { return items_; }

 private:
  const system::Team& team_;
  std::vector<std::unique_ptr<Item>> items_;
};

}  // namespace antibase::generator
