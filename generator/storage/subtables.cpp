#include "generator/storage/subtables.h"

#include "generator/solver/solver.h"
#include "generator/storage/table_loader.h"
#include "probe/prober.h"

namespace antibase {
namespace {

// Where a side has nothing left, only its mates are in question, and they are quicker found than read.
Subtable solve_finished(const TableSide& side, Metric metric, const Resources& resources) {
  auto index = std::make_shared<const SlabIndex>(side.table, resources.threads);
  Solution solution = solve({.index = index.get(), .metric = metric}, resources);
  return {std::move(index), std::move(solution.arenas), std::move(solution.sides[side.turn].values)};
}

// A man that has just been promoted or upgraded is on one square. If it is the lane man, the values are a column of
// each slab, and a row is eight times less to read.
bool reads_columns(const TableId& parent, const TableId& child) {
  if (child.finished() || child.material.men() < parent.material.men()) return false;
  const Numbering numbering(child);
  const Kind kind = numbering.piece(numbering.lane_axis()).kind;
  const auto men_of_kind = [kind](Material material) {
    return material.count({kWhite, kind}) + material.count({kBlack, kind});
  };
  return !numbering.inner_pair() && men_of_kind(child.material) > men_of_kind(parent.material);
}

ExitValue value_by_probing(TableStore& store, const Position& position, Metric metric) {
  if (metric == Metric::kDtw) {
    const Dtw dtw = store.require(probe_dtw(store, position));
    return {dtw.result, dtw.plies};
  }
  const Wdl wdl = store.require(probe_wdl(store, position));
  return {result_of(wdl), wdl == Wdl::kCursedWin || wdl == Wdl::kBlessedLoss ? 1 : 0};
}

std::uint64_t bytes_of(const Subtable& subtable) {
  std::uint64_t bytes = subtable.index->bytes() + subtable.values.bytes();
  for (const Arena& arena : subtable.arenas) bytes += arena.bytes();
  return bytes;
}

}  // namespace

ExitContext Subtables::context_with(const SlabIndex& index, std::span<const TableSide> targets, Metric metric,
                                    const Resources& resources) {
  ExitContext context{.index = &index, .metric = metric};
  context.value_of_rare = [this, metric](const Position& position) {
    return value_by_probing(store_, position, metric);
  };
  const auto key_of = [&](const TableSide& target) {
    return Key{target, metric, reads_columns(index.numbering().table(), target.table)};
  };
  // Those that are in memory are taken first, so that loading the others cannot push them out.
  for (const TableSide& target : targets) context.subtables[target] = find(key_of(target));
  for (auto& [target, subtable] : context.subtables) {
    if (!subtable) subtable = find(key_of(target));
    if (subtable) continue;
    subtable = std::make_shared<const Subtable>(target.table.finished() ? solve_finished(target, metric, resources)
                                                                        : load(key_of(target), resources));
    keep(key_of(target), subtable);
  }
  return context;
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

void Subtables::keep(const Key& key, const std::shared_ptr<const Subtable>& subtable) {
  // A large one would push out many that are needed sooner.
  if (bytes_of(*subtable) > kept_bytes_ / 8) return;
  const std::scoped_lock lock(mutex_);
  if (!kept_.try_emplace(key, Kept{subtable, ++uses_}).second) return;
  by_last_use_.emplace(uses_, key);
  bytes_ += bytes_of(*subtable);
  while (bytes_ > kept_bytes_) {
    const auto oldest = kept_.find(by_last_use_.begin()->second);
    bytes_ -= bytes_of(*oldest->second.subtable);
    kept_.erase(oldest);
    by_last_use_.erase(by_last_use_.begin());
  }
}

Subtable Subtables::load(const Key& key, const Resources& resources) {
  const TableId& table = key.side.table;
  auto index = std::make_shared<const SlabIndex>(table, resources.threads);
  const TableLoader loader(folder_, *index, key.side.turn, key.metric, readers_);
  Loaded loaded = loader.load(context_with(*index, loader.targets(), key.metric, resources), key.transposed, resources);
  return {std::move(index), std::move(loaded.arenas), std::move(loaded.values), key.transposed};
}

}  // namespace antibase
