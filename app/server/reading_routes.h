// The routes that every server has: the probes, what Explore reads, and the page's files. None changes anything, and a
// route that is added here is open to the public. Thread-safe.
#pragma once

#include <optional>

#include "app/server/table_routes.h"

namespace antibase::app {

class ReadingRoutes {
 public:
  // `searches` tells the page whether the server has a live search. Throws InputError for bad rules or a bad board.
  ReadingRoutes(const Settings& settings, analysis::Explorer& explorer, bool searches);

  // Returns nothing if the request is for none of these routes.
  std::optional<Response> route(const Request& request);

 private:
  TableRoutes tables_;
  const Response about_;
};

}  // namespace antibase::app
