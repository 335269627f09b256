// Loads the subtables of a solve: the tables that its exits, which are its captures, promotions and power-ups, lead to.
//
// - A table that a capture leads to is loaded whole. If its inner men are not those of the solve, it is also laid out
//   in that order, since a slab is read many times faster than 64 separate lines.
// - Of a table that a promotion leads to, only the positions with the new man on the last rank are loaded. The kinds of
//   promotion are loaded one after another, and only the best value is kept, so five tables cost a sixth of one. This
//   is called folding the promotions. With fewer than four men, or with power-ups, those tables are loaded whole.
// - From six men on, a capture that promotes is loaded as a promotion is.
// - After a piece takes a power-up, only the positions with that piece on its square are loaded, if there are four men
//   or more. This part of a table is called a landing.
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

namespace antibase::generator {

// Whether the table's promotions are folded, as described above.
inline bool folds_promotions(const probe::TableId& table) {
  return table.material.men() >= 4 && table.board.all_power_ups() == 0 && !table.finished();
}

// The tables whose folded promotions stand for the captures with which `mover` promotes. Each has the material that
// would be left if the pawn captured and stayed a pawn. It is empty below six men.
std::vector<probe::TableId> folded_captures(const probe::TableId& table, Color mover);

// The tables that the other captures of `mover` lead to, which are loaded whole.
std::vector<probe::TableSide> whole_captures(const probe::TableId& table, Color mover);

// Splits the positions after a promotion into the parts that are loaded one at a time. From six men on, there is a part
// for each square of the new man, together with its symmetric images. Otherwise there is one part.
std::vector<probe::Numbering> parts_of(const probe::Numbering& after_promotion);

// What a solve needs in memory, apart from its folded promotions: some landings, and other tables whole.
probe::SplitTargets subtables_of(const probe::TableId& table, int spawn_limit);

probe::SplitTargets subtables_after_power_ups(const probe::TableId& table,
                                              int spawn_limit);  // those that power-ups lead to

// Throws std::runtime_error, to say that a full table cannot be built on a partial one.
[[noreturn]] void refuse_partial_subtable(const probe::TableId& table);

// A table with fewer men reads its subtables too seldom for it to be worth reordering their men.
inline constexpr int kLeastMenToReorder = 4;

// The numberings through which a table is copied to change its inner men from `had` to `wanted`. Each step changes only
// one inner man, since it can then read whole slabs.
std::vector<probe::Numbering> orders_between(const probe::TableId& table, InnerMen had, InnerMen wanted);

// Loads subtables, and caches the most recently used. A context shares ownership of its subtables, but must not outlive
// this object, through which it probes the rare exits. Thread-safe.
class Subtables {
 public:
  static constexpr std::size_t kProbeCacheBytes = std::size_t{2} << 20;

  // A table is read from the folder in which a probe would find its wdl file. The cache holds at most `kept_bytes`.
  Subtables(std::vector<std::filesystem::path> folders, std::uint64_t kept_bytes)
      : kept_bytes_(kept_bytes), store_(std::move(folders), kProbeCacheBytes) {}

  // A context with every table that an exit leads to. `metric` is dtz or dtw. Throws FileError and OutOfMemory.
  ExitContext context_for(const SlabIndex& index, probe::Metric metric, const Resources& resources,
                          int spawn_limit = probe::kNoSpawnLimit);

  // Like `context_for`, but only for the moves that take a power-up. `index` gives the order of the men, and must have
  // no slabs.
  ExitContext context_of_power_ups(const SlabIndex& index, probe::Metric metric, const Resources& resources,
                                   int spawn_limit);

  // One table's values, laid out once for each of these pairs of inner men. Throws FileError and OutOfMemory.
  std::vector<std::shared_ptr<const Subtable>> in_orders(const probe::TableSide& side, probe::Metric metric,
                                                         std::span<const InnerMen> orders, const Resources& resources);

  // Opens a table's files. `files` must be the numbering that the files use. Throws FileError.
  TableSource open(const probe::Numbering& files, probe::Metric metric);

 private:
  struct Key {
    probe::TableSide side;
    probe::Metric metric;
    bool transposed = false;
    std::optional<InnerMen> inner_men{};  // if they are not as in the files
    auto operator<=>(const Key&) const = default;
  };

  struct Kept {
    std::shared_ptr<const Subtable> subtable;
    std::uint64_t last_use = 0;
  };

  ExitContext context_to_solve(const SlabIndex& index, const probe::SplitTargets& targets, probe::Metric metric,
                               const Resources& resources, int spawn_limit);
  ExitContext context_with(const SlabIndex& index, std::span<const probe::TableSide> targets,
                           std::span<const Color> movers, probe::Metric metric, const Resources& resources);
  ExitContext context_of_captures(const SlabIndex& index, std::span<const Color> movers, probe::Metric metric,
                                  const Resources& resources);
  void add_folded_captures(ExitContext& context, std::span<const Color> movers, const Resources& resources);
  void add_order_for(ExitContext& context, const Placement& before, int slot, int victim, const Resources& resources);
  Subtable best_promotion(const probe::TableId& parent, Color promoter, probe::Metric metric,
                          const Resources& resources);
  Subtable load_landing(const probe::Landing& landing, probe::Metric metric, const Resources& resources);
  Subtable load(const Key& key, const Resources& resources);

  std::shared_ptr<const Subtable> find(const Key& key);
  std::shared_ptr<const Subtable> keep(const Key& key, std::shared_ptr<const Subtable> shared);

  const std::uint64_t kept_bytes_;
  system::ScratchPool<probe::BlockReader> readers_;
  probe::TableStore store_;  // for the rare exits, which are valued one position at a time

  std::mutex mutex_;
  std::map<Key, Kept> kept_;
  std::map<std::uint64_t, Key> by_last_use_;
  std::uint64_t uses_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace antibase::generator
