// Decides from a request's head whether it may be served: which other sites' pages may ask, and whether a proxy may.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/server/access.h"
#include "app/server/api.h"

namespace antibase::app {

struct RequestHead {
  std::string_view method;
  std::string_view path;
  std::string_view version;  // as in "HTTP/1.1"

  // Returns an empty string for a header that is absent.
  std::function<std::string(const char* name)> header;
};

// If the request is a probe whose answer another site's page may read, returns the Access-Control-Allow-Origin.
std::optional<std::string> allowed_origin(const Access& access, const RequestHead& head);

// Returns nothing if the request may be served.
std::optional<Response> refusal_of_site(const Access& access, const RequestHead& head);

}  // namespace antibase::app
