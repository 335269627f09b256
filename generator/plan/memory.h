// The most memory that solving a table can take, told from its name alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include "generator/plan/costs.h"
#include "generator/solver/slab.h"
#include "probe/dependencies.h"
#include "probe/format/numbering.h"

namespace antibase {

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

// Of a slab, on average over the table.
double value_planes(const TableId& table, Metric metric);

MemoryNeed memory_of_index(IndexSize size);

// Of two files that are read or written, and of their buffers.
MemoryNeed memory_of_block_lists(const Numbering& numbering);

// A table's values in some order, with their index.
MemoryNeed memory_of_values(IndexSize size, const TableId& table, Metric metric);

// The stream solver's memory for its pages of open positions. What does not fit goes to the scratch file.
struct PageBudget {
  std::uint64_t while_streaming = 0;
  std::uint64_t afterwards = 0;
};

struct SolveMemory {
  MemoryNeed loading;  // at the peak, while the tables below are loaded
  MemoryNeed table;    // from then on
  MemoryNeed strip;    // more for each strip that is under way
  int strips = 1;

  // With several strips under way, the blocks of the later ones wait for their place in the files.
  std::uint64_t waiting_bytes = 0;

  // The subtables that it loads, and that a later solve may want too.
  std::uint64_t keepable_bytes = 0;

  std::uint64_t open_bytes = 0;  // what the stream solver's pages are likely to take at their peak
  PageBudget pages{};            // a part of `table`

  void add_pages(std::uint64_t bytes) {
    table.slab_bytes += bytes;
    pages = {pages.while_streaming + bytes, pages.afterwards + bytes};
  }

  MemoryNeed with_strips(int under_way) const {
    return greater_of(loading, table + (strip * under_way) + MemoryNeed{0, under_way > 1 ? waiting_bytes : 0});
  }
};

// It follows the steps of Subtables and Solver, and remembers what it has worked out.
class MemoryModel {
 public:
  struct Loading {
    MemoryNeed kept;
    MemoryNeed transient;  // more, for a while
  };

  explicit MemoryModel(int threads) : threads_(threads) {}

  // For dtz or dtw.
  SolveMemory to_solve(const TableId& table, Metric metric, int spawn_limit);

  // Its values, and what more it takes for a while to load them.
  MemoryNeed loaded(const TableId& table, Metric metric);
  MemoryNeed transient_for(const TableId& table, Metric metric);

  // The tables that taking a power-up leads to.
  Loading after_power_ups(const TableId& table, Metric metric, int spawn_limit);

  int threads() const { return threads_; }

 private:
  Loading subtables(const Numbering& numbering, const SplitTargets& targets, Metric metric);
  Loading subtables(const Numbering& numbering, std::span<const TableSide> targets, Metric metric);
  Loading subtables_of_captures(const Numbering& numbering, Metric metric);
  Loading part(const Numbering& view, SymmetrySet symmetries, Metric metric);
  Loading promotions(const TableId& parent, Color promoter, Metric metric);

  int threads_;
  std::map<FileId, MemoryNeed> loaded_;
  std::map<FileId, MemoryNeed> transient_;
  struct PromotionKey {
    FileId parent;
    Color promoter;
    auto operator<=>(const PromotionKey&) const = default;
  };
  std::map<PromotionKey, Loading> promotions_;
};

}  // namespace antibase
