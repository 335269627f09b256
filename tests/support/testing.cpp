#include "tests/support/testing.h"

#include <cstdlib>

#include "core/fen.h"
#include "core/notation.h"
#include "system/process.h"
#include "tests/support/folder.h"

namespace antibase {

std::filesystem::path source_path(std::string_view name) { return std::filesystem::path(ANTIBASE_TESTS_FOLDER) / name; }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::vector<std::map<std::string, std::string>> read_cases(std::string_view name) {
  const std::vector<std::string> lines = split(read_file(source_path("cases") / name), '\n');
  const std::vector<std::string> columns = split(lines.at(0), '\t');
  std::vector<std::map<std::string, std::string>> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::string> fields = split(lines[row + 1], '\t');
    for (std::size_t column = 0; column < columns.size(); ++column) rows[row][columns[column]] = fields.at(column);
  }
  if (rows.empty()) throw std::runtime_error("no cases in " + std::string(name));
  return rows;
}

Position position_of(std::string_view fen, std::string_view rules) { return parse_fen(fen, rules_named(rules)); }

Position at_clock(const Position& position, int clock) {
  Setup setup = position.setup();
  setup.halfmove_clock = clock;
  return {position.rules(), setup};
}

std::vector<Position> game_of(std::string_view fen, std::string_view moves) {
  std::vector game{fen == "startpos" ? start_position(kAntichess) : position_of(fen)};
  for (const std::string& move : split(moves, ' ')) game.push_back(game.back().after(parse_move(game.back(), move)));
  return game;
}

testing::AssertionResult mentions(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

void set_environment_variable(const std::string& name, const std::string& value) {
#ifdef _WIN32
  _wputenv_s(system::path_from_utf8(name).c_str(), system::path_from_utf8(value).c_str());
#else
  setenv(name.c_str(), value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
#endif
}

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  const std::string value = system::environment_variable(name);
  return value.empty() ? fallback : std::stoull(value);
}

}  // namespace antibase
