// The memory of the stream solver, told from a table's name alone.
#pragma once

#include <map>
#include <set>

#include "generator/plan/memory.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/cube_index.h"

namespace antibase {

// How many slices the stream solver has in hand at most.
struct SliceCounts {
  double of_wave = 1;
  double of_promoters = 0;  // in a strip, for both colours
  bool has_one_strip = true;
};

// It follows the steps of the solver and of SliceLoader, and remembers what it has worked out.
class StreamMemoryModel {
 public:
  StreamMemoryModel(MemoryModel& whole_tables, double least_cubes_of_strip)
      : whole_tables_(whole_tables), least_cubes_of_strip_(least_cubes_of_strip) {}

  // The least that it can do with. Its pages of open positions have room only for those that are in use at one time.
  SolveMemory to_solve(const FileId& solved, int spawn_limit);

 private:
  const SliceCounts& slice_counts(const TableId& table);

  // So many slices of a table, in some order of its men.
  struct Part {
    Numbering order;
    int fixed_men;
    double slices;
    bool has_all_files;  // so that a pawn's captures lead to no more slices than there are
    int waves;           // in how many of the table's they may lie, or 0 for any

    double slabs() const { return slices * slabs_sharing(order, fixed_men); }
    double cubes() const { return slices * slabs_sharing(numbering_of_cubes(order), fixed_men); }
    double all() const;  // the slices that the order has
    Part with_steps(Color mover, int ranks) const;
  };

  struct Loading {
    MemoryNeed kept;
    MemoryNeed peak;     // with what is kept
    MemoryNeed whole{};  // of what is kept

    void add(const Loading& next);
  };

  // The pawns who take and the fixed men who are taken, by their axes, on the way to one layout. Any other man is -1.
  struct CaptureAxes {
    int pawn;    // the taker if he is a pawn, or else -1
    int victim;  // the victim if he is a fixed man, or else -1
    auto operator<=>(const CaptureAxes&) const = default;
  };

  // The captures that lead to one layout.
  using CaptureAxesSet = std::set<CaptureAxes>;

  struct SliceCountsKey {
    Board board;
    int white_pawns;
    int black_pawns;
    double slabs_of_slice;
    auto operator<=>(const SliceCountsKey&) const = default;
  };

  struct SubtableKey {
    TableSide side;
    std::optional<Piece> first;
    Metric metric;
    double slices;
    auto operator<=>(const SubtableKey&) const = default;
  };

  Loading routes(const Part& part, Color taker, Metric metric, bool after_offer = false);
  static Part part_below(const Part& part, const SubtableLayout& layout, const CaptureAxesSet& captures, Color taker);
  Loading whole_table(const TableSide& side, std::span<const InnerMen> orders, Metric metric);
  Loading subtable(const Part& part, const SubtableLayout& layout, Metric metric);
  Loading load(const Part& part, Color turn, Metric metric, bool measures_wins);
  MemoryNeed to_promote(const Numbering& order, const SliceCounts& counts, Metric metric);

  MemoryModel& whole_tables_;
  double least_cubes_of_strip_;
  std::map<SliceCountsKey, SliceCounts> slice_counts_;
  std::map<SubtableKey, MemoryNeed> transient_;
};

}  // namespace antibase
