#include "app/server/access.h"

#include <algorithm>

#include "app/server/origins.h"
#include "core/input_error.h"
#include "core/words.h"

namespace antibase::app {
namespace {

system::IpAddress address_in_option(const std::string& option, std::string_view text, const std::string& advice) {
  const std::optional<system::IpAddress> address =
      system::IpAddress::parse(equals_ignoring_case(text, "localhost") ? "127.0.0.1" : text);
  if (!address) throw InputError(option + " " + quote(text) + " is not an IP address; " + advice);
  return *address;
}

}  // namespace

Access::Access(const ServeOptions& options)
    : host(address_in_option("--host", options.host,
                             "give one of this machine's with no port, as in 192.168.1.5, or 0.0.0.0 for all of them")),
      port(options.port),
      is_public(options.is_public || !host.is_loopback()),
      requests_a_second(options.requests_a_second.value_or(ServeOptions::kUsualRequestsASecond)) {
  for (const std::string& address : options.allowed_origins) origins.insert(origin_of(address));
  for (const std::string& address : options.proxies)
    proxies.insert(address_in_option("--proxy", address, "give the one that the proxy connects from, as in 10.0.0.2"));
  if (!is_public && (options.requests_a_second || options.search_seconds || !proxies.empty()))
    throw InputError("--rate, --search and --proxy are only for a public server; add --public");
}

bool Access::is_proxy(const system::IpAddress& peer) const {
  return proxies.empty() ? peer.is_loopback() : proxies.contains(peer);
}

Client Access::client_of(const system::IpAddress& peer, std::string_view forwarded_for) const {
  const std::string_view last = trimmed(forwarded_for.substr(forwarded_for.rfind(',') + 1));
  Client client = is_proxy(peer) ? system::IpAddress::parse(without_port(last)).value_or(peer) : peer;
  if (!client.is_ipv4()) std::fill(client.bytes.begin() + 8, client.bytes.end(), 0);
  return client;
}

std::string Access::url(int bound_port) const {
  return "http://" + (host.is_ipv4() ? host.text() : "[" + host.text() + "]") + ":" + std::to_string(bound_port) + "/";
}

std::string_view without_port(std::string_view host) {
  if (host.starts_with('[')) return host.substr(0, host.find(']') + 1);
  return std::ranges::count(host, ':') == 1 ? host.substr(0, host.find(':')) : host;
}

}  // namespace antibase::app
