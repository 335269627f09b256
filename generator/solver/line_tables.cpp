#include "generator/solver/line_tables.h"

#include <memory>

#include "core/attacks.h"

namespace antibase::generator {
namespace {

std::unique_ptr<const LineTables> make_line_tables() {
  auto tables = std::make_unique<LineTables>();
  for (const Square from : Squares(kAllSquares)) {
    for (const Square to : Squares(attacks({kWhite, kQueen}, from, 0))) {
      tables->between[from].rows[to] = between(from, to);
      for (const Square crossed : Squares(between(from, to))) {
        tables->behind[from].rows[crossed] |= bit(to);
        tables->across[crossed].rows[from] |= bit(to);
      }
    }
    for (const Color color : kColors) {
      for (const Kind kind : kKinds) tables->attacks[color][kind].rows[from] = attacks({color, kind}, from, 0);
    }
  }
  return tables;
}

}  // namespace

const LineTables& line_tables() {
  static const std::unique_ptr<const LineTables> tables = make_line_tables();
  return *tables;
}

}  // namespace antibase::generator
