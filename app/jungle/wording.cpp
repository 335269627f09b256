#include "app/jungle/wording.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "jungle/notation.h"
#include "jungle/tables/too_little_memory.h"

namespace antibase::app {
namespace {

jungle::Side winner_of(jungle::Value value, jungle::Side side) {
  return value.result == jungle::Value::kWin ? side : jungle::other(side);
}

char square_letter(const jungle::Position& position, jungle::Square square) {
  if (const jungle::Piece piece = position.piece_on(square); piece != jungle::kNoPiece)
    return jungle::kPieceLetters[piece];
  if (has_bit(jungle::kWater, square)) return '~';
  if (has_bit(jungle::kTraps[0] | jungle::kTraps[1], square)) return '#';
  return square == jungle::kDens[0] || square == jungle::kDens[1] ? '@' : '.';
}

void add_value(Json& json, const std::optional<jungle::Value>& value, jungle::Side side) {
  json["winner"] = value ? Json(winner_letter(*value, side)) : Json();
  json["plies"] = value ? Json(value->plies) : Json();
}

}  // namespace

std::string_view side_name(jungle::Side side) { return side == jungle::kWhite ? "White" : "Black"; }

std::string winner_letter(jungle::Value value, jungle::Side side) {
  if (value.result == jungle::Value::kDraw) return "d";
  return winner_of(value, side) == jungle::kWhite ? "w" : "b";
}

std::string jungle_diagram(const jungle::Position& position, jungle::Side bottom) {
  const bool is_turned = bottom == jungle::kBlack;
  std::string text;
  for (int line = 0; line < jungle::kRanks; ++line) {
    const int rank = is_turned ? line : jungle::kRanks - 1 - line;
    text += fmt::format("{} ", rank + 1);
    for (int column = 0; column < jungle::kFiles; ++column)
      text += {' ', square_letter(position, jungle::square_at(is_turned ? jungle::kFiles - 1 - column : column, rank))};
    text += '\n';
  }
  return text + (is_turned ? "   g f e d c b a\n" : "   a b c d e f g\n");
}

std::string value_text(jungle::Value value, jungle::Side side) {
  if (value.result == jungle::Value::kDraw) return "a draw";
  return fmt::format("{} wins in {}", side_name(winner_of(value, side)), counted(value.plies, "ply", "plies"));
}

std::string ending_text(const jungle::Position& position, jungle::Ending ending) {
  const std::string_view last = side_name(jungle::other(position.turn()));
  switch (ending) {
    case jungle::Ending::kDenEntered: return fmt::format("{} wins by entering the den.", last);
    case jungle::Ending::kLastPieceTaken: return fmt::format("{} wins by taking the last piece.", last);
    case jungle::Ending::kNoMove: return fmt::format("A draw: {} has no move.", side_name(position.turn()));
    default: return "A draw: the position has occurred three times.";
  }
}

std::string choice_text(const jungle::Choice& choice) {
  const jungle::Side side = jungle::side_of(choice.move.piece);
  if (!choice.proved && std::abs(choice.score) >= jungle::Choice::kDecisive)
    return fmt::format("{} is likely to win", side_name(choice.score > 0 ? side : jungle::other(side)));
  if (!choice.proved)
    return fmt::format("{:+.2f} for {}, at depth {}", choice.score / 100.0, side_name(side), choice.depth);
  return fmt::format("{} wins in at most {}", side_name(winner_of(*choice.proved, side)),
                     counted(choice.proved->plies, "ply", "plies"));
}

std::string verdict_text(const Settings& settings, const jungle::Position& position, const jungle::Verdict& verdict) {
  if (const std::optional<jungle::Ending> ending = jungle::Game(position).ending())
    return ending_text(position, *ending);
  if (!verdict.value) return "The result is unknown: " + why_unknown(settings, position);
  const bool is_draw = verdict.value->result == jungle::Value::kDraw;
  return fmt::format("With best play, {}{}.", is_draw ? "it is " : "", value_text(*verdict.value, position.turn()));
}

std::string why_unknown(const Settings& settings, const jungle::Position& position) {
  const jungle::Material material = position.material();
  if (material.size() > jungle::kMostTablePieces)
    return fmt::format("there are {} pieces, and a table has at most {}", material.size(), jungle::kMostTablePieces);
  return "a table is missing; build it with " + jungle_build_command(settings, material.name());
}

std::string moves_text(const jungle::Verdict& verdict) {
  if (std::ranges::none_of(verdict.moves, [](const jungle::RatedMove& one) { return one.value.has_value(); }))
    return "";
  std::string text;
  for (const auto& [move, value] : verdict.moves)
    text += fmt::format("{}  {}\n", jungle::to_text(move),
                        value ? value_text(*value, jungle::side_of(move.piece)) : "unknown");
  return text;
}

Json verdict_json(const jungle::Position& position, const jungle::Verdict& verdict) {
  Json json{{"position", jungle::to_text(position)}};
  add_value(json, verdict.value, position.turn());
  json["moves"] = Json::array();
  for (const auto& [move, value] : verdict.moves) {
    Json one{{"move", jungle::to_text(move)},
             {"from", jungle::square_name(position.square(move.piece))},
             {"to", jungle::square_name(move.to)}};
    add_value(one, value, position.turn());
    json["moves"].push_back(std::move(one));
  }
  return json;
}

std::string jungle_build_command(const Settings& settings, std::string_view what) {
  return fmt::format("antibase jungle generate {}{}", what, settings.folder_argument());
}

std::string advised_text(const Settings& settings, const jungle::FileError& error) {
  if (error.kind() != jungle::FileError::Kind::kDamaged) return error.what();
  return fmt::format("{}; build it again with {}", error.what(), jungle_build_command(settings, error.table().name()));
}

ExitStatus with_jungle_advice(const Settings& settings, const std::function<ExitStatus()>& command) try {
  return command();
} catch (const jungle::FileError& error) {
  throw std::runtime_error(advised_text(settings, error));
} catch (const jungle::TooLittleMemory& error) {
  throw std::runtime_error(std::string(error.what()) + "; raise --memory");
}

}  // namespace antibase::app
