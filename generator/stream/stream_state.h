// The stream solver's whole state between two of its steps. It is what a checkpoint saves.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "generator/storage/table_writer.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/open_positions.h"
#include "generator/stream/slices.h"

namespace antibase::generator {

struct WaveState {
  WaveState(const StreamWave& of, const probe::Numbering& order, const Slices& slices, system::Team& team,
            SpillStore& store)
      : wave(of),
        index(order, team, slices),
        grid(index.size()),
        sides{OpenPositions(grid, store), OpenPositions(grid, store)} {}

  const StreamWave& wave;
  CubeIndex index;
  PageGrid grid;
  BothSides sides;

  // Indexed by the side that captures. They are loaded when they are first needed, and are not saved in a checkpoint.
  std::array<std::optional<std::vector<CaptureRoute>>, 2> routes;
};

// The steps of a wave, in order. The promotions are evaluated for a whole strip, in its first wave. kPlies is repeated
// for each ply.
enum class WaveStep : std::uint8_t { kWhitePromotions, kBlackPromotions, kExits, kWhiteStream, kBlackStream, kPlies };

using NewWriter = std::function<std::unique_ptr<SolutionWriter>()>;

// It owns the waves in memory and the writer. The arguments of its constructor must outlive it.
class StreamState {
 public:
  StreamState(const probe::Numbering& plies_order, std::span<const StreamWave> all_waves, system::Team& team,
              SpillStore& spill_store, const NewWriter& new_writer)
      : order(plies_order), plan(all_waves), store(spill_store), team_(team), new_writer_(new_writer) {}

  struct Counters {
    std::size_t wave = 0;
    WaveStep step = WaveStep::kWhitePromotions;
    Ply next_ply = 0;
  };

  // Makes the state match `counters.wave`. It frees the waves that are no longer needed, and creates the missing ones
  // empty.
  void fit_to_wave();

  // The writer is created as late as possible, since its lists are large.
  SolutionWriter& own_writer() { return writer ? *writer : *(writer = new_writer_()); }

  const probe::Numbering& order;
  std::span<const StreamWave> plan;
  SpillStore& store;

  Counters counters;
  probe::Statistics statistics{};
  std::unique_ptr<WaveState> promoters;  // the strip's slices in which a pawn may promote, with those moves as exits
  // The current wave is last. Before it are the solved waves that its pawn steps lead to.
  std::deque<WaveState> waves;
  std::unique_ptr<SolutionWriter> writer;

 private:
  system::Team& team_;
  const NewWriter& new_writer_;
};

}  // namespace antibase::generator
