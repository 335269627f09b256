#include "generator/plan/costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace antibase {

double slabs_sharing(const Numbering& numbering, int first_men) {
  double slabs = 1;
  for (int axis = first_men, alike = 0; axis < numbering.outer_men(); ++axis) {
    alike = numbering.is_like_previous(axis) ? alike + 1 : 1;
    // An earlier man is in the way for certain only if he has no other squares to be on.
    int squares = count(numbering.domain(axis));
    for (int earlier = 0; earlier < axis; ++earlier)
      squares -= (numbering.domain(earlier) & ~numbering.domain(axis)) == 0 ? 1 : 0;
    slabs *= std::max(squares, 1) / static_cast<double>(alike);
  }
  return slabs;
}

IndexSize index_size(const Numbering& numbering, SymmetrySet symmetries) {
  IndexSize size;
  for (int axis = 0; axis < numbering.outer_men(); ++axis) size.keys *= count(numbering.domain(axis));
  // Placements on a long diagonal have fewer images than the others.
  const double on_diagonals = (symmetries & 0xF0) != 0 ? 1 + std::pow(0.25, numbering.outer_men()) : 1;
  size.slabs = (slabs_sharing(numbering, 0) * on_diagonals / count(symmetries)) + 1;
  return size;
}

double estimated_slabs(const TableId& table) { return index_size(Numbering(table), table.symmetries()).slabs; }

bool is_large(const TableId& table) { return estimated_slabs(table) > 8192; }

std::uint64_t estimated_file_bytes(const FileId& file) {
  constexpr std::array<double, kMetrics.size()> kBytesPerSlab{45, 26, 108};
  constexpr std::uint64_t kLeastBytes = 300;
  if (file.table.finished()) return kLeastBytes;
  const double slabs = estimated_slabs(file.table) * (file.table.one_sided() ? 1 : 2);
  return kLeastBytes + static_cast<std::uint64_t>(slabs * kBytesPerSlab[static_cast<int>(file.metric)]);
}

double seconds_to_solve(const TableId& table, Metric metric) {
  return 1e-3 + (estimated_slabs(table) * (metric == Metric::kDtw ? 90e-6 : 25e-6));
}

std::string size_text(std::uint64_t bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (std::uint64_t rest = bytes; rest >= 1024; rest /= 1024, ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit > 0 && size < 100 ? 1 : 0, kUnits[unit]);
}

}  // namespace antibase
