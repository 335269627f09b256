// antibase dump
#include "analysis/dump.h"

#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/fen.h"
#include "core/notation.h"
#include "system/parallel.h"

namespace antibase::app {
namespace {

char winner_letter(const analysis::DumpEntry& entry, Color turn) {
  if (!entry.result) return '?';
  if (entry.result == Result::kDraw) return 'd';
  return (entry.result == Result::kWin) == (turn == kWhite) ? 'w' : 'b';
}

std::string dump_line(const Position& position, const analysis::DumpEntry& entry) {
  std::string length = "-";
  if (entry.plies) length = (entry.plies_is_bound ? "<=" : "") + std::to_string(*entry.plies);
  return fmt::format("{} {} {} {}\n", winner_letter(entry, position.turn()), entry.move ? to_uci(*entry.move) : "-",
                     length, to_fen(position));
}

// Formats the JSON by hand for speed, because a table has millions of lines. No field can contain a character that
// needs escaping.
std::string dump_json_line(const Position& position, const analysis::DumpEntry& entry) {
  std::string length = "null";
  if (entry.plies) length = (entry.plies_is_bound ? R"(null,"plies_at_most":)" : "") + std::to_string(*entry.plies);
  return fmt::format(R"({{"winner":"{}","move":{},"plies":{},"fen":"{}"}})"
                     "\n",
                     winner_letter(entry, position.turn()), entry.move ? '"' + to_uci(*entry.move) + '"' : "null",
                     length, to_fen(position));
}

}  // namespace

ExitStatus run_dump(const Settings& settings, const std::string& material) {
  const probe::TableId name{&settings.rules(), settings.board(), settings.material(material)};
  probe::TableStore store(settings.folders(), cache_bytes());
  const int threads = settings.threads();
  const auto line_for = settings.json ? dump_json_line : dump_line;
  analysis::dump_table(store, name, threads,
                       [&](std::span<const Position> positions, std::span<const analysis::DumpEntry> entries) {
                         std::vector<std::string> texts(threads);
                         system::parallel_for(texts.size(), threads, [&](std::size_t part, int /*thread*/) {
                           const std::size_t end = positions.size() * (part + 1) / texts.size();
                           for (std::size_t place = positions.size() * part / texts.size(); place < end; ++place)
                             texts[part] += line_for(positions[place], entries[place]);
                         });
                         for (const std::string& text : texts) print(text);
                       });
  return ExitStatus::kDone;
}

}  // namespace antibase::app
