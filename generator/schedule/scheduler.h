// Decides which solve, or which strip of a solve, a free thread takes next, within the plan's memory. It does no work
// itself. It is not thread-safe, so its caller holds a lock.
//
// A thread for which it has nothing helps with the parallel loops in other threads' tasks, which takes no more memory.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "generator/plan/plan.h"

namespace antibase::generator {

class Scheduler {
 public:
  struct Assignment {
    std::size_t solve;
    std::optional<std::size_t> strip;  // none if the solve is to be loaded first
    bool operator==(const Assignment&) const = default;
  };

  // The plan must outlive it.
  explicit Scheduler(const Plan& plan);

  // Prefers a new solve, if one is ready and fits in memory, since threads that share no table never wait for each
  // other. Otherwise it gives a further strip of a solve that is under way, if that fits. The thread then stays with
  // that solve until next_strip has nothing for it.
  std::optional<Assignment> assign();

  void set_loaded(std::size_t solve, std::size_t strips);
  std::optional<std::size_t> next_strip(std::size_t solve);

  // Call this when a thread has no more strips of the solve. Returns whether it was the last thread there. If so, it
  // must finish the solve and then call `set_finished`.
  bool leave(std::size_t solve);
  void set_finished(std::size_t solve);
  void set_committed(std::size_t solve);

  bool is_done() const { return uncommitted_ == 0; }

 private:
  struct State {
    std::size_t awaited = 0;           // how many earlier solves are not yet committed
    std::vector<std::size_t> later{};  // the solves that wait for this one
    std::size_t strips = 0;
    std::size_t strips_taken = 0;
    int threads = 0;
    MemoryNeed reserved{};
  };

  bool try_to_reserve(std::size_t solve, int threads);
  void reserve(std::size_t solve, MemoryNeed need);

  const Plan& plan_;
  std::vector<State> states_;
  std::set<std::size_t> ready_;
  std::set<std::size_t> with_strips_;
  MemoryNeed reserved_;
  std::size_t uncommitted_;
  int under_way_ = 0;
};

}  // namespace antibase::generator
