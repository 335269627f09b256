#include "jungle/tables/reports.h"

#include <map>
#include <set>

#include "system/parallel.h"

namespace antibase::jungle {
namespace {

TableFile needed_file(const Folders& folders, Material material) {
  check_table_size(material);
  std::optional<TableFile> file = TableFile::open(folders, stand_in_for(material).table);
  if (!file) throw MissingTable(material);
  return std::move(*file);
}

DumpEntry entry_for(const Position& position, Tables& tables) {
  const Verdict verdict = tables.verdict(position);
  if (!verdict.value || (!verdict.moves.empty() && verdict.moves[0].value != verdict.value))
    throw std::runtime_error("the tables of " + position.material().name() + " disagree, or one has just been removed");
  return {position, *verdict.value, verdict.moves.empty() ? Move{} : verdict.moves[0].move};
}

}  // namespace

Statistics statistics_of(const Folders& folders, std::span<const Material> materials) {
  Statistics statistics;
  std::map<Material, Tallies> tallies;
  for (const Material material : std::set(materials.begin(), materials.end())) {
    check_table_size(material);
    const StandIn& stand_in = stand_in_for(material);
    if (!tallies.contains(stand_in.table)) {
      const TableFile file = needed_file(folders, material);
      tallies[stand_in.table] = file.tallies();
      statistics.bytes += file.bytes();
    }
    const Side turn = stand_in.convert(kWhite);
    const Tally& tally = tallies[stand_in.table][turn];
    if (tally.counts.longest > statistics.counts.longest)
      statistics.longest_position = stand_in.position_of(tally.longest_position, turn);
    statistics.counts.add(tally.counts);
  }
  statistics.tables = tallies.size();
  return statistics;
}

void dump_material(const Folders& folders, Material material, int threads,
                   const std::function<void(std::span<const DumpEntry>)>& on_entries) {
  constexpr std::size_t kSlabsAtOnce = 64;
  constexpr std::size_t kCacheBytes = std::size_t{16} << 20;
  const Layout layout = needed_file(folders, material).layout();
  for (const Material table : tables_for({&material, 1})) needed_file(folders, table);
  const StandIn& stand_in = stand_in_for(material);
  std::vector<std::optional<Tables>> probers(threads);
  for (std::size_t first = 0; first < layout.slabs(); first += kSlabsAtOnce) {
    std::vector<std::vector<DumpEntry>> parts(std::min(kSlabsAtOnce, layout.slabs() - first));
    system::parallel_for(parts.size(), threads, [&](std::size_t part, int thread) {
      std::optional<Tables>& prober = probers[thread];
      Tables& tables = prober ? *prober : prober.emplace(folders, kCacheBytes);
      layout.for_each_position(first + part, [&](TableSquares squares, std::size_t /*index*/) {
        for (int images = layout.weight(squares); images > 0; --images) {
          parts[part].push_back(entry_for(stand_in.position_of(squares, stand_in.convert(kWhite)), tables));
          std::ranges::transform(squares, squares.begin(), mirrored);
        }
      });
    });
    for (const std::vector<DumpEntry>& entries : parts) on_entries(entries);
  }
}

}  // namespace antibase::jungle
