// The pages of other origins that may probe.
#pragma once

#include <string>
#include <string_view>

namespace antibase::app {

// As a browser sends it in the Origin header. Throws InputError.
std::string origin_of(std::string_view address);

// Whether it is one of the routes in the shape of Lichess's, which change nothing.
bool is_probing_route(std::string_view path);

}  // namespace antibase::app
