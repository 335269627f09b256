// Estimates the peak memory of the stream solver. The estimates need only the table's identity, and read no file.
#pragma once

#include <map>
#include <set>

#include "generator/plan/memory.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/cube_index.h"

namespace antibase::generator {

// The greatest numbers of slices that the stream solver holds at once.
struct SliceCounts {
  double of_wave = 1;
  double of_promoters = 0;  // those of a strip in which either colour may promote
  bool has_one_strip = true;
};

// It mirrors the steps of the stream solver and of SliceLoader, so it must change when their use of memory does. It
// caches its results, and is not thread-safe. `whole_tables` must outlive it.
class StreamMemoryModel {
 public:
  StreamMemoryModel(MemoryModel& whole_tables, double least_cubes_of_strip)
      : whole_tables_(whole_tables), least_cubes_of_strip_(least_cubes_of_strip) {}

  // The least memory that the solve can run in. That leaves room only for the pages of open positions that are in use
  // at one time; the rest would be spilled.
  SolveMemory to_solve(const probe::FileId& solved, int spawn_limit);

 private:
  const SliceCounts& slice_counts(const probe::TableId& table);

  // A number of slices of a table, in some order of its men.
  struct Part {
    probe::Numbering order;
    int fixed_men;
    double slices;
    bool has_all_files;  // the pawns cover every file of the board, so their captures reach no extra slices
    int waves;           // how many of the table's waves the slices may lie in, or 0 for any number

    double slabs() const { return slices * slabs_sharing(order, fixed_men); }
    double cubes() const { return slices * slabs_sharing(numbering_of_cubes(order), fixed_men); }
    double all() const;  // how many slices the whole table has in this order
    Part with_steps(Color mover, int ranks) const;
  };

  struct Loading {
    MemoryNeed kept;
    MemoryNeed peak;     // includes `kept`
    MemoryNeed whole{};  // the part of `kept` that is whole tables

    void add(const Loading& next);
  };

  // The axes of the men in a capture that decide which slices it leads to.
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
    probe::TableSide side;
    std::optional<Piece> first;
    probe::Metric metric;
    double slices;
    auto operator<=>(const SubtableKey&) const = default;
  };

  Loading routes(const Part& part, Color taker, probe::Metric metric, bool after_offer = false);
  static Part part_below(const Part& part, const SubtableLayout& layout, const CaptureAxesSet& captures, Color taker);
  Loading whole_table(const probe::TableSide& side, std::span<const InnerMen> orders, probe::Metric metric);
  Loading subtable(const Part& part, const SubtableLayout& layout, probe::Metric metric);
  Loading load(const Part& part, Color turn, probe::Metric metric, bool measures_wins);
  MemoryNeed to_promote(const probe::Numbering& order, const SliceCounts& counts, probe::Metric metric);

  MemoryModel& whole_tables_;
  double least_cubes_of_strip_;
  std::map<SliceCountsKey, SliceCounts> slice_counts_;
  std::map<SubtableKey, MemoryNeed> transient_;
};

}  // namespace antibase::generator
