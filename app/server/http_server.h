// HTTP on the loopback address, with the guards that keep other sites out and bound what a client can cost.
#pragma once

#include <functional>
#include <set>

#include "app/server/api.h"

namespace antibase::app {

// Serves until the stop flag of a SignalTrap is set. With port 0 the system picks one. `on_listening` is given the
// port. `route` is called from many threads, and must not throw. Pages of `allowed_origins` may probe. Throws if the
// port cannot be had.
void serve_http(int port, const std::set<std::string>& allowed_origins, const std::function<void(int)>& on_listening,
                const std::function<Response(const Request&)>& route);

}  // namespace antibase::app
