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
  static constexpr int kUsualRequestsASecond = 20;
  static constexpr double kUsualSearchSeconds = 10;

  std::string host = "127.0.0.1";
  int port = 6170;
  std::optional<std::uint64_t> memory_bytes;
  std::uint64_t largest_build_bytes = std::uint64_t{2} << 30;
  std::vector<std::string> allowed_origins;

  // Makes the server public even on the loopback. The options after it are only for a public server.
  bool is_public = false;
  std::optional<int> requests_a_second;
  std::optional<double> search_seconds;
  std::vector<std::string> proxies;
};

ExitStatus run_serve(const Settings& settings, const ServeOptions& options);

}  // namespace antibase::app
