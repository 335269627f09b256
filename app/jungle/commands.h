// The commands under `antibase jungle`, and their options.
#pragma once

#include "app/exit_status.h"
#include "app/settings.h"

namespace antibase::app {

struct JungleOptions {
  std::vector<std::string> words;  // the materials, or a position and its moves
  std::optional<int> pieces;
  std::optional<std::uint64_t> memory_bytes;

  bool is_deep = false;
  std::optional<std::uint64_t> sample;
  std::uint64_t seed = 1;

  std::optional<std::string> white;
  std::optional<std::string> black;
  double seconds = 1;

  int port = 6171;
};

ExitStatus run_jungle_generate(const Settings& settings, const JungleOptions& options);
ExitStatus run_jungle_stats(const Settings& settings, const JungleOptions& options);
ExitStatus run_jungle_dump(const Settings& settings, const JungleOptions& options);
ExitStatus run_jungle_verify(const Settings& settings, const JungleOptions& options);
ExitStatus run_jungle_probe(const Settings& settings, const JungleOptions& options);
ExitStatus run_jungle_play(const Settings& settings, const JungleOptions& options);
ExitStatus run_jungle_serve(const Settings& settings, const JungleOptions& options);

}  // namespace antibase::app
