// The one source that uses cpp-httplib.
#include "app/server/http_server.h"

#include <fmt/format.h>

#include <semaphore>
#include <thread>
#include <utility>

#include "app/server/connection.h"
#include "app/server/origins.h"
#include "core/words.h"
#include "game/saves/save.h"
#include "system/signal_trap.h"
#include "system/socket.h"
#include "system/thread_pool.h"

namespace antibase::app {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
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
  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, large_bodies_);
    answer(*this, connection);
    const std::optional<Connection::Refusal> refusal = connection.refusal();
    if (!refusal) return true;
    const std::string body = error_response(refusal->status, refusal->reason).body;
    return connection.send(fmt::format(
        "HTTP/1.1 {} Refused\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        refusal->status, body.size(), body));
  }

  // A connection serves one request, because the body of a refused request is left unread. This is a template so that
  // it can call either form of process_request: later versions of the library also take the addresses of both ends.
  template <class Self>
  static void answer(Self& server, Connection& connection) {
    constexpr bool kCloseAfterwards = true;
    bool closed = false;
    const std::function<void(httplib::Request&)> on_head = [&](httplib::Request& /*request*/) {
      connection.start_body();
    };
    if constexpr (requires { server.process_request(connection, kCloseAfterwards, closed, on_head); }) {
      server.process_request(connection, kCloseAfterwards, closed, on_head);
    } else {
      server.process_request(connection, kLoopback, 0, kLoopback, 0, kCloseAfterwards, closed, on_head);
    }
  }

  std::counting_semaphore<> large_bodies_{kHandlers};
};

// Keeps out the pages of other sites. The Host reveals one whose own name resolves to the loopback address (DNS
// rebinding). Origin and Sec-Fetch-Site reveal a cross-site request.
std::optional<Response> refusal_of_other_site(const httplib::Request& request, bool is_allowed) {
  const std::string host = lower_cased(request.get_header_value("Host"));
  const std::string name = host.substr(0, host.find(':'));
  if (name != kLoopback && name != "localhost") return error_response(403, "the Host must be 127.0.0.1 or localhost");
  if (is_allowed) return std::nullopt;
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  const bool is_link = request.method == "GET" && request.path == "/";
  if ((request.has_header("Origin") && lower_cased(request.get_header_value("Origin")) != "http://" + host) ||
      (!is_link && !site.empty() && site != "same-origin" && site != "none")) {
    return error_response(403, "requests from other sites are refused; serve --allow-origin URL lets one probe");
  }
  return std::nullopt;
}

// The library's limit on a body holds only if the body has a Content-Length and no encoding. Even then it reads all of
// a body that is too long before it refuses it.
std::optional<Response> refusal_of_form(const httplib::Request& request) {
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
  if (!answer.file_name.empty()) response.set_header("Content-Disposition", "attachment; filename=" + answer.file_name);
}

Request request_of(const httplib::Request& request, std::string body) {
  return {request.method == "POST", request.path, {request.params.begin(), request.params.end()}, std::move(body)};
}

// If the request is a probe from an allowed origin, adds the CORS headers and returns true.
bool allow_origin(const httplib::Request& request, const std::set<std::string>& origins, httplib::Response& response) {
  const std::string origin = request.get_header_value("Origin");
  if (!origins.contains(origin) || request.method == "POST" || !is_probing_route(request.path)) return false;
  response.set_header("Access-Control-Allow-Origin", origin);
  response.set_header("Vary", "Origin");
  if (request.method == "OPTIONS") {
    response.set_header("Access-Control-Allow-Methods", "GET");
    response.set_header("Access-Control-Allow-Headers", "*");
    response.set_header("Access-Control-Allow-Private-Network", "true");
  }
  return true;
}

void add_routes(httplib::Server& server, const std::set<std::string>& origins,
                const std::function<Response(const Request&)>& route) {
  // It runs before any body is read.
  server.set_pre_routing_handler([&route, &origins](const httplib::Request& request, httplib::Response& response) {
    // The library would compress the answer or cut it into ranges, which on this address only costs time.
    auto& changed = const_cast<httplib::Request&>(request);
    changed.ranges.clear();
    changed.headers.erase("Accept-Encoding");
    // Remove the Content-Type, so that the library passes the body on unchanged and does not parse it as a form.
    changed.headers.erase("Content-Type");
    const bool is_allowed = allow_origin(request, origins, response);
    std::optional<Response> answer = refusal_of_other_site(request, is_allowed);
    if (!answer && is_allowed && request.method == "OPTIONS") answer = Response{.body = "{}"};
    if (!answer) answer = refusal_of_form(request);
    if (!answer && request.method == "POST" && request.has_header("Content-Length"))
      return httplib::Server::HandlerResponse::Unhandled;
    send(answer ? *answer : route(request_of(request, "")), response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Post(".*", [&route](const httplib::Request& request, httplib::Response& response) {
    send(route(request_of(request, request.body)), response);
  });
}

}  // namespace

void serve_http(int port, const std::set<std::string>& allowed_origins, const std::function<void(int)>& on_listening,
                const std::function<Response(const Request&)>& route) {
  // Only so many requests are worked on at once. The threads of the other connections wait their turn.
  system::ThreadPool handlers(kHandlers);
  const std::function<Response(const Request&)> route_in_turn = [&](const Request& request) {
    return handlers.post_and_wait([&] { return route(request); });
  };
  BoundedServer server;
  server.new_task_queue = [] { return new ConnectionQueue(); };
  server.set_payload_max_length(game::kLargestSave);
  server.set_tcp_nodelay(true);
  // The library's default, SO_REUSEPORT, would let two servers share a port.
  int listener = -1;
  server.set_socket_options([&listener](int socket) { system::allow_quick_restart(listener = socket); });
  add_routes(server, allowed_origins, route_in_turn);

  if (port == 0) {
    port = server.bind_to_any_port(kLoopback);
  } else if (!server.bind_to_port(kLoopback, port)) {
    throw std::runtime_error("port " + std::to_string(port) + " is in use or not allowed; choose another with --port");
  }
  // The library's backlog is 5, and a browser opens more connections than that at once.
  if (port < 0 || !system::widen_backlog(listener)) throw std::runtime_error("no port can be had on 127.0.0.1");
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
