// Applies a public server's limits to each connection and request, so that no client can crowd out the others.
// Thread-safe.
#pragma once

#include "app/server/api.h"
#include "app/server/client_limits.h"

namespace antibase::app {

class ClientGate {
 public:
  // `access` must outlive it.
  explicit ClientGate(const Access& access) : access_(access), rate_(access.requests_a_second) {}

  // Keep the result while the connection is open. If there is none, answer with too_many_connections().
  std::optional<Quota::Share> connect(const system::IpAddress& peer);
  static Response too_many_connections();

  // Has `router` answer the request, unless its client is over a limit.
  Response answer(const system::IpAddress& peer, std::string_view forwarded_for, Request request, const Router& router);

 private:
  // A browser that reaches a proxy by HTTP/2 asks for all the page's files at once.
  static constexpr int kConnectionsEach = 64;
  static constexpr int kHandlersEach = 4;

  const Access& access_;
  RateLimit rate_;
  Quota connections_{kConnectionsEach};
  Quota handlers_{kHandlersEach};
};

}  // namespace antibase::app
