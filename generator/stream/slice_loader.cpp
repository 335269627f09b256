#include "generator/stream/slice_loader.h"

#include <algorithm>

#include "generator/stream/passes.h"
#include "generator/stream/slices.h"

namespace antibase::generator {
namespace {

probe::Orientation orientation_of(const probe::Numbering& order, Color turn) {
  const probe::TableId& table = order.table();
  return probe::orient(*table.rules, table.board, table.material, turn);
}

// The number of the first slab of each run in the files that holds one of the index's slices.
std::vector<std::uint64_t> runs_with(const CubeIndex& index, const probe::Numbering& files,
                                     const probe::Orientation& orientation) {
  const probe::Numbering& order = index.numbering();
  Slices stored{files.table().material.pawns(), {}};
  for (const probe::AxisSquares& squares : index.slices().placements) {
    probe::AxisSquares& pawns = stored.placements.emplace_back();
    for (int place = 0; const Color color : kColors) {
      for (int axis = 0; axis < index.fixed_men(); ++axis) {
        if (orientation.stored(order.piece(axis)) == Piece{color, kPawn})
          pawns[place++] = image(squares[axis], orientation.flip);
      }
    }
  }
  std::vector<std::uint64_t> starts;
  const std::uint64_t run_slabs = files.slabs_sharing(stored.men);
  for (const probe::AxisSquares& pawns : canonical(files, std::move(stored)).placements)
    starts.push_back(files.slab_number(pawns) / run_slabs * run_slabs);
  return starts;
}

}  // namespace

std::vector<CaptureRoute> SliceLoader::routes_to_solve(const CubeIndex& index, Color taker, probe::Metric metric) {
  std::vector<CaptureRoute> found = routes(index.numbering(), index.slices(), taker, metric);
  for (const CaptureRoute& route : found) {
    if (index.fixed_men() > 0 && route.capture.layout.is_whole)
      held_.try_emplace({route.capture.layout, metric}, route.subtable);
  }
  return found;
}

std::vector<CaptureRoute> SliceLoader::routes(const probe::Numbering& order, const Slices& slices, Color taker,
                                              probe::Metric metric, bool after_offer) {
  const std::uint64_t fixed_axes = limiting_axes(order, slices.men, taker, metric, after_offer);
  std::vector<Capture> captures = captures_of(order, fixed_axes, taker);
  std::map<SubtableLayout, Slices> wanted;
  for (const Capture& capture : captures)
    add_slices_after(wanted.try_emplace(capture.layout, Slices{0, {}}).first->second, order, slices, fixed_axes,
                     capture);

  // Like pawns may come in either order, so a capture is kept if any capture with the same layout is possible.
  std::erase_if(captures, [&](const Capture& capture) { return wanted.at(capture.layout).placements.empty(); });

  std::map<SubtableLayout, std::shared_ptr<const Subtable>> tables;
  std::map<probe::TableSide, std::vector<InnerMen>> whole_orders;
  std::vector<std::function<void()>> large_loads;  // run one after another
  std::vector<std::function<void()>> small_loads;  // run side by side
  for (const auto& [layout, after] : wanted) {
    if (after.placements.empty()) continue;
    std::shared_ptr<const Subtable>& table = tables[layout];
    if (const auto held = held_.find({layout, metric}); held != held_.end()) {
      table = held->second;
    } else if (layout.is_whole) {
      whole_orders[layout.side].push_back(layout.inner_men);
    } else {
      (layout.is_small() ? small_loads : large_loads).emplace_back([&, &part = layout, &slices_after = after] {
        table = subtable(part, order.symmetries(), slices_after, metric);
      });
    }
  }
  for (const auto& whole : whole_orders) {
    (SubtableLayout{whole.first}.is_small() ? small_loads : large_loads).emplace_back([&] {
      const auto loaded = subtables_.in_orders(whole.first, metric, whole.second, resources_);
      check_limit(loaded.front()->is_partial);
      for (std::size_t place = 0; place < loaded.size(); ++place)
        tables.at({.side = whole.first, .inner_men = whole.second[place]}) = loaded[place];
    });
  }
  for (const std::function<void()>& load_large : large_loads) load_large();
  resources_.team.for_each(small_loads.size(), [&](std::size_t place) { small_loads[place](); });

  std::vector<CaptureRoute> found;
  found.reserve(captures.size());
  for (const Capture& capture : captures) found.emplace_back(order, capture, tables.at(capture.layout));
  return found;
}

std::shared_ptr<const Subtable> SliceLoader::subtable(const SubtableLayout& layout, SymmetrySet symmetries,
                                                      const Slices& slices, probe::Metric metric) {
  Bitboard first_squares = layout.first ? 0 : kAllSquares;
  for (const probe::AxisSquares& squares : slices.placements) {
    for (const Symmetry symmetry : Symmetries(symmetries)) first_squares |= bit(image(squares[0], symmetry));
  }
  const probe::Numbering order(layout.side.table, layout.pieces(), symmetries, first_squares);
  const LoadedSlices loaded = load(order, slices, layout.side.turn, metric, {.draws = true, .wins = true});

  auto index = std::make_shared<const SlabIndex>(order, resources_.team, slices);
  Subtable table{index, resources_.new_arenas(), SlabValues(index->size(), most_planes(metric))};
  const FillWork work{loaded.slice_values(), metric, *index, table.values};
  PerThread<SlabFiller> fillers(resources_.team);
  resources_.for_each_part({0, index->size()}, [&](SlabRange slabs) {
    fillers.own_from([&] { return resources_.kernels.stream->new_slab_filler(work); })
        .fill_cubes(slabs, table.arenas[resources_.team.thread()]);
  });
  return std::make_shared<const Subtable>(std::move(table));
}

LoadedSlices SliceLoader::load(const probe::Numbering& order, const Slices& slices, Color turn, probe::Metric metric,
                               WantedValues wanted) {
  LoadedSlices loaded{std::make_unique<const CubeIndex>(order, resources_.team, slices), turn};
  const CubeIndex& index = *loaded.index;
  loaded.results = std::make_unique<PackedSet>(PageGrid(index.size()), store_);
  if (read_results(index, turn, metric, wanted, *loaded.results) && wanted.wins)
    loaded.results = with_wins_measured(loaded, wanted.promoters);
  loaded.routes = routes(order, index.slices(), turn, metric);
  return loaded;
}

void SliceLoader::read_losses(const CubeIndex& index, Color turn, PackedSet& losses) {
  read_results(index, turn, probe::Metric::kWdl, {}, losses);
}

bool SliceLoader::read_results(const CubeIndex& index, Color turn, probe::Metric metric, WantedValues wanted,
                               PackedSet& results) {
  const probe::Numbering& order = index.numbering();
  PackedSet stored(results.grid, store_);
  system::PageArray<std::uint8_t> is_needed(index.size());
  const GatherWork read{index, turn, metric, wanted, stored, is_needed.items()};
  const bool omits_distances = read_stored(read);

  const Color other = opponent(turn);
  std::vector<CaptureRoute> replies;
  if (std::ranges::count(is_needed.items(), 1) > 0) {
    replies = routes(order, with_steps(order, index.slices(), turn, Steps::kSingle), other,
                     metric_for_offers(order.table(), metric), /*after_offer=*/true);
  }
  const OfferWork work{read, {index, other, replies}, !omits_distances, results};
  without_offers(work);
  return omits_distances;
}

bool SliceLoader::read_stored(const GatherWork& work) {
  const probe::Orientation orientation = orientation_of(work.index.numbering(), work.turn);
  const probe::Numbering files(orientation.table);
  const TableSource source = subtables_.open(files, work.metric);
  check_limit(source.spawn_limit() != probe::kNoSpawnLimit);
  LineLists lines(work.stored.grid.pages());
  {
    const std::vector<std::uint64_t> starts = runs_with(work.index, files, orientation);
    const std::uint64_t run_slabs = files.slabs_sharing(files.table().material.pawns());
    const std::uint64_t run_blocks = (run_slabs + probe::kBlockSlabs - 1) / probe::kBlockSlabs;
    const std::uint64_t blocks = starts.size() * run_blocks;
    const SendWork sending{work, source, files, orientation, lines};
    PerThread<StoredSender> senders(resources_.team);
    const auto send = [&](std::uint64_t begin, std::uint64_t end) {
      if (resources_.before_pass) resources_.before_pass();
      StoredSender& sender = senders.own_from([&] { return resources_.kernels.stream->new_stored_sender(sending); });
      for (std::uint64_t place = begin; place < end; ++place) {
        const std::uint64_t start = starts[place / run_blocks];
        const std::uint64_t first = start + (place % run_blocks * probe::kBlockSlabs);
        sender.send({first, std::min(first + probe::kBlockSlabs, start + run_slabs)});
      }
      sender.flush();
    };
    resources_.team.for_each_part(blocks, std::clamp<std::uint64_t>(blocks / 1024, 8, 4096), send);
  }
  run_on_pages(work.stored.grid, resources_, [&] { return resources_.kernels.stream->new_gatherer(work, lines); });
  return source.omits_distances();
}

void SliceLoader::check_limit(bool is_partial) const {
  if (is_partial && spawn_limit_ == probe::kNoSpawnLimit) refuse_partial_subtable(table_);
}

void SliceLoader::without_offers(const OfferWork& work) {
  run_on_groups(groups_of(work.read.index, work.read.index.fixed_men()), work.results.grid, resources_,
                [&] { return resources_.kernels.stream->new_offer_remover(work); });
}

std::unique_ptr<PackedSet> SliceLoader::with_wins_measured(const LoadedSlices& loaded, const Promoters* promoters) {
  const CubeIndex& index = *loaded.index;
  const probe::Numbering& order = index.numbering();
  Slices omitted = index.slices();
  std::erase_if(omitted.placements,
                [&](const probe::AxisSquares& squares) { return has_promoter(order, squares, loaded.turn); });
  const LoadedSlices other =
      load(order, with_steps(order, omitted, loaded.turn, Steps::kAll), opponent(loaded.turn), probe::Metric::kDtw, {});

  const PageGrid grid = loaded.results->grid;
  PackedSet exits(grid, store_);
  if (order.table().material.count({loaded.turn, kPawn}) > 0) {
    const SliceValues after = other.slice_values();
    const ExitWork stepping{.index = index,
                            .mover = loaded.turn,
                            .metric = probe::Metric::kDtw,
                            .exits = exits,
                            .after_steps = {&after, &after}};
    run_on_pages(grid, resources_, [&] { return resources_.kernels.stream->new_exit_finder(stepping); });
  }
  auto results = std::make_unique<PackedSet>(grid, store_);
  const MeasureWork work{loaded.slice_values(), other.slice_values(), exits, promoters, *results};
  run_on_groups(groups_of(index, index.fixed_men()), grid, resources_,
                [&] { return resources_.kernels.stream->new_win_measurer(work); });
  return results;
}

}  // namespace antibase::generator
