#include "generator/schedule/scheduler.h"

namespace antibase::generator {
namespace {

// A solve has files open until it is committed, so solving may run only this many solves ahead of the disk.
constexpr int kMostAwaitingCommit = 16;

// Ready solves are much alike, so if this many do not fit, the rest are not tried.
constexpr int kMostTried = 64;

}  // namespace

Scheduler::Scheduler(const Plan& plan) : plan_(plan), states_(plan.solves.size()), uncommitted_(plan.solves.size()) {
  for (std::size_t solve = 0; solve < states_.size(); ++solve) {
    states_[solve].awaited = plan.solves[solve].after.size();
    if (states_[solve].awaited == 0) ready_.insert(solve);
    for (const std::size_t earlier : plan.solves[solve].after) states_[earlier].later.push_back(solve);
  }
}

std::optional<Scheduler::Assignment> Scheduler::assign() {
  int tried = under_way_ < plan_.request.threads + kMostAwaitingCommit ? 0 : kMostTried;
  for (auto solve = ready_.begin(); solve != ready_.end() && tried < kMostTried; ++solve, ++tried) {
    if (!try_to_reserve(*solve, 1)) continue;
    ++under_way_;
    return Assignment{ready_.extract(solve).value(), std::nullopt};
  }
  for (const std::size_t solve : with_strips_) {
    if (try_to_reserve(solve, states_[solve].threads + 1)) return Assignment{solve, next_strip(solve)};
  }
  return std::nullopt;
}

void Scheduler::set_loaded(std::size_t solve, std::size_t strips) {
  states_[solve].strips = strips;
  if (strips > 0) with_strips_.insert(solve);
}

std::optional<std::size_t> Scheduler::next_strip(std::size_t solve) {
  State& state = states_[solve];
  if (state.strips_taken == state.strips) return std::nullopt;
  if (++state.strips_taken == state.strips) with_strips_.erase(solve);
  return state.strips_taken - 1;
}

bool Scheduler::leave(std::size_t solve) {
  if (--states_[solve].threads == 0) return true;
  // Only slab memory is released, since the strip's blocks may still be waiting to be written.
  reserve(solve, {plan_.solves[solve].memory.with_strips(states_[solve].threads).slab_bytes,
                  states_[solve].reserved.other_bytes});
  return false;
}

void Scheduler::set_finished(std::size_t solve) { reserve(solve, {}); }

void Scheduler::set_committed(std::size_t solve) {
  --under_way_;
  --uncommitted_;
  for (const std::size_t later : states_[solve].later) {
    if (--states_[later].awaited == 0) ready_.insert(later);
  }
}

// A solve always starts if nothing else has reserved memory. So a plan that does not fit fails, instead of hanging.
bool Scheduler::try_to_reserve(std::size_t solve, int threads) {
  const MemoryNeed need = plan_.solves[solve].memory.with_strips(threads);
  if (reserved_.total() > 0 && !(reserved_ - states_[solve].reserved + need).fits_in(plan_.room)) return false;
  reserve(solve, need);
  states_[solve].threads = threads;
  return true;
}

void Scheduler::reserve(std::size_t solve, MemoryNeed need) {
  reserved_ = reserved_ - states_[solve].reserved + need;
  states_[solve].reserved = need;
}

}  // namespace antibase::generator
