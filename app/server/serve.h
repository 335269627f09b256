// antibase serve, and its options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/exit_status.h"
#include "app/settings.h"

namespace antibase::app {

struct ServeOptions {
  int port = 6170;
  std::optional<std::uint64_t> memory_bytes;
  std::uint64_t largest_build_bytes = std::uint64_t{2} << 30;
  std::vector<std::string> allowed_origins;
};

ExitStatus run_serve(const Settings& settings, const ServeOptions& options);

}  // namespace antibase::app
