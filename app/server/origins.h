// Support for --allow-origin, which lets pages from other origins use the probing routes.
#pragma once

#include <string>
#include <string_view>

namespace antibase::app {

// Converts a URL to the form that a browser sends in the Origin header. Throws InputError.
std::string origin_of(std::string_view address);

// Whether the path is one of the read-only routes that copy Lichess's tablebase API.
bool is_probing_route(std::string_view path);

}  // namespace antibase::app
