// Where the server listens, whether it is public, and how it tells its clients apart.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "app/server/serve.h"
#include "system/ip_address.h"

namespace antibase::app {

// What a public server's limits apply to: an IPv4 address, or the first 64 bits of an IPv6 address, since one household
// may use any address with those bits.
using Client = system::IpAddress;

struct Access {
  // Throws InputError for a bad address, and for a public server's option on a server that is not public.
  explicit Access(const ServeOptions& options);

  system::IpAddress host;
  int port;

  // A public server only reads, and limits each client.
  bool is_public;
  int requests_a_second;

  // The origins whose pages may probe. If there are none, any page may probe a public server.
  std::set<std::string> origins;

  // If there are none, every loopback address counts as a proxy.
  std::set<system::IpAddress> proxies;

  bool is_proxy(const system::IpAddress& peer) const;

  // `peer` is the other end of the connection. Only if it is a proxy does the X-Forwarded-For header count, and then
  // only its last entry, because the client may have written the others.
  Client client_of(const system::IpAddress& peer, std::string_view forwarded_for = {}) const;

  // As in http://[::1]:6170/.
  std::string url(int bound_port) const;
};

// Takes the port off a Host header or the like: "[::1]:80" gives "[::1]". A bare IPv6 address is left whole.
std::string_view without_port(std::string_view host);

}  // namespace antibase::app
