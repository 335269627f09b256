#include "generator/stream/side_stream.h"

#include <algorithm>
#include <optional>

#include "generator/stream/orders.h"
#include "generator/stream/passes.h"

namespace antibase {
namespace {

class SideStream {
 public:
  SideStream(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress)
      : work_(work),
        resources_(resources),
        progress_(progress),
        is_in_place_(&work.order == &work.plies_order),
        men_of_group_(is_in_place_ ? work.order.fixed_men() : men_of_group(work.order.numbering(), work.mover)),
        shares_(resources.team) {}

  Tally run() {
    if (is_in_place_ || !has_small_groups(work_.order.numbering(), work_.mover)) {
      share_each_group();
    } else {
      share_out_groups();
    }
    if (!is_in_place_) {
      const auto& shares = shares_.all();
      resources_.team.for_each(shares.size(), [&](std::size_t thread) {
        if (shares[thread]) shares[thread]->streamer->flush();
      });
      resources_.team.for_each_part(work_.open().states.grid.pages(), 1, [&](std::size_t page, std::size_t /*end*/) {
        own_share().streamer->take_arrivals(static_cast<PageId>(page));
      });
    }
    Tally sum;
    std::uint64_t offers = 0;
    for (const std::unique_ptr<Share>& share : shares_.all()) {
      if (!share) continue;
      sum.add(share->streamer->tally);
      offers += share->streamer->quiet_positions() - share->streamer->open_positions();
    }
    if (offers > 0) sum.add_more_wins(work_.mover, 2, offers);
    return sum;
  }

 private:
  struct Share {
    Share(const StreamWork& work, const Resources& resources)
        : arena(resources.memory), streamer(resources.kernels.stream->new_streamer(work)) {}

    Arena arena;
    std::unique_ptr<Streamer> streamer;
    std::array<CubeReplies, kMostCubesOfOwnGroup> own_group{};
  };

  Share& own_share() { return shares_.own(work_, resources_); }
  CubeRange group_from(CubeId cube) const { return {cube, work_.order.end_of_group(cube, men_of_group_)}; }

  void report(CubeRange cubes, double share) const { progress_(share * cubes.size() / work_.order.size()); }

  // A part takes the groups that start in it.
  void share_out_groups() {
    resources_.team.for_each_part(work_.order.size(), kMostCubesOfOwnGroup, [&](std::size_t begin, std::size_t end) {
      Share& share = own_share();
      for (CubeId first = begin == 0 ? 0 : group_from(begin - 1).end; first < end;) {
        const CubeRange cubes = group_from(first);
        std::atomic<bool> has_rare = false;
        const GroupReplies group{share.own_group.data(), first, &has_rare};
        Arena for_group(resources_.memory);
        share.streamer->value_replies(cubes, group, share.arena, for_group);
        share.streamer->find_open(cubes, group);
        first = cubes.end;
      }
      report({static_cast<CubeId>(begin), static_cast<CubeId>(end)}, 1);
    });
  }

  void share_each_group() {
    const std::vector<CubeRange> groups = groups_of(work_.order, men_of_group_);
    if (groups.empty()) return;
    PageArray<CubeReplies> replies(std::ranges::max(groups, {}, &CubeRange::size).size());
    const PageGrid pairs(work_.order.size(), 1);
    for (const CubeRange cubes : groups) {
      std::atomic<bool> has_rare = false;
      const GroupReplies group{&replies[0], cubes.begin, &has_rare};
      const auto for_each_part = [&](PageGrid parts, const auto& pass) {
        for_each_page_of(cubes, parts, resources_, [&](CubeRange part) {
          pass(own_share(), part);
          report(part, 0.5);
        });
      };
      std::vector<Arena> for_group = resources_.new_arenas();
      for_each_part(pairs, [&](Share& share, CubeRange part) {
        share.streamer->value_replies(part, group, share.arena, for_group[resources_.team.thread()]);
      });
      for_each_part(is_in_place_ ? work_.open().states.grid : pairs,
                    [&](Share& share, CubeRange part) { share.streamer->find_open(part, group); });
    }
  }

  const StreamWork& work_;
  const Resources& resources_;
  const std::function<void(double)>& progress_;
  bool is_in_place_;
  int men_of_group_;
  PerThread<Share> shares_;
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

Statistics statistics_of_cubes(const Tally& tally, const CubeIndex& order, const Numbering& files) {
  const Numbering& numbering = order.numbering();
  const AxisMap axes = axes_in(numbering, files);
  return tally.statistics(files, [&](SlabId slab, Square row, Square lane) {
    AxisSquares own = order.squares(slab / kSquares);
    own[order.middle_axis()] = square_numbered(static_cast<int>(slab % kSquares));
    own[numbering.row_axis()] = row;
    own[numbering.lane_axis()] = lane;
    AxisSquares squares{};
    for (int axis = 0; axis < files.men(); ++axis) squares[axis] = own[axes[axis]];
    return squares;
  });
}

}  // namespace antibase
