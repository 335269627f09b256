// Estimates the peak memory of the slab solver, and of loading subtables. The estimates need only the table's identity,
// and read no file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include "generator/plan/costs.h"
#include "generator/solver/slab.h"
#include "probe/dependencies.h"
#include "probe/format/numbering.h"

namespace antibase::generator {

struct MemoryNeed {
  std::uint64_t slab_bytes = 0;   // from the MemoryPool
  std::uint64_t other_bytes = 0;  // for indexes and lists

  std::uint64_t total() const { return slab_bytes + other_bytes; }
  bool fits_in(MemoryNeed room) const { return slab_bytes <= room.slab_bytes && other_bytes <= room.other_bytes; }

  MemoryNeed operator+(MemoryNeed more) const { return {slab_bytes + more.slab_bytes, other_bytes + more.other_bytes}; }
  MemoryNeed operator-(MemoryNeed less) const { return {slab_bytes - less.slab_bytes, other_bytes - less.other_bytes}; }
  MemoryNeed operator*(double times) const {
    return {static_cast<std::uint64_t>(static_cast<double>(slab_bytes) * times),
            static_cast<std::uint64_t>(static_cast<double>(other_bytes) * times)};
  }
};

inline MemoryNeed greater_of(MemoryNeed one, MemoryNeed other) {
  return {std::max(one.slab_bytes, other.slab_bytes), std::max(one.other_bytes, other.other_bytes)};
}

inline MemoryNeed lesser_of(MemoryNeed one, MemoryNeed other) { return one + other - greater_of(one, other); }

inline MemoryNeed memory_of_planes(double slabs, double planes) {
  return MemoryNeed{sizeof(Slab), 0} * (slabs * planes);
}
inline MemoryNeed memory_of_lists(double slabs, std::size_t bytes) { return MemoryNeed{0, bytes} * slabs; }

// How many planes a slab is expected to have, on average over the table.
double value_planes(const probe::TableId& table, probe::Metric metric);

MemoryNeed memory_of_index(IndexSize size);

// The lists of blocks of two files that are being read or written, and their buffers.
MemoryNeed memory_of_block_lists(const probe::Numbering& numbering);

// The memory of a table's values in some order of its men, with their index.
MemoryNeed memory_of_values(IndexSize size, const probe::TableId& table, probe::Metric metric);

// The stream solver's memory for its pages of open positions. What does not fit goes to the scratch file.
struct PageBudget {
  std::uint64_t while_streaming = 0;
  std::uint64_t afterwards = 0;
};

struct SolveMemory {
  MemoryNeed loading;  // the peak while the subtables are loaded
  MemoryNeed table;    // what is held from then on
  MemoryNeed strip;    // added for each strip that is being solved
  int strips = 1;

  // When several strips are solved at once, the blocks of the later ones wait in memory for their place in the files.
  // This is the room for them.
  std::uint64_t waiting_bytes = 0;

  // The size of the subtables that it loads and that a later solve may also want.
  std::uint64_t keepable_bytes = 0;

  std::uint64_t open_bytes = 0;    // what the stream solver's pages are likely to take at their peak
  std::uint64_t export_bytes = 0;  // the most that an export's sorting is likely to take, if the memory is spare
  PageBudget pages{};              // a part of `table`

  void add_pages(std::uint64_t bytes) {
    table.slab_bytes += bytes;
    pages = {pages.while_streaming + bytes, pages.afterwards + bytes};
  }

  MemoryNeed with_strips(int under_way) const {
    return greater_of(loading, table + (strip * under_way) + MemoryNeed{0, under_way > 1 ? waiting_bytes : 0});
  }
};

// It mirrors the steps of Subtables and SlabSolver, so it must change when their use of memory does. It caches its
// results, and is not thread-safe.
class MemoryModel {
 public:
  struct Loading {
    MemoryNeed kept;
    MemoryNeed transient;  // needed on top of `kept`, but only during the loading
  };

  explicit MemoryModel(int threads) : threads_(threads) {}

  // For dtz or dtw.
  SolveMemory to_solve(const probe::TableId& table, probe::Metric metric, int spawn_limit);

  // `loaded` is the memory of a table's values. `transient_for` is the extra memory that is needed while they are being
  // loaded.
  MemoryNeed loaded(const probe::TableId& table, probe::Metric metric);
  MemoryNeed transient_for(const probe::TableId& table, probe::Metric metric);

  // The tables that taking a power-up leads to.
  Loading after_power_ups(const probe::TableId& table, probe::Metric metric, int spawn_limit);

  int threads() const { return threads_; }

 private:
  Loading subtables(const probe::Numbering& numbering, const probe::SplitTargets& targets, probe::Metric metric);
  Loading subtables(const probe::Numbering& numbering, std::span<const probe::TableSide> targets, probe::Metric metric);
  Loading subtables_of_captures(const probe::Numbering& numbering, probe::Metric metric);
  Loading part(const probe::Numbering& view, SymmetrySet symmetries, probe::Metric metric);
  Loading promotions(const probe::TableId& parent, Color promoter, probe::Metric metric);

  int threads_;
  std::map<probe::FileId, MemoryNeed> loaded_;
  std::map<probe::FileId, MemoryNeed> transient_;
  struct PromotionKey {
    probe::FileId parent;
    Color promoter;
    auto operator<=>(const PromotionKey&) const = default;
  };
  std::map<PromotionKey, Loading> promotions_;
};

}  // namespace antibase::generator
