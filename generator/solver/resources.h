// The means for one piece of work.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "generator/solver/kernels.h"
#include "generator/solver/slab_memory.h"
#include "system/team.h"

namespace antibase {

struct Resources {
  const Kernels& kernels;
  MemoryPool& memory;
  Team& team;

  // Called before each pass over slabs. It may throw, to stop the work.
  std::function<void()> before_pass{};

  // One for each thread.
  std::vector<Arena> new_arenas() const {
    std::vector<Arena> arenas;
    arenas.reserve(team.threads());
    for (int thread = 0; thread < team.threads(); ++thread) arenas.emplace_back(memory);
    return arenas;
  }

  // Calls work(part) for parts that together make up `slabs`.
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

// What each thread keeps to itself, made when it first asks.
template <class Item>
class PerThread {
 public:
  explicit PerThread(const Team& team) : team_(team), items_(team.threads()) {}

  template <class... Arguments>
  Item& own(const Arguments&... arguments) {
    return own_from([&] { return std::make_unique<Item>(arguments...); });
  }

  // The same, from make().
  template <class Make>
  Item& own_from(const Make& make) {
    std::unique_ptr<Item>& item = items_[team_.thread()];
    if (!item) item = make();
    return *item;
  }

  // Some are null.
  const std::vector<std::unique_ptr<Item>>& all() const { return items_; }

 private:
  const Team& team_;
  std::vector<std::unique_ptr<Item>> items_;
};

}  // namespace antibase
