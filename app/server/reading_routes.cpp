#include "app/server/reading_routes.h"

#include <nlohmann/json.hpp>

#include "app/server/origins.h"
#include "app/server/page_files.h"
#include "core/fen.h"
#include "core/position_text.h"
#include "core/words.h"
#include "data/named_boards.h"

namespace antibase::app {
namespace {

Json about(const Settings& settings, bool searches) {
  Json json{{"version", ANTIBASE_VERSION},
            {"usual_rules", settings.rules().name},
            {"usual_board", to_fen(settings.board())},
            {"public", settings.is_public},
            {"searches", searches}};
  for (const Rules& rules : kRuleSets) {
    json["rules"].push_back({{"name", rules.name},
                             {"royal", rules.royal_king},
                             {"castling", rules.castling},
                             {"en_passant", rules.en_passant}});
  }
  for (const data::NamedBoard& board : data::named_boards()) {
    json["boards"].push_back({{"name", board.name}, {"board", to_fen(board.board)}, {"about", board.about}});
  }
  return json;
}

}  // namespace

ReadingRoutes::ReadingRoutes(const Settings& settings, analysis::Explorer& explorer, bool searches)
    : tables_(settings, explorer), about_(json_response(about(settings, searches))) {}

std::optional<Response> ReadingRoutes::route(const Request& request) {
  if (request.is_post) return std::nullopt;
  const std::string& path = request.path;
  if (is_probing_route(path)) {
    const std::vector<std::string_view> steps = split_words(path, "/");
    const std::vector<Position> game =
        read_position(request.position_text(), {.rules = &rules_named(steps[0]), .overrides_text = true});
    return json_response(steps.size() == 1 ? tables_.probe(game) : tables_.mainline(game.back()));
  }
  if (path == "/api/about") return about_;
  if (path == "/api/explore") return json_response(tables_.explore(request.positions()));
  if (path == "/api/map") return json_response(tables_.map(request.position(), request.text("square")));
  return file_response(page_files(), path);
}

}  // namespace antibase::app
