// The yardstick of bench/python_probe.py: the seconds of a loop over antibase_probe_wdl, once the cache is warm.
//
//   bench_batch TABLES < POSITIONS
//
// The input is an array of antibase_position. It prints the seconds and the sum of the values.
#include <antibase.hpp>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <vector>

int main(int argument_count, char** arguments) try {
  if (argument_count != 2) throw std::invalid_argument("usage: bench_batch TABLES < POSITIONS");
  const antibase::Tablebase tables(arguments[1]);
  std::vector<antibase_position> positions;
  for (antibase_position position{}; std::fread(&position, sizeof(position), 1, stdin) == 1;)
    positions.push_back(position);
  for (const antibase_position& position : positions) tables.wdl(position);

  const auto start = std::chrono::steady_clock::now();
  std::int64_t sum = 0;
  for (const antibase_position& position : positions) sum += tables.try_wdl(position).value_or(ANTIBASE_DRAW);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << ' ' << sum << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
