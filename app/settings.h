// The options that all subcommands share, and the reading of values that users type. All of it throws InputError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase {

struct Settings {
  std::optional<std::string> rules_text;
  std::optional<std::string> board_text;
  std::optional<std::string> folder_text;
  std::optional<int> thread_count;
  bool json = false;

  const Rules& rules() const { return rules_text ? rules_named(*rules_text) : kAntichess; }
  RulesChoice rules_choice() const { return {&rules(), rules_text.has_value()}; }
  Board board() const;

  // Tables are read from all of them, and built in the first.
  std::vector<std::filesystem::path> folders() const;
  std::filesystem::path folder() const { return folders().front(); }
  int threads() const;

  // The start, and the position after each move. A FEN has its own board. If --board is given too, it must be that one,
  // less any power-ups taken.
  std::vector<Position> positions(std::string_view text) const;

  // With the colours as they were typed.
  Material material(std::string_view text) const;
  TableId table(std::string_view material_text) const { return table_of(rules(), board(), material(material_text)); }

  // Whether a board's subfolder agrees with `chosen`, that of --rules and --board, in those that were given. A board
  // stands for every subset of its power-ups too.
  bool chooses(const std::filesystem::path& subfolder, const std::filesystem::path& chosen) const;

  // What a command that we print must add to use the same folder.
  std::string folder_argument() const;
};

// As in "wdl,dtz".
MetricSet parse_metrics(std::string_view list);

// For the decoded blocks of a command that probes.
std::size_t cache_bytes();

// As in "4G", "512 MiB" or "1.5gb", in powers of 1,024.
std::uint64_t size_in(std::string_view option, const std::string& text);

// Without one, it is what the machine allows.
std::uint64_t memory_limit(const std::optional<std::string>& text);

}  // namespace antibase
