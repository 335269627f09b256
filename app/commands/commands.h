// The subcommands that are in this folder, and their options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/training/exercise.h"
#include "app/commands/find_options.h"
#include "app/commands/table_words.h"
#include "app/exit_status.h"
#include "app/settings.h"
#include "core/random_layout.h"

namespace antibase::app {

struct BuildOptions {
  std::optional<probe::MetricSet> metrics;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::string> scratch;
  std::optional<std::string> instructions;
  std::optional<std::string> trace;
  bool yes = false;
  bool partial = false;
  std::optional<int> spawn_limit;
};

struct GenerateOptions {
  TableWords choice;
  bool fit = false;
  bool dry_run = false;
  bool lists_tables = false;
  bool rewrite = false;
  BuildOptions build;
};

struct CopyOptions {
  TableWords choice;
  std::string target;
  std::optional<probe::MetricSet> metrics;
  bool dry_run = false;
};

struct ExportOptions {
  TableWords choice;
  std::string target;
  bool dry_run = false;
  BuildOptions build;
};

struct RemoveOptions {
  TableWords choice;
  std::optional<probe::MetricSet> metrics;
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
  std::optional<std::uint64_t> memory_bytes;
  bool save = false;
  std::optional<Color> attacker;
  std::optional<std::string> hints;
};

struct ProofsOptions {
  std::string position;
  std::optional<std::size_t> game;
  std::optional<std::uint64_t> memory_bytes;
  bool keeps_parts = false;

  // A chapter of a Lichess study holds up to 3,000 moves.
  std::size_t moves = 2500;
};

struct AnalyseOptions {
  std::vector<std::string> files;
  std::string player;  // empty for everyone
  bool report = false;
  bool puzzles = false;
  std::optional<double> seconds;
  std::optional<std::uint64_t> memory_bytes;
};

struct TrainOptions {
  std::string subject;  // a material or a file
  bool draw = false;
  bool only_move = false;
  std::optional<std::string> length;
  std::optional<std::string> turn;
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> first_puzzle;
  double seconds = analysis::kUsualJudgingSeconds;
  BuildOptions build;
};

struct BookOptions {
  std::string position;
  std::size_t positions = 100;
  double seconds = 1;
  std::optional<std::uint64_t> memory_bytes;
  bool save = false;
};

struct VerifyOptions {
  std::vector<std::string> materials;
  bool deep = false;
  bool proofs_only = false;
  std::uint64_t sample = 0;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> memory_bytes;
};

struct PerftOptions {
  std::string position;
  int depth = 0;
  bool divide = false;
};

ExitStatus run_generate(const Settings& settings, const GenerateOptions& options);
ExitStatus run_copy(const Settings& settings, const CopyOptions& options);
ExitStatus run_export(const Settings& settings, const ExportOptions& options);
ExitStatus run_remove(const Settings& settings, const RemoveOptions& options);
ExitStatus run_probe(const Settings& settings, const ProbeOptions& options);
ExitStatus run_prove(const Settings& settings, const ProveOptions& options);
ExitStatus run_proofs_list(const Settings& settings);
ExitStatus run_proofs_merge(const Settings& settings, const ProofsOptions& options);
ExitStatus run_proofs_export(const Settings& settings, const ProofsOptions& options);
ExitStatus run_proofs_catalogue(const Settings& settings);
ExitStatus run_analyse(const Settings& settings, const AnalyseOptions& options);
ExitStatus run_train(const Settings& settings, const TrainOptions& options);
ExitStatus run_book(const Settings& settings, const BookOptions& options);
ExitStatus run_game_list(const Settings& settings, const std::string& path);
ExitStatus run_stats(const Settings& settings, const std::string& material_text);
ExitStatus run_folder_stats(const Settings& settings);
ExitStatus run_dump(const Settings& settings, const std::string& material);
ExitStatus run_find(const Settings& settings, const FindOptions& options);
ExitStatus run_verify(const Settings& settings, const VerifyOptions& options);
ExitStatus run_perft(const Settings& settings, const PerftOptions& options);
ExitStatus run_boards(const Settings& settings);
ExitStatus run_layout(const Settings& settings, const LayoutPairs& pairs, std::uint64_t seed);

// Reads the arguments and runs the subcommand that they name.
ExitStatus run_command_line(int argument_count, const char* const* arguments);

}  // namespace antibase::app
