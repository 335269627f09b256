// antibase serve
#include "app/server/serve.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/server/http_server.h"
#include "app/server/router.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

void announce(const Settings& settings, const Access& access, int port) {
  if (settings.json) {
    print_json({{"address", access.url(port)}, {"public", access.is_public}});
  } else {
    const std::string place =
        access.host.is_wildcard() ? fmt::format("port {} of this machine's addresses", port) : access.url(port);
    print(fmt::format("Serving {} with the tables in {}. {}Ctrl-C ends it.\n", place, settings.folder().string(),
                      access.is_public ? "It is public, so it only reads. " : ""));
  }
  flush_output();
}

}  // namespace

ExitStatus run_serve(const Settings& settings, const ServeOptions& options) {
  const Access access(options);
  const Router router = access.is_public ? public_router(settings, options) : private_router(settings, options);
  const system::SignalTrap trap;
  serve_http(access, [&](int port) { announce(settings, access, port); }, router);
  return ExitStatus::kDone;
}

}  // namespace antibase::app
