// Brings the tables that exits lead to into memory, and keeps the most recently used. Thread-safe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include "generator/solver/resources.h"
#include "generator/storage/table_source.h"
#include "probe/table_store.h"
#include "system/scratch_pool.h"

namespace antibase {

// Whether the table is solved from the values after each side's best promotion, and not from those tables whole.
inline bool folds_promotions(const TableId& table) {
  return table.material.men() >= 4 && table.board.all_power_ups() == 0 && !table.finished();
}

// From six men on, the promotions by a capture are folded too. These are the tables that would be left if `mover` took
// a man there and stayed a pawn.
std::vector<TableId> folded_captures(const TableId& table, Color mover);

// Where his other captures lead.
std::vector<TableSide> whole_captures(const TableId& table, Color mover);

// The numberings by which the positions after a promotion are loaded: from six men on, one for each of the new man's
// squares.
std::vector<Numbering> parts_of(const Numbering& after_promotion);

// What a solve has in memory, promotions that it folds aside: the positions after some landings, and other tables
// whole.
SplitTargets subtables_of(const TableId& table, int spawn_limit);

SplitTargets subtables_after_power_ups(const TableId& table, int spawn_limit);  // some of those

// Only a partial table can rest on what another leaves open.
[[noreturn]] void refuse_partial_subtable(const TableId& table);

// A table with fewer men reads its subtables too little for another order of their men to pay.
inline constexpr int kLeastMenToReorder = 4;

// The orders that a table goes through to get other inner men. One changes at a time, since that reads whole slabs.
std::vector<Numbering> orders_between(const TableId& table, InnerMen had, InnerMen wanted);

class Subtables {
 public:
  static constexpr std::size_t kProbeCacheBytes = std::size_t{2} << 20;

  // Those that no context holds are kept up to `kept_bytes`.
  Subtables(std::filesystem::path folder, std::uint64_t kept_bytes)
      : folder_(std::move(folder)), kept_bytes_(kept_bytes), store_({folder_}, kProbeCacheBytes) {}

  // With every table that an exit leads to. `metric` is dtz or dtw. Throws FileError and OutOfMemory.
  ExitContext context_for(const SlabIndex& index, Metric metric, const Resources& resources,
                          int spawn_limit = kNoSpawnLimit);

  // The same for the moves that take a power-up alone. The index gives the order of the men, and has no slices.
  ExitContext context_of_power_ups(const SlabIndex& index, Metric metric, const Resources& resources, int spawn_limit);

  // One table's values, once for each of these inner men. It throws likewise.
  std::vector<std::shared_ptr<const Subtable>> in_orders(const TableSide& side, Metric metric,
                                                         std::span<const InnerMen> orders, const Resources& resources);

  // `files` must be as the table's files have it.
  TableSource open(const Numbering& files, Metric metric) { return {folder_, files, metric, readers_}; }

 private:
  struct Key {
    TableSide side;
    Metric metric;
    bool transposed = false;
    std::optional<InnerMen> inner_men{};  // if they are not as in the files
    auto operator<=>(const Key&) const = default;
  };

  struct Kept {
    std::shared_ptr<const Subtable> subtable;
    std::uint64_t last_use = 0;
  };

  ExitContext context_to_solve(const SlabIndex& index, const SplitTargets& targets, Metric metric,
                               const Resources& resources, int spawn_limit);
  ExitContext context_with(const SlabIndex& index, std::span<const TableSide> targets, std::span<const Color> movers,
                           Metric metric, const Resources& resources);
  ExitContext context_of_captures(const SlabIndex& index, std::span<const Color> movers, Metric metric,
                                  const Resources& resources);
  void add_folded_captures(ExitContext& context, std::span<const Color> movers, const Resources& resources);
  void add_order_for(ExitContext& context, const Placement& before, int slot, int victim, const Resources& resources);
  Subtable best_promotion(const TableId& parent, Color promoter, Metric metric, const Resources& resources);
  Subtable load_landing(const Landing& landing, Metric metric, const Resources& resources);
  Subtable load(const Key& key, const Resources& resources);

  std::shared_ptr<const Subtable> find(const Key& key);
  std::shared_ptr<const Subtable> keep(const Key& key, std::shared_ptr<const Subtable> shared);

  const std::filesystem::path folder_;
  const std::uint64_t kept_bytes_;
  ScratchPool<BlockReader> readers_;
  TableStore store_;  // for the rare exits, which are valued one position at a time

  std::mutex mutex_;
  std::map<Key, Kept> kept_;
  std::map<std::uint64_t, Key> by_last_use_;
  std::uint64_t uses_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace antibase
