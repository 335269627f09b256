// Brings the tables that exits lead to into memory, and keeps the most recently used. Thread-safe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "generator/solver/resources.h"
#include "probe/table_store.h"
#include "system/scratch_pool.h"

namespace antibase {

class Subtables {
 public:
  // Those that no context holds are kept up to `kept_bytes`.
  Subtables(std::filesystem::path folder, std::uint64_t kept_bytes)
      : folder_(std::move(folder)), kept_bytes_(kept_bytes), store_({folder_}, kProbeCacheBytes) {}

  // With every table that an exit leads to. `metric` is dtz or dtw. Throws FileError and OutOfMemory.
  ExitContext context_for(const SlabIndex& index, Metric metric, const Resources& resources) {
    return context_with(index, exit_targets(index.numbering().table()), metric, resources);
  }

 private:
  static constexpr std::size_t kProbeCacheBytes = std::size_t{2} << 20;

  struct Key {
    TableSide side;
    Metric metric;
    bool transposed;
    auto operator<=>(const Key&) const = default;
  };

  struct Kept {
    std::shared_ptr<const Subtable> subtable;
    std::uint64_t last_use = 0;
  };

  ExitContext context_with(const SlabIndex& index, std::span<const TableSide> targets, Metric metric,
                           const Resources& resources);
  std::shared_ptr<const Subtable> find(const Key& key);
  void keep(const Key& key, const std::shared_ptr<const Subtable>& subtable);
  Subtable load(const Key& key, const Resources& resources);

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
