#include "generator/plan/costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "generator/solver/solver_state.h"
#include "probe/dependencies.h"
#include "probe/format/omissions.h"

namespace antibase {
namespace {

// How many distance planes a slab of a dtw solution has. Tables range from 3 to 8, and a royal game is shorter.
double dtw_planes(const TableId& table) {
  const double shorter_for_few_men = table.material.men() < 4 ? 1.5 : 0;
  return (table.rules->royal_king ? 4.2 : 6) - shorter_for_few_men;
}

struct IndexSize {
  double keys = 1;
  double slabs = 1;
};

IndexSize index_size(const TableId& table) {
  const Numbering numbering(table);
  IndexSize size;
  for (int axis = 0, alike = 0; axis < numbering.outer_men(); ++axis) {
    alike = axis > 0 && numbering.piece(axis) == numbering.piece(axis - 1) ? alike + 1 : 1;
    size.keys *= count(numbering.domain(axis));
    size.slabs *= std::max(count(numbering.domain(axis)) - axis, 1) / static_cast<double>(alike);
  }
  size.slabs = (size.slabs / count(table.symmetries())) + 1;
  return size;
}

MemoryNeed memory_of(const TableId& table, Metric metric, int sides, double planes, double bytes_per_slab) {
  const IndexSize size = index_size(table);
  const double pointers = double{sizeof(Slab*)} * (metric == Metric::kDtw ? kMostPlanes : kDistancePlane + 1);
  return {static_cast<std::uint64_t>(size.slabs * sides * planes * sizeof(Slab)) + (2 * MemoryPool::kPieceBytes),
          static_cast<std::uint64_t>((size.keys * sizeof(SlabLink)) +
                                     (size.slabs * (12 + (sides * (pointers + bytes_per_slab)))))};
}

// What is given back once a side of the table is loaded: the sets of both sides that its omitted wins are found from.
MemoryNeed memory_while_loading(const TableId& table, Metric metric) {
  if (metric == Metric::kDtw && omits_win_distances(table))
    return memory_of(table, metric, 1, 4 + kDistancePlane + dtw_planes(table), 4 * sizeof(Slab*));
  return memory_of(table, Metric::kDtz, 1, 2, 0);
}

}  // namespace

double estimated_slabs(const TableId& table) { return index_size(table).slabs; }

MemoryNeed memory_to_load(const TableId& table, Metric metric) {
  if (table.finished()) return memory_of(table, metric, 2, 4, 0);
  return memory_of(table, metric, 1, kDistancePlane + (metric == Metric::kDtw ? dtw_planes(table) : 0.05), 1);
}

MemoryNeed memory_to_solve(const TableId& table, Metric metric) {
  const bool dtw = metric == Metric::kDtw && !table.finished();
  // The won, lost and forced sets, and the records of losses.
  double planes = 3.3 + (dtw ? dtw_planes(table) : 0);
  // The open, stamped and safe sets exist for one slice at a time, and with pawns that is a small share.
  if (table.material.pawns() == 0) planes += dtw || table.board.all_power_ups() != 0 ? 2.8 : 1;
  MemoryNeed need = memory_of(table, metric, 2, planes, sizeof(SlabSets) + sizeof(SlabAgenda));
  // The subtables are loaded one at a time, and before the table's own sets are made.
  for (const TableSide& target : exit_targets(table)) {
    const MemoryNeed passing = memory_while_loading(target.table, metric);
    need = {std::max(need.slab_bytes, passing.slab_bytes), std::max(need.other_bytes, passing.other_bytes)};
  }
  for (const TableSide& target : exit_targets(table)) {
    const MemoryNeed more = memory_to_load(target.table, metric);
    need = {need.slab_bytes + more.slab_bytes, need.other_bytes + more.other_bytes, need.subtable_bytes + more.total()};
  }
  return need;
}

std::uint64_t estimated_file_bytes(const FileId& file) {
  constexpr std::array<double, kMetrics.size()> kBytesPerSlab{45, 26, 108};
  constexpr std::uint64_t kLeastBytes = 300;
  if (file.table.finished()) return kLeastBytes;
  const double slabs = estimated_slabs(file.table) * (file.table.one_sided() ? 1 : 2);
  return kLeastBytes + static_cast<std::uint64_t>(slabs * kBytesPerSlab[static_cast<int>(file.metric)]);
}

double work_to_solve(const TableId& table, Metric metric) {
  // Making and syncing a file takes about as long as solving this many slabs.
  constexpr double kSlabsPerFile = 100;
  return kSlabsPerFile + (estimated_slabs(table) * (metric == Metric::kDtw ? 3 : 1));
}

std::string size_text(std::uint64_t bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (std::uint64_t rest = bytes; rest >= 1024; rest /= 1024, ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit > 0 && size < 100 ? 1 : 0, kUnits[unit]);
}

}  // namespace antibase
