#include "app/server/client_gate.h"

#include <algorithm>

#include "app/server/page_files.h"

namespace antibase::app {
namespace {

// The page has some fifty files, which take no work to serve.
double weight_of(const Request& request) {
  return std::ranges::find(page_files(), request.path, &PageFile::path) == page_files().end() ? 1 : 0.1;
}

}  // namespace

// A proxy's connection is counted later, in `answer`, once its headers have named the client.
std::optional<Quota::Share> ClientGate::connect(const system::IpAddress& peer) {
  if (access_.is_proxy(peer)) return Quota::Share();
  const Quota::Share share = connections_.try_take(access_.client_of(peer));
  return share ? std::optional(share) : std::nullopt;
}

Response ClientGate::too_many_connections() {
  return retry_response(429, "your address has too many connections", std::chrono::seconds(1));
}

Response ClientGate::answer(const system::IpAddress& peer, std::string_view forwarded_for, Request request,
                            const Router& router) {
  request.client = access_.client_of(peer, forwarded_for);
  if (const auto wait = rate_.wait_for(request.client, system::SteadyClock::now(), weight_of(request)))
    return retry_response(429, "your address has made too many requests", *wait);
  const Quota::Share connection = access_.is_proxy(peer) ? connections_.try_take(request.client) : nullptr;
  if (access_.is_proxy(peer) && !connection) return too_many_connections();
  const Quota::Share handler = handlers_.take(request.client);
  return router(request);
}

}  // namespace antibase::app
