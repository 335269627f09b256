#include "app/server/site_guard.h"

#include <algorithm>

#include "app/server/origins.h"
#include "core/words.h"

namespace antibase::app {
namespace {

// Most proxies add one of these headers. nginx adds none unless it is told to, but by default it has long spoken
// HTTP/1.0 with a needless "Connection: close", which no browser does.
bool came_through_proxy(const RequestHead& head) {
  constexpr std::array kSigns{"Forwarded",         "X-Forwarded-For", "X-Forwarded-Host",
                              "X-Forwarded-Proto", "X-Real-IP",       "Via"};
  return std::ranges::any_of(kSigns, [&head](const char* name) { return !head.header(name).empty(); }) ||
         (head.version == "HTTP/1.0" && head.header("Connection") == "close");
}

bool names_loopback(std::string_view name) {
  const std::optional<system::IpAddress> address = system::IpAddress::parse(name);
  return address ? address->is_loopback() : name == "localhost";
}

// Any site may link to the page.
bool is_fetched_by_other_site(const RequestHead& head) {
  const std::string site = head.header("Sec-Fetch-Site");
  const bool is_link = head.method == "GET" && head.path == "/";
  return !is_link && !site.empty() && site != "same-origin" && site != "none";
}

// The Host reveals a site whose own name resolves to the loopback address (DNS rebinding). Origin and Sec-Fetch-Site
// reveal a cross-site request.
std::optional<Response> refusal_by_private_server(const Access& access, const RequestHead& head) {
  if (came_through_proxy(head))
    return error_response(403, "the request seems to come through a proxy; behind one, run serve --public");
  const std::string host = lower_cased(head.header("Host"));
  if (!names_loopback(without_port(host))) return error_response(403, "the Host must be 127.0.0.1 or localhost");
  if (allowed_origin(access, head)) return std::nullopt;
  const std::string origin = lower_cased(head.header("Origin"));
  if ((!origin.empty() && origin != "http://" + host) || is_fetched_by_other_site(head))
    return error_response(403, "requests from other sites are refused; serve --allow-origin URL lets one probe");
  return std::nullopt;
}

// A proxy may change the scheme and the port, so only the names are compared.
bool has_own_origin(const RequestHead& head) {
  const std::string origin = lower_cased(head.header("Origin"));
  const std::size_t scheme_end = origin.find("://");
  if (scheme_end == std::string::npos) return origin.empty();
  const std::string_view name = without_port(std::string_view(origin).substr(scheme_end + 3));
  return equals_ignoring_case(name, without_port(head.header("Host"))) ||
         equals_ignoring_case(name, without_port(head.header("X-Forwarded-Host")));
}

// Any Host will do, since a public server has nothing to hide. The check only keeps another site from spending the
// searches and the rates of its own visitors. Browsers send Sec-Fetch-Site only to HTTPS and to the loopback.
std::optional<Response> refusal_by_public_server(const Access& access, const RequestHead& head) {
  const bool is_own = head.header("Sec-Fetch-Site").empty() ? has_own_origin(head) : !is_fetched_by_other_site(head);
  if (is_own || allowed_origin(access, head)) return std::nullopt;
  return error_response(
      403, "another site's page may not ask this; if it is the server's own, its proxy must pass on the Host");
}

}  // namespace

std::optional<std::string> allowed_origin(const Access& access, const RequestHead& head) {
  if (head.method == "POST" || !is_probing_route(head.path)) return std::nullopt;
  if (access.is_public && access.origins.empty()) return "*";
  const std::string origin = head.header("Origin");
  return access.origins.contains(origin) ? std::optional(origin) : std::nullopt;
}

std::optional<Response> refusal_of_site(const Access& access, const RequestHead& head) {
  return access.is_public ? refusal_by_public_server(access, head) : refusal_by_private_server(access, head);
}

}  // namespace antibase::app
