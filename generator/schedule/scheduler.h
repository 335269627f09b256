// Decides which solve, or which strip of one, a free thread takes next, within the plan's memory. It does no work
// itself, and is for one thread at a time.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "generator/plan/plan.h"

namespace antibase {

class Scheduler {
 public:
  struct Assignment {
    std::size_t solve;
    std::optional<std::size_t> strip;  // none if the solve is to be loaded first
    bool operator==(const Assignment&) const = default;
  };

  explicit Scheduler(const Plan& plan);

  // A new solve if one is ready and fits, since threads that share no table never wait for each other. Otherwise a
  // further strip of one that is under way. The thread then stays with that solve until it has no strip for it.
  std::optional<Assignment> assign();

  void set_loaded(std::size_t solve, std::size_t strips);
  std::optional<std::size_t> next_strip(std::size_t solve);

  // Returns whether the thread was the solve's last. That one finishes it, and then calls `set_finished`.
  bool leave(std::size_t solve);
  void set_finished(std::size_t solve);
  void set_committed(std::size_t solve);

  bool is_done() const { return uncommitted_ == 0; }

 private:
  struct State {
    std::size_t awaited = 0;
    std::vector<std::size_t> later{};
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

}  // namespace antibase
