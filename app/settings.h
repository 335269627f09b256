// The options that all subcommands share, and the reading of values that users type. All of it throws InputError.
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

  const Rules& rules() const { return rules_text ? rules_named(*rules_text) : kAntichess; }
  RulesChoice rules_choice() const { return {&rules(), rules_text.has_value()}; }
  Board board() const;

  // Tables are read from all of them, and built in the first.
  std::vector<std::filesystem::path> folders() const;
  std::filesystem::path folder() const { return folders().front(); }
  generator::FolderScope scope() const;

  int threads() const;

  // The start, and the position after each move. A FEN has its own board. If --board is given too, it must be that one,
  // less any power-ups taken.
  std::vector<Position> positions(std::string_view text) const;

  // With the colours as they were typed.
  Material material(std::string_view text) const;

  // What a command that we print must add to use the same folder.
  std::string folder_argument() const;
};

// As in "wdl,dtz".
probe::MetricSet parse_metrics(std::string_view list);
std::vector<std::string_view> metric_names(probe::MetricSet metrics);

// For the decoded blocks of a command that probes.
std::size_t cache_bytes();

// Without --memory, it is what the machine allows.
std::uint64_t memory_limit(std::optional<std::uint64_t> given);

// Shares out --memory for a search.
engine::ProvingMemory proving_memory(std::optional<std::uint64_t> given, int threads);

}  // namespace antibase::app
