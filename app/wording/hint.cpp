#include "app/wording/hint.h"

#include <fmt/format.h>

#include "app/output.h"
#include "core/notation.h"

namespace antibase::app {
namespace {

std::string worth_of(const engine::ScoredLine& line) {
  if (!engine::is_proven(line.score))
    return line.certain ? "draws, by the tables" : fmt::format("looks best ({:+.1f})", line.score / 100.0);
  const std::string length =
      engine::is_mate(line.score) ? "in " + counted(engine::plies_to_proof(line.score), "ply", "plies") : "by force";
  return fmt::format("{} {}{}", line.score > 0 ? "wins" : "is as good as any: it loses", length,
                     line.certain ? ", by the tables" : "");
}

}  // namespace

std::string hint_in_words(const Position& position, const engine::ScoredLine& line) {
  return to_san(position, line.moves.front()) + ' ' + worth_of(line);
}

}  // namespace antibase::app
