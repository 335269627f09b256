// Which routes a server has. Both functions throw InputError for bad settings. The arguments must outlive the result.
#pragma once

#include "app/server/api.h"
#include "app/server/serve.h"

namespace antibase::app {

// Every route, for the machine's own user.
Router private_router(const Settings& settings, const ServeOptions& options);

// Only the routes that read, and a bounded live search. No answer says anything of the machine.
Router public_router(const Settings& settings, const ServeOptions& options);

}  // namespace antibase::app
