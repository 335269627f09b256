// The Streamers, which find one side's open positions for dtz. One writes them straight into their pages, and the other
// sends them to another order of the men.
#pragma once

#include "generator/stream/kernels/arrivals.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The first pass is the same wherever the open positions go.
class ReplyStreamer : public Streamer {
 public:
  explicit ReplyStreamer(const StreamWork& work) : work_(work), replies_(work_, tally), offers_(work_, tally) {}

  void evaluate_replies(CubeRange cubes, GroupReplies group, Arena& arena, Arena& for_group) final {
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      replies_.find(cube, group.of(cube), arena, for_group);
      if (group.of(cube).rare_slabs != 0) *group.has_rare = true;
    }
  }

  std::uint64_t quiet_positions() const final { return offers_.quiet_positions(); }

 protected:
  const StreamWork& work() const { return work_; }
  OfferFinder& offers() { return offers_; }

 private:
  const StreamWork work_;
  ReplyFinder replies_;
  OfferFinder offers_;
};

class StreamerInPlace final : public ReplyStreamer {
 public:
  using ReplyStreamer::ReplyStreamer;

  void find_open(CubeRange cubes, GroupReplies group) override {
    OpenPageWriter writer(work().order, work().open(), cubes);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      const auto all = [](const Slab& /*positions*/, Square /*middle*/) { return true; };
      offers().find(cube, group, all, [&](Square middle, const OpenSlab& slab) {
        writer.add_slab(cube, middle, {}, slab.open_kinds(),
                        [&](int open_kind) -> const Slab& { return slab.of(open_kind); });
      });
      writer.end_cube(cube);
    }
    open_positions_ += writer.finish();
  }

  void flush() override {}
  void take_arrivals(PageId /*page*/) override {}
  std::uint64_t open_positions() const override { return open_positions_; }

 private:
  std::uint64_t open_positions_ = 0;
};

template <class Arrival>
class SendingStreamer final : public ReplyStreamer {
 public:
  explicit SendingStreamer(const StreamWork& given) : ReplyStreamer(given), sender_(work()) {}

  void find_open(CubeRange cubes, GroupReplies group) override {
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      const probe::AxisSquares& squares = work().order.squares(cube);
      offers().find(
          cube, group,
          [&](Slab& positions, Square middle) { return sender_.keep_one_order(positions, squares, middle); },
          [&](Square middle, const OpenSlab& slab) { sender_.send(squares, middle, slab); });
    }
  }

  void flush() override { sender_.flush(); }
  void take_arrivals(PageId page) override { sender_.merge(page); }
  std::uint64_t open_positions() const override { return sender_.open_positions(); }

 private:
  ArrivalSender<Arrival> sender_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
