#include "generator/stream/side_stream.h"

#include <algorithm>
#include <optional>

#include "generator/stream/orders.h"
#include "generator/stream/passes.h"

namespace antibase::generator {
namespace {

class SideStream {
 public:
  SideStream(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress)
      : work_(work),
        resources_(resources),
        progress_(progress),
        is_in_place_(&work.order == &work.plies_order),
        men_of_group_(is_in_place_ ? work.order.fixed_men() : men_of_group(work.order.numbering(), work.mover)),
        thread_states_(resources.team) {}

  Tally run() {
    if (is_in_place_ || !has_small_groups(work_.order.numbering(), work_.mover)) {
      run_groups_in_turn();
    } else {
      run_groups_in_parallel();
    }
    if (!is_in_place_) {
      const auto& states = thread_states_.all();
      resources_.team.for_each(states.size(), [&](std::size_t thread) {
        if (states[thread]) states[thread]->streamer->flush();
      });
      resources_.team.for_each_part(work_.open().states.grid.pages(), 1, [&](std::size_t page, std::size_t /*end*/) {
        own_state().streamer->take_arrivals(static_cast<PageId>(page));
      });
    }
    Tally sum;
    std::uint64_t offers = 0;
    for (const std::unique_ptr<ThreadState>& state : thread_states_.all()) {
      if (!state) continue;
      sum.add(state->streamer->tally);
      offers += state->streamer->quiet_positions() - state->streamer->open_positions();
    }
    if (offers > 0) sum.add_more_wins(work_.mover, 2, offers);
    return sum;
  }

 private:
  struct ThreadState {
    ThreadState(const StreamWork& work, const Resources& resources)
        : arena(resources.memory), streamer(resources.kernels.stream->new_streamer(work)) {}

    Arena arena;
    std::unique_ptr<Streamer> streamer;
    std::array<CubeReplies, kMostCubesOfOwnGroup> own_group{};
  };

  ThreadState& own_state() { return thread_states_.own(work_, resources_); }
  CubeRange group_from(CubeId cube) const { return {cube, work_.order.end_of_group(cube, men_of_group_)}; }

  void report(CubeRange cubes, double share) const { progress_(share * cubes.size() / work_.order.size()); }

  // Gives each small group to one thread. A part of the index handles the groups that start in it.
  void run_groups_in_parallel() {
    resources_.team.for_each_part(work_.order.size(), kMostCubesOfOwnGroup, [&](std::size_t begin, std::size_t end) {
      ThreadState& state = own_state();
      for (CubeId first = begin == 0 ? 0 : group_from(begin - 1).end; first < end;) {
        const CubeRange cubes = group_from(first);
        std::atomic<bool> has_rare = false;
        const GroupReplies group{state.own_group.data(), first, &has_rare};
        Arena for_group(resources_.memory);
        state.streamer->evaluate_replies(cubes, group, state.arena, for_group);
        state.streamer->find_open(cubes, group);
        first = cubes.end;
      }
      report({static_cast<CubeId>(begin), static_cast<CubeId>(end)}, 1);
    });
  }

  // Takes the groups one after another, with all the threads working on each.
  void run_groups_in_turn() {
    const std::vector<CubeRange> groups = groups_of(work_.order, men_of_group_);
    if (groups.empty()) return;
    system::PageArray<CubeReplies> replies(std::ranges::max(groups, {}, &CubeRange::size).size());
    const PageGrid pairs(work_.order.size(), 1);
    for (const CubeRange cubes : groups) {
      std::atomic<bool> has_rare = false;
      const GroupReplies group{&replies[0], cubes.begin, &has_rare};
      const auto for_each_part = [&](PageGrid parts, const auto& pass) {
        for_each_page_of(cubes, parts, resources_, [&](CubeRange part) {
          pass(own_state(), part);
          report(part, 0.5);
        });
      };
      std::vector<Arena> for_group = resources_.new_arenas();
      for_each_part(pairs, [&](ThreadState& state, CubeRange part) {
        state.streamer->evaluate_replies(part, group, state.arena, for_group[resources_.team.thread()]);
      });
      for_each_part(is_in_place_ ? work_.open().states.grid : pairs,
                    [&](ThreadState& state, CubeRange part) { state.streamer->find_open(part, group); });
    }
  }

  const StreamWork& work_;
  const Resources& resources_;
  const std::function<void(double)>& progress_;
  bool is_in_place_;
  int men_of_group_;
  PerThread<ThreadState> thread_states_;
};

}  // namespace

Tally stream_side(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress) {
  return SideStream(work, resources, progress).run();
}

Tally stream_distances(const StreamWork& work, const Resources& resources,
                       const std::function<void(double)>& progress) {
  return run_on_groups(
      groups_of(work.order, men_of_distance_group(work.order.numbering())), work.open().states.grid, resources,
      [&] { return resources.kernels.stream->new_distance_streamer(work); }, progress);
}

probe::Statistics statistics_of_cubes(const Tally& tally, const CubeIndex& order, const probe::Numbering& files) {
  const probe::Numbering& numbering = order.numbering();
  const AxisMap axes = axes_in(numbering, files);
  return tally.statistics(files, [&](SlabId slab, Square row, Square lane) {
    probe::AxisSquares own = order.squares(slab / kSquares);
    own[order.middle_axis()] = square_numbered(static_cast<int>(slab % kSquares));
    own[numbering.row_axis()] = row;
    own[numbering.lane_axis()] = lane;
    probe::AxisSquares squares{};
    for (int axis = 0; axis < files.men(); ++axis) squares[axis] = own[axes[axis]];
    return squares;
  });
}

}  // namespace antibase::generator
