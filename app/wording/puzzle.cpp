#include "app/wording/puzzle.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::app {
namespace {

// EPD has no way to escape a quotation mark, and readers end an operation at any semicolon.
std::string as_operand(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  std::size_t size = std::min(text.size(), kLongest);
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  std::string operand = printable(with_ascii_punctuation(text.substr(0, size)));
  std::ranges::replace(operand, '"', '\'');
  std::ranges::replace(operand, ';', ',');
  return '"' + operand + '"';
}

}  // namespace

std::string puzzle_epd(const game::Game& game, const analysis::Puzzle& puzzle, std::string_view source) {
  const Position& position = game.positions()[puzzle.ply];
  const std::string fen = to_fen(position);
  const std::vector<std::string_view> fields = split_words(fen);
  std::string text = std::string(text_of(Words(fields).first(4))) + " bm";
  for (const Move move : puzzle.winning) text += ' ' + to_san(position, move);
  text += fmt::format("; am {}; hmvc {}; fmvn {};", to_san(position, game.moves()[puzzle.ply].move),
                      position.halfmove_clock(), position.move_number());
  if (&position.rules() != &kAntichess) text += fmt::format(R"( variant "{}";)", position.rules().name);
  return text + " id " + as_operand(source) + ";\n";
}

Json puzzle_json(const game::Game& game, const analysis::Puzzle& puzzle) {
  const Position& position = game.positions()[puzzle.ply];
  Json json{{"ply", puzzle.ply + 1},
            {"fen", to_fen(position)},
            {"rules", position.rules().name},
            {"played", to_uci(game.moves()[puzzle.ply].move)}};
  for (const Move move : puzzle.winning) json["winning"].push_back(to_uci(move));
  return json;
}

}  // namespace antibase::app
