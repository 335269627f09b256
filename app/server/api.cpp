#include "app/server/api.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/position_text.h"
#include "core/words.h"
#include "data/named_boards.h"
#include "probe/values.h"

namespace antibase::app {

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

Board Request::board() const { return data::board_from_text(text("board", "plain")); }

Material Request::material() const {
  const Material parsed = Material::parse(trimmed(text("material")));
  probe::check_material(rules(), parsed);
  return parsed;
}

std::vector<Position> Request::positions() const { return read_position(position_text(), {&rules(), has("rules")}); }

Json steps_json(Position position, std::span<const Move> moves) {
  Json steps = Json::array();
  for (const Move move : moves) {
    steps.push_back({{"san", to_san(position, move)}, {"uci", to_uci(move)}, {"fen", to_fen(position.after(move))}});
    position = position.after(move);
  }
  return steps;
}

Json result_json(const std::optional<Result>& result) {
  return result ? Json(probe::wdl_name(probe::wdl_of(*result))) : Json();
}

std::string checked_id(std::string_view text) {
  if (text.size() >= 16 && text.size() <= 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos)
    return std::string(text);
  throw InputError("an id has 16 to 64 hexadecimal digits, and " + quote(text) + " is none");
}

std::string random_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

Response json_response(const Json& json, int status) {
  return {.status = status, .body = json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace)};
}

Response error_response(int status, const std::string& cause) { return json_response({{"error", cause}}, status); }

std::optional<Response> file_response(std::span<const PageFile> files, std::string_view path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kTypes{
      {{".js", "text/javascript"}, {".css", "text/css"}, {".svg", "image/svg+xml"}}};
  const auto file = std::ranges::find(files, path, &PageFile::path);
  if (file == files.end()) return std::nullopt;
  const auto* const type = std::ranges::find_if(kTypes, [path](const auto& one) { return path.ends_with(one.first); });
  return Response{200, fmt::format("{}; charset=utf-8", type != kTypes.end() ? type->second : "text/html"),
                  std::string(file->bytes)};
}

Router catching_errors(Router routes, std::function<std::string(const std::exception&)> message_for) {
  return [routes = std::move(routes), message_for = std::move(message_for)](const Request& request) {
    try {
      return routes(request);
    } catch (const Refusal& refusal) {
      return error_response(refusal.status(), refusal.what());
    } catch (const InputError& error) {
      return error_response(400, error.what());
    } catch (const std::exception& error) {
      return error_response(500, message_for(error));
    }
  };
}

Response retry_response(int status, const std::string& cause, std::chrono::seconds wait) {
  Response response = error_response(status, fmt::format("{}; try again in {} s", cause, wait.count()));
  response.retry_after = wait;
  return response;
}

}  // namespace antibase::app
