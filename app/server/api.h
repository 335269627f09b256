// The requests and responses of the server's routes, independent of the HTTP library.
#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/output.h"
#include "app/server/access.h"
#include "app/server/page_files.h"
#include "core/position.h"
#include "core/words.h"

namespace antibase::app {

// A route throws this to answer with a particular status. InputError gives status 400, and any other exception 500.
class Refusal : public std::runtime_error {
 public:
  Refusal(int status, const std::string& cause) : std::runtime_error(cause), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

// The member functions throw InputError for a parameter that is missing or invalid.
struct Request {
  bool is_post = false;
  std::string path;
  std::map<std::string, std::string> parameters;
  std::string body;
  Client client{};  // set only by a public server

  bool has(const std::string& name) const { return parameters.contains(name); }
  const std::string& text(const std::string& name) const;
  std::string text(const std::string& name, const std::string& usual) const { return has(name) ? text(name) : usual; }
  int number(const std::string& name, int usual, int least, int most) const;
  bool flag(const std::string& name) const { return number(name, 0, 0, 1) == 1; }
  int seed() const { return number("seed", 1, 0, std::numeric_limits<int>::max()); }

  // The method and the rest of the path, as in "POST cancel", or "GET " if no step is left.
  std::string action(Words steps) const { return (is_post ? "POST " : "GET ") + std::string(text_of(steps)); }

  // Returns the `fen` parameter followed by the moves in `moves`, or in `play`, which is their name in Lichess's
  // explorer.
  std::string position_text() const;

  // These parse the parameters of their names, and position_text(). `usual_rules` may stand for `rules`, and then gives
  // way to any rules that the position's text names.
  const Rules& rules() const { return rules_named(text("rules", text("usual_rules", std::string(kAntichess.name)))); }
  Board board() const;
  Material material() const;
  std::vector<Position> positions() const;
  Position position() const { return positions().back(); }
};

struct Response {
  int status = 200;
  std::string content_type = "application/json";
  std::string body{};
  std::string file_name{};             // if set, the browser saves the body under this name
  std::chrono::seconds retry_after{};  // if not 0, it is sent as Retry-After
};

// It is called from many threads, and does not throw.
using Router = std::function<Response(const Request&)>;

// Returns an array with each move's `uci`, its `san`, and the `fen` after it.
Json steps_json(Position position, std::span<const Move> moves);

// Returns "win", "draw" or "loss", or null if there is no result.
Json result_json(const std::optional<Result>& result);

// Sixteen hexadecimal digits that cannot be guessed.
std::string random_id();

// Returns an id that the browser has chosen. Throws InputError unless it has 16 to 64 hexadecimal digits.
std::string checked_id(std::string_view text);

Response json_response(const Json& json, int status = 200);
Response error_response(int status, const std::string& cause);

// Returns nothing if no file has the path.
std::optional<Response> file_response(std::span<const PageFile> files, std::string_view path);

// Makes a router of routes that may throw. `message_for` words the errors that are not the client's.
Router catching_errors(Router routes, std::function<std::string(const std::exception&)> message_for);

// An error that asks the client to try again after `wait`.
Response retry_response(int status, const std::string& cause, std::chrono::seconds wait);

}  // namespace antibase::app
