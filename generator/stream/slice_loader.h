// Loads chosen slices of a table from its files, in any order of its men, along with the subtables that their captures
// lead to. This lets the stream solver hold only the slices that its current wave can reach.
//
// It throws as Subtables and SpillStore do.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "generator/storage/subtables.h"
#include "generator/stream/stream_kernels.h"

namespace antibase::generator {

// One side to move of some slices. It owns their index and results, and shares ownership of their subtables.
struct LoadedSlices {
  std::unique_ptr<const CubeIndex> index;
  Color turn;
  std::unique_ptr<PackedSet> results{};
  std::vector<CaptureRoute> routes{};

  SliceValues slice_values() const { return {*index, turn, routes, results.get()}; }
};

class SliceLoader {
 public:
  // `table` and `spawn_limit` are those of the solve that it loads for. Everything passed by reference must outlive the
  // loader.
  SliceLoader(const probe::TableId& table, int spawn_limit, Subtables& subtables, SpillStore& store,
              const Resources& resources)
      : table_(table), spawn_limit_(spawn_limit), subtables_(subtables), store_(store), resources_(resources) {}

  // Loads the subtables for the captures of `taker` in `index`. If the table has pawns, a subtable that is loaded whole
  // is kept until the loader is destroyed, since later waves need it too.
  std::vector<CaptureRoute> routes_to_solve(const CubeIndex& index, Color taker, probe::Metric metric);

  LoadedSlices load(const probe::Numbering& order, const Slices& slices, Color turn, probe::Metric metric,
                    WantedValues wanted);

  // Reads the losses that have no capture from the wdl file, as a set with one plane.
  void read_losses(const CubeIndex& index, Color turn, PackedSet& losses);

 private:
  std::vector<CaptureRoute> routes(const probe::Numbering& order, const Slices& slices, Color taker,
                                   probe::Metric metric, bool after_offer = false);
  std::shared_ptr<const Subtable> subtable(const SubtableLayout& layout, SymmetrySet symmetries, const Slices& slices,
                                           probe::Metric metric);
  // These two return whether the files omit the distances of some wins.
  bool read_results(const CubeIndex& index, Color turn, probe::Metric metric, WantedValues wanted, PackedSet& results);
  bool read_stored(const GatherWork& work);

  void check_limit(bool is_partial) const;
  void without_offers(const OfferWork& work);
  std::unique_ptr<PackedSet> with_wins_measured(const LoadedSlices& loaded, const Promoters* promoters);

  const probe::TableId& table_;
  int spawn_limit_;
  Subtables& subtables_;
  SpillStore& store_;
  const Resources& resources_;
  struct HeldKey {
    SubtableLayout layout;
    probe::Metric metric;
    auto operator<=>(const HeldKey&) const = default;
  };
  std::map<HeldKey, std::shared_ptr<const Subtable>> held_;
};

// The metric in which to load the subtables that decide the offers of `table`. Only their results are needed. But a dtw
// solve loads small subtables for dtw anyway, so those are shared.
inline probe::Metric metric_for_offers(const probe::TableId& table, probe::Metric metric) {
  return metric == probe::Metric::kDtz || table.material.men() > kLeastMenToLoadBySlices ? probe::Metric::kDtz
                                                                                         : probe::Metric::kDtw;
}

}  // namespace antibase::generator
