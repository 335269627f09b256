// The options that all subcommands share, and parsers for values that users type. Bad values throw InputError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/position.h"
#include "engine/prover/proving_memory.h"
#include "generator/folder/scope.h"

namespace antibase::app {

struct Settings {
  std::optional<std::string> rules_text;
  std::optional<std::string> board_text;
  std::optional<std::string> folder_text;
  std::optional<int> thread_count;
  bool json = false;

  // Set if messages go to the visitors of a public server, who must learn nothing of the machine.
  bool is_public = false;

  const Rules& rules() const { return rules_text ? rules_named(*rules_text) : kAntichess; }
  RulesChoice rules_choice() const { return {&rules(), rules_text.has_value()}; }
  Board board() const;

  // Tables are read from all of them, and built in the first.
  std::vector<std::filesystem::path> folders() const;
  std::filesystem::path folder() const { return folders().front(); }
  generator::FolderScope scope() const;

  int threads() const;

  // Parses a position with any moves after it, and returns the start and the position after each move. A FEN carries
  // its own board. If --board is given too, the FEN's board must match it, except for power-ups that have been taken.
  std::vector<Position> positions(std::string_view text) const;

  // Parses a material, and keeps the colours as they were typed.
  Material material(std::string_view text) const;

  // Returns the --dir argument that a suggested command needs to use the same folder, or an empty string.
  std::string folder_argument() const;
};

// As in "wdl,dtz".
probe::MetricSet parse_metrics(std::string_view list);
std::vector<std::string_view> metric_names(probe::MetricSet metrics);

// The size of the cache of decoded blocks, for a command that probes.
std::size_t cache_bytes();

// Returns the value of --memory if it was given, and otherwise the memory that the machine allows.
std::uint64_t memory_limit(std::optional<std::uint64_t> given);

// Divides --memory between the prover's search and the table cache. Throws InputError if there is too little.
engine::ProvingMemory proving_memory(std::optional<std::uint64_t> given, int threads);

}  // namespace antibase::app
