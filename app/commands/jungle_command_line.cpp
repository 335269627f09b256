#include "app/commands/jungle_command_line.h"

#include "app/jungle/wording.h"

namespace antibase::app {

void add_jungle_commands(CLI::App& program, const Settings& settings, JungleOptions& options,
                         const FinishCommand& finish) {
  CLI::App& jungle = *program.add_subcommand("jungle", "Dou Shou Qi: its tables, its engine and its board");
  jungle.require_subcommand(0, 1);
  finish(jungle, [&jungle] {
    std::cerr << jungle.help("antibase");
    return ExitStatus::kBadInput;
  });
  const auto add = [&](const std::string& name, const std::string& help,
                       ExitStatus (*run)(const Settings&, const JungleOptions&)) -> CLI::App& {
    CLI::App& command = *jungle.add_subcommand(name, help);
    finish(command, [&settings, &options, run] {
      if (settings.rules_text || settings.board_text) throw InputError("--rules and --board are not for Dou Shou Qi");
      return with_jungle_advice(settings, [&] { return run(settings, options); });
    });
    return command;
  };
  const auto add_tables = [&](CLI::App& command, const std::string& help_of_pieces) {
    CLI::Option* const named = command.add_option("MATERIAL", options.words, "As in RLvE");
    add_number(command, "--pieces", options.pieces, 2, jungle::kMostTablePieces, help_of_pieces)->excludes(named);
  };
  const auto add_memory = [&](CLI::App& command) {
    add_size(command, "--memory", options.memory_bytes,
             "The most memory to use, as in 2G (default: what the machine allows)");
  };

  CLI::App& generate = add("generate", "Build tables, and all that their captures lead to", run_jungle_generate);
  add_tables(generate, "Every table of up to this many pieces");
  add_memory(generate);

  add("probe", "Look up a position", run_jungle_probe)
      .add_option("POSITION", options.words,
                  "33 characters or startpos, with any moves after it; or - for one a line from standard input")
      ->required();

  add_tables(add("stats", "Count the wins, losses and draws with White to move", run_jungle_stats),
             "Over all materials of exactly this many pieces");

  add("dump", "Print each position with White to move, in Bagheera's format", run_jungle_dump)
      .add_option("MATERIAL", options.words, "As in RLvE")
      ->required()
      ->expected(1);

  CLI::App& verify = add("verify", "Check the tables' checksums, and their values by the rules", run_jungle_verify);
  verify.add_option("MATERIAL", options.words, "Check only the tables of these");
  verify.add_flag("--deep", options.is_deep, "Check every value, and the counts");
  add_number(verify, "--sample", options.sample, 0, 1'000'000'000,
             "Check this many values of each table (default: 100)")
      ->excludes("--deep");
  add_number(verify, "--seed", options.seed, 0, UINT64_MAX, "Chooses the sample (default: 1)");
  add_memory(verify);

  CLI::App& play = add("play", "Play a game in the terminal", run_jungle_play);
  play.add_option("POSITION", options.words, "Start here, and after any moves that follow (default: startpos)");
  add_text(play, "--white", "PLAYER", options.white, "human or engine (default: you have the side to move)");
  add_text(play, "--black", "PLAYER", options.black, "human or engine");
  add_seconds(play, "--time", options.seconds, "The engine's time for a move or a hint (default: 1)");

  add_number(add("serve", "Serve the browser's board, on this machine only", run_jungle_serve), "--port", options.port,
             0, 65535, "With 0 the system picks one (default: 6171)");
}

}  // namespace antibase::app
