// HTTP, with the guards that keep other sites out and bound what a client can cost.
#pragma once

#include <functional>

#include "app/server/access.h"
#include "app/server/api.h"

namespace antibase::app {

// Serves until the stop flag of a SignalTrap is set. With port 0 the system picks one. `on_listening` is given the
// port. Throws if the address or the port cannot be had.
void serve_http(const Access& access, const std::function<void(int)>& on_listening, const Router& router);

}  // namespace antibase::app
