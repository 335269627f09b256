// The subcommands and their options. Each throws InputError for bad input, and any other exception if it cannot be
// done.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/find_options.h"
#include "app/match/options.h"
#include "app/settings.h"
#include "core/random_layout.h"

namespace antibase {

// From the least grave to the gravest.
enum class ExitStatus : std::uint8_t { kDone = 0, kNotDone = 1, kBadInput = 2 };

// The engine plays at a strength from 1 to this.
inline constexpr int kFullStrength = 6;

struct BuildOptions {
  std::optional<std::string> metrics;
  std::optional<std::string> memory;
  std::optional<std::string> scratch;
  std::optional<std::string> instructions;
  std::optional<std::string> trace;
  bool yes = false;
  bool partial = false;
  std::optional<int> spawn_limit;

  bool is_partial() const { return partial || spawn_limit; }
};

struct TableChoice {
  std::vector<std::string> words;  // materials, patterns and positions
  std::optional<int> men;
  bool pawnless = false;

  bool names_tables() const { return !words.empty() || men; }
};

struct GenerateOptions {
  TableChoice choice;
  bool fit = false;
  bool dry_run = false;
  bool lists_tables = false;
  bool rewrite = false;
  BuildOptions build;
};

struct CopyOptions {
  TableChoice choice;
  std::string target;
  std::optional<std::string> metrics;
  bool dry_run = false;
};

struct RemoveOptions {
  TableChoice choice;
  std::optional<std::string> metrics;
  bool with_dependents = false;
  bool dry_run = false;
  bool yes = false;
};

struct ProbeOptions {
  std::string position;
  std::optional<std::size_t> game;
  bool line = false;
  bool generate = false;
  std::optional<double> search_seconds;
  BuildOptions build;
};

struct ProveOptions {
  std::string position;
  std::optional<std::size_t> game;
  std::optional<double> seconds;
  std::optional<std::string> memory;
  bool save = false;
};

struct AnalyseOptions {
  std::string file;
  double seconds = 0.25;
  std::optional<std::string> memory;
};

struct BookOptions {
  std::string position;
  std::size_t positions = 100;
  double seconds = 1;
  std::optional<std::string> memory;
  bool save = false;
};

struct VerifyOptions {
  std::vector<std::string> materials;
  bool deep = false;
  bool proofs_only = false;
  std::uint64_t sample = 0;
  std::uint64_t seed = 1;
  std::optional<std::string> memory;
};

struct PerftOptions {
  std::string position;
  int depth = 0;
  bool divide = false;
};

struct PlayOptions {
  std::optional<std::string> file;
  std::optional<std::size_t> game;
  std::optional<std::string> fen;
  std::optional<std::string> white;
  std::optional<std::string> black;
  std::string time_control = "-";
  int strength = kFullStrength;
  bool script = false;
};

struct ServeOptions {
  int port = 6170;
  std::optional<std::string> memory;
  std::string largest_build = "2G";
  std::vector<std::string> allowed_origins;
};

ExitStatus run_generate(const Settings& settings, const GenerateOptions& options);
ExitStatus run_copy(const Settings& settings, const CopyOptions& options);
ExitStatus run_remove(const Settings& settings, const RemoveOptions& options);
ExitStatus run_probe(const Settings& settings, const ProbeOptions& options);
ExitStatus run_prove(const Settings& settings, const ProveOptions& options);
ExitStatus run_analyse(const Settings& settings, const AnalyseOptions& options);
ExitStatus run_book(const Settings& settings, const BookOptions& options);
ExitStatus run_game_list(const Settings& settings, const std::string& path);
ExitStatus run_stats(const Settings& settings, const std::string& material);
ExitStatus run_folder_stats(const Settings& settings);
ExitStatus run_dump(const Settings& settings, const std::string& material);
ExitStatus run_find(const Settings& settings, const TableChoice& choice, const FindOptions& options);
ExitStatus run_verify(const Settings& settings, const VerifyOptions& options);
ExitStatus run_perft(const Settings& settings, const PerftOptions& options);
ExitStatus run_match(const Settings& settings, const MatchOptions& options);
ExitStatus run_play(const Settings& settings, const PlayOptions& options);
ExitStatus run_serve(const Settings& settings, const ServeOptions& options);
ExitStatus run_boards(const Settings& settings);
ExitStatus run_layout(const Settings& settings, const LayoutPairs& pairs, std::uint64_t seed);

// Reads the arguments and runs the subcommand that they name.
ExitStatus run_command_line(int argument_count, const char* const* arguments);

}  // namespace antibase
