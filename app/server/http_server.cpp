// The one source that uses cpp-httplib.
#include "app/server/http_server.h"

#include <fmt/format.h>

#include <cerrno>
#include <semaphore>
#include <system_error>
#include <thread>
#include <utility>

#include "app/server/client_gate.h"
#include "app/server/connection.h"
#include "app/server/site_guard.h"
#include "core/words.h"
#include "game/saves/save.h"
#include "system/signal_trap.h"
#include "system/socket.h"
#include "system/thread_pool.h"

namespace antibase::app {
namespace {

constexpr int kHandlers = 16;
constexpr int kMostConnections = 512;
constexpr std::size_t kLongestPath = 200;

// Each open connection has a thread, so that a slow client holds up no other. At the limit, `enqueue` blocks the thread
// that accepts, and further clients wait in the system's backlog. httplib::ThreadPool cannot do this: it starts all its
// threads at once, aborts if one cannot start, and in version 0.11 accepts any number of connections.
class ConnectionQueue : public httplib::TaskQueue {
 public:
  // Later versions of the library have `enqueue` return whether the job was taken.
  using Taken = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));

  Taken enqueue(std::function<void()> job) override {
    threads_.wait_for_room();
    threads_.post(std::move(job));
    // NOLINTNEXTLINE(readability-avoid-return-with-void-value): it is void only in some versions
    return static_cast<Taken>(true);
  }
  void shutdown() override { threads_.finish(); }

 private:
  system::ThreadPool threads_{kMostConnections};
};

// The library's server, reading and writing through a Connection in place of its own stream.
class BoundedServer : public httplib::Server {
 public:
  // `gate` is null unless the server is public.
  explicit BoundedServer(ClientGate* gate) : gate_(gate) {}

 private:
  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, large_bodies_);
    const std::optional<system::IpAddress> peer = connection.peer();
    if (!peer) return false;
    const std::optional<Quota::Share> share = gate_ != nullptr ? gate_->connect(*peer) : Quota::Share();
    if (!share) return refuse(connection, ClientGate::too_many_connections());
    answer(*this, connection, peer->text());
    const std::optional<Connection::Refusal> refusal = connection.refusal();
    return !refusal || refuse(connection, error_response(refusal->status, refusal->reason));
  }

  static bool refuse(const Connection& connection, const Response& refusal) {
    const auto wait = refusal.retry_after.count();
    return connection.send(fmt::format(
        "HTTP/1.1 {} Refused\r\nConnection: close\r\n{}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        refusal.status, wait > 0 ? fmt::format("Retry-After: {}\r\n", wait) : "", refusal.body.size(), refusal.body));
  }

  // A connection serves one request, because the body of a refused request is left unread. This is a template so that
  // it can call either form of process_request: later versions of the library also take the addresses of both ends.
  template <class Self>
  static void answer(Self& server, Connection& connection, const std::string& peer) {
    constexpr bool kCloseAfterwards = true;
    bool closed = false;
    const std::function<void(httplib::Request&)> on_head = [&](httplib::Request& request) {
      request.remote_addr = peer;
      connection.start_body();
    };
    if constexpr (requires { server.process_request(connection, kCloseAfterwards, closed, on_head); }) {
      server.process_request(connection, kCloseAfterwards, closed, on_head);
    } else {
      server.process_request(connection, peer, 0, "", 0, kCloseAfterwards, closed, on_head);
    }
  }

  ClientGate* gate_;
  std::counting_semaphore<> large_bodies_{kHandlers};
};

// The library's limit on a body holds only if the body has a Content-Length and no encoding. Even then it reads all of
// a body that is too long before it refuses it.
std::optional<Response> refusal_of_form(const httplib::Request& request, const Access& access) {
  if (request.method != "GET" && request.method != "HEAD" && request.method != "POST") {
    return error_response(405, "the method must be GET or POST");
  }
  if (request.path.size() > kLongestPath) return error_response(404, "there is no such route");
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
    return error_response(411, "a body must be plain, and have a Content-Length");
  }
  const std::int64_t length =
      request.has_header("Content-Length") ? parse_integer(request.get_header_value("Content-Length")).value_or(-1) : 0;
  if (length < 0) return error_response(400, "the Content-Length is not a length");
  if (access.is_public && length > 0) return error_response(413, "this server takes no body");
  if (std::cmp_greater(length, game::kLargestSave))
    return error_response(413, "a body may have at most " + std::to_string(game::kLargestSave >> 20) + " MiB");
  return std::nullopt;
}

void send(const Response& answer, httplib::Response& response) {
  response.status = answer.status;
  // NOLINTNEXTLINE(readability-redundant-string-cstr): version 0.10 takes no string
  response.set_content(answer.body, answer.content_type.c_str());
  response.set_header("Cache-Control", "no-store");
  response.set_header("X-Content-Type-Options", "nosniff");
  response.set_header("Content-Security-Policy",
                      "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'");
  if (answer.retry_after.count() > 0) response.set_header("Retry-After", std::to_string(answer.retry_after.count()));
  if (!answer.file_name.empty()) response.set_header("Content-Disposition", "attachment; filename=" + answer.file_name);
}

Request request_of(const httplib::Request& request) {
  return {request.method == "POST", request.path, {request.params.begin(), request.params.end()}, request.body};
}

RequestHead head_of(const httplib::Request& request) {
  return {request.method, request.path, request.version,
          [&request](const char* name) { return request.get_header_value(name); }};
}

// It is empty if there are several such headers, since some versions of the library do not keep their order. The value
// is not read through get_header_value, which would end it at a null byte that the client has put there.
std::string_view forwarded_for(const httplib::Request& request) {
  constexpr const char* kName = "X-Forwarded-For";
  return request.headers.count(kName) == 1 ? request.headers.find(kName)->second : std::string_view();
}

// If the request is a probe from an allowed origin, adds the CORS headers and returns true.
bool allow_origin(const httplib::Request& request, const Access& access, httplib::Response& response) {
  const std::optional<std::string> origin = allowed_origin(access, head_of(request));
  if (!origin) return false;
  response.set_header("Access-Control-Allow-Origin", *origin);
  response.set_header("Access-Control-Expose-Headers", "Retry-After");
  response.set_header("Vary", "Origin");
  if (request.method == "OPTIONS") {
    response.set_header("Access-Control-Allow-Methods", "GET");
    response.set_header("Access-Control-Allow-Headers", "*");
    response.set_header("Access-Control-Allow-Private-Network", "true");
  }
  return true;
}

void add_routes(httplib::Server& server, const Access& access, ClientGate* gate, const Router& router) {
  const auto route = [gate, &router](const httplib::Request& request) {
    if (gate == nullptr) return router(request_of(request));
    const system::IpAddress peer = system::IpAddress::parse(request.remote_addr).value_or(system::IpAddress());
    return gate->answer(peer, forwarded_for(request), request_of(request), router);
  };
  // It runs before any body is read.
  server.set_pre_routing_handler([route, &access](const httplib::Request& request, httplib::Response& response) {
    // The library would compress the answer or cut it into ranges, which for answers this small only costs time.
    auto& changed = const_cast<httplib::Request&>(request);
    changed.ranges.clear();
    changed.headers.erase("Accept-Encoding");
    // Remove the Content-Type, so that the library passes the body on unchanged and does not parse it as a form.
    changed.headers.erase("Content-Type");
    const bool is_allowed = allow_origin(request, access, response);
    std::optional<Response> answer = refusal_of_site(access, head_of(request));
    if (!answer && is_allowed && request.method == "OPTIONS") answer = Response{.body = "{}"};
    if (!answer) answer = refusal_of_form(request, access);
    if (!answer && request.method == "POST" && request.has_header("Content-Length"))
      return httplib::Server::HandlerResponse::Unhandled;
    send(answer ? *answer : route(request), response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Post(
      ".*", [route](const httplib::Request& request, httplib::Response& response) { send(route(request), response); });
}

// Returns the port.
int bind_to(httplib::Server& server, const Access& access) {
  const std::string host = access.host.text();
  if (access.port != 0 && server.bind_to_port(host, access.port)) return access.port;
  if (const int port = access.port == 0 ? server.bind_to_any_port(host) : -1; port > 0) return port;
  const std::error_code cause(errno, std::generic_category());
  if (cause == std::errc::address_not_available || cause == std::errc::address_family_not_supported)
    throw std::runtime_error(host + " is not an address of this machine; choose another with --host");
  throw std::runtime_error(
      fmt::format("port {} of {} is in use or not allowed; choose another with --port", access.port, host));
}

}  // namespace

void serve_http(const Access& access, const std::function<void(int)>& on_listening, const Router& router) {
  // Only so many requests are worked on at once. The threads of the other connections wait their turn.
  system::ThreadPool handlers(kHandlers);
  const Router route_in_turn = [&](const Request& request) {
    return handlers.post_and_wait([&] { return router(request); });
  };
  const std::unique_ptr<ClientGate> gate = access.is_public ? std::make_unique<ClientGate>(access) : nullptr;
  BoundedServer server(gate.get());
  server.new_task_queue = [] { return new ConnectionQueue(); };
  server.set_payload_max_length(game::kLargestSave);
  server.set_tcp_nodelay(true);
  // The library's default, SO_REUSEPORT, would let two servers share a port.
  int listener = -1;
  server.set_socket_options([&listener](int socket) { system::allow_quick_restart(listener = socket); });
  add_routes(server, access, gate.get(), route_in_turn);

  const int port = bind_to(server, access);
  // The library's backlog is 5, and a browser opens more connections than that at once.
  if (!system::widen_backlog(listener)) throw std::runtime_error("cannot listen at " + access.url(port));
  on_listening(port);
  std::atomic<bool> served = false;
  const system::Thread stopper([&] {
    while (!served && !(system::SignalTrap::stop_flag() && server.is_running())) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    server.stop();
  });
  // This ends the stopper's loop even if the serving throws.
  const std::shared_ptr<void> ending(nullptr, [&served](void* /*nothing*/) { served = true; });
  server.listen_after_bind();
}

}  // namespace antibase::app
