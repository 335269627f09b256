#include "app/server/api.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/input_error.h"
#include "core/position_text.h"
#include "core/words.h"

namespace antibase {

const std::string& Request::text(const std::string& name) const {
  if (!has(name)) throw InputError("the parameter " + name + " is missing");
  return parameters.at(name);
}

int Request::number(const std::string& name, int usual, int least, int most) const {
  const std::optional<std::int64_t> value = has(name) ? parse_integer(text(name)) : usual;
  if (value && *value >= least && *value <= most) return static_cast<int>(*value);
  throw InputError(fmt::format("{} must be a whole number from {} to {}", name, least, most));
}

std::string Request::position_text() const {
  const std::string moves = text("moves", text("play", ""));
  return moves.empty() ? text("fen") : text("fen") + " moves " + moves;
}

std::vector<Position> Request::positions() const { return read_position(position_text(), {&rules(), has("rules")}); }

Response json_response(const Json& json, int status) {
  return {.status = status, .body = json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

Response error_response(int status, const std::string& cause) { return json_response({{"error", cause}}, status); }

}  // namespace antibase
