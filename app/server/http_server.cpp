// The one file that includes cpp-httplib.
#include "app/server/http_server.h"

#include <httplib.h>

#include <semaphore>
#include <utility>

#include "core/words.h"
#include "game/saves/save.h"
#include "system/signal_trap.h"
#include "system/socket.h"
#include "system/thread.h"

namespace antibase {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr int kHandlers = 16;
constexpr int kMostQueued = 64;
constexpr std::size_t kLongestPath = 200;

// Once it is full, new connections wait with the system.
class BoundedQueue : public httplib::TaskQueue {
 public:
  // Later versions of the library have it return whether the job was taken.
  using Taken = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));

  Taken enqueue(std::function<void()> job) override {
    room_.acquire();
    // NOLINTNEXTLINE(readability-avoid-return-with-void-value): it is void only in some versions
    return pool_.enqueue([this, job = std::move(job)] {
      job();
      room_.release();
    });
  }
  void shutdown() override { pool_.shutdown(); }

 private:
  std::counting_semaphore<> room_{kHandlers + kMostQueued};
  httplib::ThreadPool pool_{kHandlers};
};

// A page of another site can reach the loopback address by a name of its own, or send a request here from afar.
std::optional<Response> refusal_of_stranger(const httplib::Request& request) {
  const std::string host = lower_cased(request.get_header_value("Host"));
  const std::string name = host.substr(0, host.find(':'));
  if (name != kLoopback && name != "localhost") return error_response(403, "the Host must be 127.0.0.1 or localhost");
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  const bool is_link = request.method == "GET" && request.path == "/";
  if ((request.has_header("Origin") && lower_cased(request.get_header_value("Origin")) != "http://" + host) ||
      (!is_link && !site.empty() && site != "same-origin" && site != "none")) {
    return error_response(403, "requests from other sites are refused");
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

void add_routes(httplib::Server& server, const std::function<Response(const Request&)>& route) {
  // It runs before any body is read.
  server.set_pre_routing_handler([&route](const httplib::Request& request, httplib::Response& response) {
    // The library would compress the answer or cut it into ranges, which on this address only costs time.
    auto& changed = const_cast<httplib::Request&>(request);
    changed.ranges.clear();
    changed.headers.erase("Accept-Encoding");
    // The body is taken as it comes, whatever it claims to be.
    changed.headers.erase("Content-Type");
    std::optional<Response> answer = refusal_of_stranger(request);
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

void serve_http(int port, const std::function<void(int)>& on_listening,
                const std::function<Response(const Request&)>& route) {
  httplib::Server server;
  server.new_task_queue = [] { return new BoundedQueue(); };
  // A refused request's body is left unread, and must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_payload_max_length(kLargestSave);
  server.set_tcp_nodelay(true);
  // The library's own choice would let two servers share a port.
  int listener = -1;
  server.set_socket_options([&listener](int socket) { allow_quick_restart(listener = socket); });
  add_routes(server, route);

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
