// The one source that uses cpp-httplib.
#include "app/server/http_server.h"

#include <fmt/format.h>

#include <list>
#include <semaphore>
#include <utility>

#include "app/server/connection.h"
#include "app/server/origins.h"
#include "core/words.h"
#include "game/saves/save.h"
#include "system/signal_trap.h"
#include "system/socket.h"
#include "system/thread.h"

namespace antibase {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr int kHandlers = 16;
constexpr std::size_t kMostConnections = 512;
constexpr std::size_t kLongestPath = 200;

// Each connection has a thread, so that a slow client holds up no other. Past the limit they wait with the system.
class ThreadForEach : public httplib::TaskQueue {
 public:
  // Later versions of the library have it return whether the job was taken.
  using Taken = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));

  Taken enqueue(std::function<void()> job) override {
    while (workers_.remove_if([](const Worker& worker) { return worker.done.load(); }),
           workers_.size() >= kMostConnections) {
      std::this_thread::sleep_for(Milliseconds(1));
    }
    Worker& worker = workers_.emplace_back();
    const auto work = [&worker, job = std::move(job)] {
      job();
      worker.done = true;
    };
    try {
      worker.thread = Thread(work);
    } catch (const std::system_error&) {
      work();
    }
    // NOLINTNEXTLINE(readability-avoid-return-with-void-value): it is void only in some versions
    return static_cast<Taken>(true);
  }
  void shutdown() override { workers_.clear(); }

 private:
  struct Worker {
    std::atomic<bool> done = false;
    Thread thread;
  };

  std::list<Worker> workers_;
};

// The library's own connections take any number of headers, at any pace.
class BoundedServer : public httplib::Server {
  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, large_bodies_);
    answer(*this, connection);
    if (connection.refusal() == 0) return true;
    const std::string body =
        error_response(0, connection.refusal() == 408 ? "the request came too slowly" : "the headers are too long")
            .body;
    return connection.send(fmt::format(
        "HTTP/1.1 {} Refused\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        connection.refusal(), body.size(), body));
  }

  // A refused request's body is left unread, so a connection has only one. Later versions of the library also take the
  // addresses of both ends.
  template <class Self>
  static void answer(Self& server, Connection& connection) {
    bool closed = false;
    const std::function<void(httplib::Request&)> on_head = [&](httplib::Request& /*request*/) {
      connection.start_body();
    };
    if constexpr (requires { server.process_request(connection, true, closed, on_head); }) {
      server.process_request(connection, true, closed, on_head);
    } else {
      server.process_request(connection, kLoopback, 0, kLoopback, 0, true, closed, on_head);
    }
  }

  std::counting_semaphore<> large_bodies_{kHandlers};
};

// A page of another site can reach the loopback address by a name of its own, or send a request here from afar.
std::optional<Response> refusal_of_stranger(const httplib::Request& request, bool is_allowed) {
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

// The library bounds a body only if it is plain and its length is given.
std::optional<Response> refusal_of_shape(const httplib::Request& request) {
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
  if (std::cmp_greater(length, kLargestSave))
    return error_response(413, "a body may have at most " + std::to_string(kLargestSave >> 20) + " MiB");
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

// Returns whether the request is one that an allowed page may make.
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
    // The body is taken as it comes, whatever it claims to be.
    changed.headers.erase("Content-Type");
    const bool is_allowed = allow_origin(request, origins, response);
    std::optional<Response> answer = refusal_of_stranger(request, is_allowed);
    if (!answer && is_allowed && request.method == "OPTIONS") answer = Response{.body = "{}"};
    if (!answer) answer = refusal_of_shape(request);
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
  std::counting_semaphore<> handlers{kHandlers};
  const std::function<Response(const Request&)> route_in_turn = [&](const Request& request) {
    // A plain acquire can miss a release in libstdc++ 12.
    while (!handlers.try_acquire_for(Milliseconds(20))) std::this_thread::yield();
    Response response = route(request);
    handlers.release();
    return response;
  };
  BoundedServer server;
  server.new_task_queue = [] { return new ThreadForEach(); };
  server.set_payload_max_length(kLargestSave);
  server.set_tcp_nodelay(true);
  // The library's own choice would let two servers share a port.
  int listener = -1;
  server.set_socket_options([&listener](int socket) { allow_quick_restart(listener = socket); });
  add_routes(server, allowed_origins, route_in_turn);

  if (port == 0) {
    port = server.bind_to_any_port(kLoopback);
  } else if (!server.bind_to_port(kLoopback, port)) {
    throw std::runtime_error("port " + std::to_string(port) + " is in use or not allowed; choose another with --port");
  }
  // The library's backlog is 5, and a browser opens more connections than that at once.
  if (port < 0 || !widen_backlog(listener)) throw std::runtime_error("no port can be had on 127.0.0.1");
  on_listening(port);
  std::atomic<bool> served = false;
  const Thread stopper([&] {
    while (!served && !(SignalTrap::stop_flag() && server.is_running())) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    server.stop();
  });
  // The stopper must be let go however the serving ends.
  const std::shared_ptr<void> ending(nullptr, [&served](void* /*nothing*/) { served = true; });
  server.listen_after_bind();
}

}  // namespace antibase
