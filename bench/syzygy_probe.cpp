// Times Syzygy's own prober on the files that GTBPATH names. It prints the seconds for one probe, and a digest of the
// answers. The positions have no capture, so each probe reads one value of the table's own file.
//
//   bench_syzygy_probe LIBRARY MATERIAL
#include <chrono>
#include <iostream>

#include "bench/probe_samples.h"
#include "core/legal_moves.h"

namespace antibase {
namespace {

void time_probes(const std::string& library, const std::string& material) {
  const probe::TableId table = probe::table_of(kAntichess, {}, Material::parse(material));
  const probe::Numbering numbering(table);
  Samples samples = random_samples({table});
  std::erase_if(samples, [&](const Sample& sample) {
    probe::AxisSquares squares{};
    std::ranges::copy(sample.squares, squares.begin());
    return !legal_captures(numbering.position(squares, sample.turn)).empty();
  });

  const Syzygy syzygy(library);
  std::uint64_t digest = 0;
  std::chrono::duration<double> least = std::chrono::hours(1);
  // The first round also maps the file.
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (const Sample& sample : samples) digest = (digest * 31) + syzygy.wdl(sample);
    least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
  }
  std::cout << least.count() / static_cast<double>(samples.size()) << ' ' << digest << '\n';
}

}  // namespace
}  // namespace antibase

int main(int argument_count, char** arguments) try {
  if (argument_count != 3) throw std::runtime_error("usage: bench_syzygy_probe LIBRARY MATERIAL");
  antibase::time_probes(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
