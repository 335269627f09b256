#include "generator/storage/subtables.h"

#include <set>

#include "generator/solver/piece_order.h"
#include "generator/solver/solver.h"
#include "generator/storage/table_loader.h"
#include "probe/prober.h"

namespace antibase::generator {
namespace {

// If a side has nothing left, only its checkmates are not known from the material. Solving for them is quicker than
// reading a file.
Subtable solve_finished(const probe::TableSide& side, probe::Metric metric, const Resources& resources) {
  auto index = std::make_shared<const SlabIndex>(probe::Numbering(side.table), resources.team);
  return SlabSolver({.index = index.get(), .metric = metric}, resources).solve_whole(index, side.turn);
}

// Whether `child` should be loaded transposed. A man that has just been promoted or upgraded is on one known square. If
// he is the lane man, the values wanted are a column of each slab, and a row takes an eighth as much reading.
bool reads_columns(const probe::TableId& parent, const probe::TableId& child) {
  if (child.finished() || child.material.men() < parent.material.men()) return false;
  const probe::Numbering numbering(child);
  const Kind kind = numbering.piece(numbering.lane_axis()).kind;
  const auto men_of_kind = [kind](Material material) {
    return material.count({kWhite, kind}) + material.count({kBlack, kind});
  };
  return !numbering.inner_pair() && men_of_kind(child.material) > men_of_kind(parent.material);
}

ExitValue value_by_probing(probe::TableStore& store, const Position& position, probe::Metric metric,
                           const probe::TableId& table, int spawn_limit) {
  if (count(position.men()) > spawn_limit) return {};
  const auto value_of = [&](const auto& answer) {
    const auto found = store.require(answer);
    if (found.is_partial && spawn_limit == probe::kNoSpawnLimit) refuse_partial_subtable(table);
    return found.value;
  };
  if (metric == probe::Metric::kDtw) {
    const probe::Dtw dtw = value_of(probe::find_dtw(store, position));
    return {dtw.result, dtw.plies};
  }
  const probe::Wdl wdl = value_of(probe::find_wdl(store, position));
  return {probe::result_of(wdl), wdl == probe::Wdl::kCursedWin || wdl == probe::Wdl::kBlessedLoss ? 1 : 0};
}

void set_spawn_limit(ExitContext& context, int spawn_limit) {
  context.spawn_limit = spawn_limit;
  const auto is_partial = [](const auto& entry) { return entry.second->is_partial; };
  if (spawn_limit == probe::kNoSpawnLimit &&
      (std::ranges::any_of(context.subtables, is_partial) || std::ranges::any_of(context.landings, is_partial)))
    refuse_partial_subtable(context.index->numbering().table());
}

InnerMen inner_men_of(const Subtable& subtable) {
  InnerMen men = generator::inner_men_of(subtable.index->numbering());
  if (subtable.transposed) std::swap(men[0], men[1]);
  return men;
}

Subtable copy_in_order(const probe::Numbering& order, const Subtable& source, probe::Metric metric,
                       const Resources& resources) {
  auto index = std::make_shared<const SlabIndex>(order, resources.team);
  Subtable result{index, resources.new_arenas(), SlabValues(index->size(), most_planes(metric)), /*transposed=*/false,
                  source.is_partial};
  if (index->size() == 0) return result;
  Route route = route_to(*source.index, source.transposed, {}, Placement(index->numbering(), index->squares(0)));
  route.values = &source.values;
  resources.for_each_part({0, index->size()}, [&](SlabRange slabs) {
    resources.kernels.reorder_values({route, *index, result.values, result.arenas[resources.team.thread()], slabs});
  });
  return result;
}

// Each intermediate copy is released as soon as the next is made.
std::shared_ptr<const Subtable> reordered(std::shared_ptr<const Subtable> table, probe::Metric metric, InnerMen wanted,
                                          const Resources& resources) {
  for (const probe::Numbering& order : orders_between(table->index->numbering().table(), inner_men_of(*table), wanted))
    table = std::make_shared<const Subtable>(copy_in_order(order, *table, metric, resources));
  return table;
}

std::uint64_t bytes_of(const Subtable& subtable) {
  std::uint64_t bytes = subtable.index->bytes() + subtable.values.bytes() + (subtable.arenas.size() * sizeof(Arena));
  for (const Arena& arena : subtable.arenas) bytes += arena.bytes();
  return bytes;
}

}  // namespace

void refuse_partial_subtable(const probe::TableId& table) {
  throw std::runtime_error(table.description() +
                           " is a full table, and one that it leads to has become partial; run the command again");
}

std::vector<probe::Numbering> orders_between(const probe::TableId& table, InnerMen had, InnerMen wanted) {
  const auto stays = [&](Piece man) { return man == wanted[0] || man == wanted[1]; };
  std::vector<probe::Numbering> orders;
  if (!stays(had[0]) && !stays(had[1])) {
    orders = orders_between(table, had, {wanted[1], had[1]});
    had[0] = wanted[1];
  }
  probe::AxisPieces pieces = probe::pieces_by_kind(table.material.without(wanted[0]).without(wanted[1]));
  const std::span outer = std::span(pieces).first(table.material.men() - 2);
  if (!std::ranges::is_permutation(had, wanted)) {
    const Piece leaving = stays(had[0]) ? had[1] : had[0];
    move_to_end(outer, [leaving](Piece man) { return man == leaving; });
  }
  std::ranges::copy(wanted, pieces.begin() + std::ssize(outer));
  orders.emplace_back(table, pieces, table.symmetries());
  return orders;
}

std::vector<probe::TableId> folded_captures(const probe::TableId& table, Color mover) {
  std::vector<probe::TableId> tables;
  if (table.material.men() < 6 || table.material.count({mover, kPawn}) == 0) return tables;
  for (const Kind kind : kKinds) {
    const Piece victim{opponent(mover), kind};
    if (table.material.count(victim) == 0 || (kind == kKing && table.rules->royal_king)) continue;
    const probe::TableId rest{table.rules, table.board, table.material.without(victim)};
    if (folds_promotions(rest) && (table.board.promotion_squares(mover) & table.board.squares_for(victim)) != 0)
      tables.push_back(rest);
  }
  return tables;
}

std::vector<probe::TableSide> whole_captures(const probe::TableId& table, Color mover) {
  std::vector<probe::TableSide> targets = probe::capture_targets(table, mover);
  if (folded_captures(table, mover).empty()) return targets;
  std::erase_if(targets, [&](const probe::TableSide& target) {
    // The side to move there is the victim's.
    const bool has_promoted =
        target.table.material.count({opponent(target.turn), kPawn}) < table.material.count({mover, kPawn});
    return has_promoted && !target.table.finished();
  });
  return targets;
}

std::vector<probe::Numbering> parts_of(const probe::Numbering& after_promotion) {
  if (after_promotion.men() < 6 || after_promotion.domain(0) == 0) return {after_promotion};
  std::vector<probe::Numbering> parts;
  for (const Square square : Squares(after_promotion.domain(0) & after_promotion.least_images())) {
    Bitboard images = 0;
    for (const Symmetry symmetry : Symmetries(after_promotion.symmetries())) images |= bit(image(square, symmetry));
    parts.emplace_back(after_promotion.table(), after_promotion.pieces(), after_promotion.symmetries(), images);
  }
  return parts;
}

probe::SplitTargets subtables_of(const probe::TableId& table, int spawn_limit) {
  // A table with fewer men is loaded whole, since it then stays in the cache and need not be read again.
  probe::SplitTargets targets = probe::split_exit_targets(table, spawn_limit, [](const probe::Landing& landing) {
    return landing.after.material.men() >= 4 && landing.man.kind != kPawn && !landing.after.finished();
  });
  if (folds_promotions(table)) {
    std::set<probe::TableSide> others;
    for (const Color mover : kColors)
      std::ranges::copy(whole_captures(table, mover), std::inserter(others, others.end()));
    targets.others.assign(others.begin(), others.end());
  }
  return targets;
}

probe::SplitTargets subtables_after_power_ups(const probe::TableId& table, int spawn_limit) {
  probe::SplitTargets targets = subtables_of(table, spawn_limit);
  std::erase_if(targets.others, [&](const probe::TableSide& target) { return target.table.board == table.board; });
  return targets;
}

TableSource Subtables::open(const probe::Numbering& files, probe::Metric metric) {
  const probe::FileId wdl{files.table(), probe::Metric::kWdl};
  const std::vector<std::filesystem::path>& folders = store_.folders();
  const std::optional<std::filesystem::path> path = folders.size() > 1 ? store_.path_of(wdl) : std::nullopt;
  const auto found = std::ranges::find_if(folders, [&](const auto& folder) { return folder / wdl.path() == path; });
  return {found != folders.end() ? *found : folders.front(), files, metric, readers_};
}

ExitContext Subtables::context_for(const SlabIndex& index, probe::Metric metric, const Resources& resources,
                                   int spawn_limit) {
  const probe::TableId& table = index.numbering().table();
  decltype(ExitContext::promotions) promotions;
  for (const Color color : kColors) {
    if (folds_promotions(table) && table.material.count({color, kPawn}) > 0)
      promotions[color] = std::make_shared<const Subtable>(best_promotion(table, color, metric, resources));
  }
  ExitContext context = context_to_solve(index, subtables_of(table, spawn_limit), metric, resources, spawn_limit);
  context.promotions = std::move(promotions);
  return context;
}

ExitContext Subtables::context_of_power_ups(const SlabIndex& index, probe::Metric metric, const Resources& resources,
                                            int spawn_limit) {
  assert(index.size() == 0);
  ExitContext context = context_to_solve(index, subtables_after_power_ups(index.numbering().table(), spawn_limit),
                                         metric, resources, spawn_limit);
  context.has_power_ups_alone = true;
  return context;
}

ExitContext Subtables::context_to_solve(const SlabIndex& index, const probe::SplitTargets& targets,
                                        probe::Metric metric, const Resources& resources, int spawn_limit) {
  decltype(ExitContext::landings) landings;
  for (const probe::Landing& landing : targets.landings)
    landings.emplace(landing, std::make_shared<const Subtable>(load_landing(landing, metric, resources)));
  ExitContext context = context_with(index, targets.others, kColors, metric, resources);
  context.landings = std::move(landings);
  set_spawn_limit(context, spawn_limit);
  context.value_of_rare = [this, metric, table = index.numbering().table(), spawn_limit](const Position& position) {
    return value_by_probing(store_, position, metric, table, spawn_limit);
  };
  return context;
}

ExitContext Subtables::context_of_captures(const SlabIndex& index, std::span<const Color> movers, probe::Metric metric,
                                           const Resources& resources) {
  std::set<probe::TableSide> targets;
  for (const Color mover : movers) {
    for (const probe::TableSide& target : whole_captures(index.numbering().table(), mover)) targets.insert(target);
  }
  return context_with(index, std::vector(targets.begin(), targets.end()), movers, metric, resources);
}

ExitContext Subtables::context_with(const SlabIndex& index, std::span<const probe::TableSide> targets,
                                    std::span<const Color> movers, probe::Metric metric, const Resources& resources) {
  const probe::Numbering& numbering = index.numbering();
  const auto key_of = [&](const probe::TableSide& target) {
    return Key{target, metric, reads_columns(numbering.table(), target.table)};
  };
  // Those that are in memory are taken first, so that loading the others cannot push them out.
  std::vector<std::shared_ptr<const Subtable>> found;
  std::vector<std::size_t> smaller;
  for (const probe::TableSide& target : targets) {
    if (!found.emplace_back(find(key_of(target))) && target.table.material.men() < numbering.men())
      smaller.push_back(found.size() - 1);
  }
  const auto load_if_missing = [&](std::size_t place) {
    const Key key = key_of(targets[place]);
    if (!found[place]) found[place] = find(key);
    if (!found[place]) found[place] = keep(key, std::make_shared<const Subtable>(load(key, resources)));
  };
  // Loading takes twice the memory of the result or more, so only the smaller tables are loaded side by side.
  resources.team.for_each(smaller.size(), [&](std::size_t place) { load_if_missing(smaller[place]); });
  ExitContext context{.index = &index, .metric = metric};
  for (std::size_t place = 0; place < targets.size(); ++place) {
    load_if_missing(place);
    context.subtables.emplace(targets[place], found[place]);
  }
  add_folded_captures(context, movers, resources);
  if (numbering.men() < kLeastMenToReorder || index.size() == 0) return context;
  const Placement men(numbering, index.squares(0));
  for (const Color mover : movers) {
    for (const int victim : men.slots_of(opponent(mover))) {
      for (const int slot : men.slots_of(mover)) add_order_for(context, men, slot, victim, resources);
    }
  }
  return context;
}

void Subtables::add_folded_captures(ExitContext& context, std::span<const Color> movers, const Resources& resources) {
  for (const Color mover : movers) {
    for (const probe::TableId& rest : folded_captures(context.index->numbering().table(), mover)) {
      auto best = std::make_shared<const Subtable>(best_promotion(rest, mover, context.metric, resources));
      context.promotions_by_capture[best->index->numbering().table().material] = best;
    }
  }
}

// After a capture, the men that range over a slab are read fastest where they are the inner men too.
void Subtables::add_order_for(ExitContext& context, const Placement& before, int slot, int victim,
                              const Resources& resources) {
  const probe::TableId& table = context.index->numbering().table();
  if (table.rules->royal_king && before.pieces[victim].kind == kKing) return;
  const Placement after = before.without(victim).moved(slot, before.where[victim]);
  const Color turn = before.pieces[victim].color;
  const Route route = find_route(context, after, turn);
  Reading slowest = Reading::kAsStored;
  if (!is_square(before.where[slot])) {
    slowest = Reading::kTransposed;
  } else if (before.pieces[slot].kind == kPawn) {
    slowest = Reading::kByLines;
  }
  if (reading_of(route) <= slowest) return;

  const probe::Orientation orientation = probe::orient(*table.rules, table.board, after.material(), turn);
  const probe::Numbering& stored = route.index->numbering();
  const bool has_both = route.row_axis >= 0 && route.lane_axis >= 0;
  const int lane_axis = route.lane_axis >= 0 ? route.lane_axis : route.row_axis;
  const InnerMen inner_men{stored.piece(has_both ? route.row_axis : stored.lane_axis()), stored.piece(lane_axis)};
  const Key key{{orientation.table, orientation.turn}, context.metric, false, inner_men};
  std::shared_ptr<const Subtable> subtable = find(key);
  if (!subtable)
    subtable =
        keep(key, reordered(context.subtables.lower_bound(key.side)->second, context.metric, inner_men, resources));
  context.subtables.emplace(key.side, std::move(subtable));
}

std::vector<std::shared_ptr<const Subtable>> Subtables::in_orders(const probe::TableSide& side, probe::Metric metric,
                                                                  std::span<const InnerMen> orders,
                                                                  const Resources& resources) {
  const InnerMen as_stored = inner_men_of(probe::Numbering(side.table));
  const Key stored_key{side, metric};
  std::shared_ptr<const Subtable> stored;
  std::vector<std::shared_ptr<const Subtable>> tables;
  for (const InnerMen& inner_men : orders) {
    const Key key = inner_men == as_stored ? stored_key : Key{side, metric, false, inner_men};
    if (tables.emplace_back(find(key))) continue;
    if (!stored) stored = find(stored_key);
    if (!stored) stored = keep(stored_key, std::make_shared<const Subtable>(load(stored_key, resources)));
    std::shared_ptr<const Subtable> source = tables.size() < orders.size() ? stored : std::exchange(stored, nullptr);
    tables.back() = key == stored_key ? source : keep(key, reordered(std::move(source), metric, inner_men, resources));
  }
  return tables;
}

// The tables of the promoted kinds are loaded one after another. They all number the positions after the promotion in
// the same way, so their values can be compared slab by slab.
Subtable Subtables::best_promotion(const probe::TableId& parent, Color promoter, probe::Metric metric,
                                   const Resources& resources) {
  std::shared_ptr<const SlabIndex> view;
  std::optional<Loaded> worst;
  for (const Kind kind : parent.rules->promotions()) {
    view = std::make_shared<const SlabIndex>(numbering_after_promotion(parent, {promoter, kind}), resources.team);
    if (!worst) worst = {resources.new_arenas(), SlabValues(view->size(), most_planes(metric))};
    const SlabIndex index(
        probe::Numbering(probe::table_of(*parent.rules, parent.board, view->numbering().table().material)),
        resources.team);
    const TableSource source = open(index.numbering(), metric);
    ExitContext context = context_of_captures(*view, source.movers(opponent(promoter)), metric, resources);
    SlabId first = 0;
    for (const probe::Numbering& numbering : parts_of(view->numbering())) {
      std::optional<SlabIndex> part;
      const bool is_whole = numbering.domain(0) == view->numbering().domain(0);
      context.index = is_whole ? view.get() : &part.emplace(numbering, resources.team);
      load_part(source, index, context, *worst, std::exchange(first, first + context.index->size()), resources);
    }
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every rule set has a promotion
  return {std::move(view), std::move(worst->arenas), std::move(worst->values)};
}

Subtable Subtables::load_landing(const probe::Landing& landing, probe::Metric metric, const Resources& resources) {
  auto view = std::make_shared<const SlabIndex>(numbering_after(landing), resources.team);
  const SlabIndex index(probe::Numbering(landing.orientation().table), resources.team);
  const TableSource source = open(index.numbering(), metric);
  ExitContext context = context_of_captures(*view, source.movers(opponent(landing.man.color)), metric, resources);
  set_spawn_limit(context, source.spawn_limit());
  Loaded loaded{resources.new_arenas(), SlabValues(view->size(), most_planes(metric))};
  load_part(source, index, std::move(context), loaded, 0, resources);
  return {std::move(view), std::move(loaded.arenas), std::move(loaded.values), /*transposed=*/false,
          source.spawn_limit() != probe::kNoSpawnLimit};
}

Subtable Subtables::load(const Key& key, const Resources& resources) {
  if (key.side.table.finished()) return solve_finished(key.side, key.metric, resources);
  auto index = std::make_shared<const SlabIndex>(probe::Numbering(key.side.table), resources.team);
  const TableSource source = open(index->numbering(), key.metric);
  ExitContext context = context_of_captures(*index, source.movers(key.side.turn), key.metric, resources);
  set_spawn_limit(context, source.spawn_limit());
  Loaded loaded = load_side(source, std::move(context), key.side.turn, key.transposed, resources);
  return {std::move(index), std::move(loaded.arenas), std::move(loaded.values), key.transposed,
          source.spawn_limit() != probe::kNoSpawnLimit};
}

std::shared_ptr<const Subtable> Subtables::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = kept_.find(key);
  if (found == kept_.end()) return nullptr;
  by_last_use_.erase(found->second.last_use);
  found->second.last_use = ++uses_;
  by_last_use_.emplace(uses_, key);
  return found->second.subtable;
}

std::shared_ptr<const Subtable> Subtables::keep(const Key& key, std::shared_ptr<const Subtable> shared) {
  // A large subtable is not cached, since it would evict many that are needed sooner.
  if (bytes_of(*shared) > kept_bytes_ / 8) return shared;
  const std::scoped_lock lock(mutex_);
  if (!kept_.try_emplace(key, Kept{shared, ++uses_}).second) return shared;
  by_last_use_.emplace(uses_, key);
  bytes_ += bytes_of(*shared);
  while (bytes_ > kept_bytes_) {
    const auto oldest = kept_.find(by_last_use_.begin()->second);
    bytes_ -= bytes_of(*oldest->second.subtable);
    kept_.erase(oldest);
    by_last_use_.erase(by_last_use_.begin());
  }
  return shared;
}

}  // namespace antibase::generator
