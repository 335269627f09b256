// Declares every subcommand and option of antichess.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <functional>
#include <limits>

#include "app/commands/commands.h"
#include "app/commands/jungle_command_line.h"
#include "app/commands/option_readers.h"
#include "app/match/options.h"
#include "app/output.h"
#include "app/play/play.h"
#include "app/server/serve.h"
#include "app/wording/advice.h"
#include "core/input_error.h"
#include "core/words.h"
#include "system/machine.h"

namespace antibase::app {
namespace {

constexpr int kMostPerftPlies = 64;
constexpr std::uint64_t kAnyNumber = std::numeric_limits<std::uint64_t>::max();

class CommandLine {
 public:
  CommandLine() : app_("Endgame tablebases for antichess, on any board of holes and power-ups.", "antibase") {
    app_.set_version_flag("--version", "antibase " ANTIBASE_VERSION);
    app_.footer(
        "Run 'antibase COMMAND --help' for a command's options.\nExit status: 0 done; 1 could not be done; 2 bad "
        "input.");
    app_.require_subcommand(0, 1);
    add_shared_options(app_);
    add_generate();
    add_copy();
    add_export();
    add_remove();
    add_probe();
    add_prove();
    add_proofs();
    add_analyse();
    add_table_readers();
    add_find();
    add_verify();
    add_perft();
    add_boards();
    add_book();
    add_match();
    add_play();
    add_train();
    add_serve();
    add_jungle();
  }

  ExitStatus run(int argument_count, const char* const* arguments) {
    try {
      app_.parse(argument_count, arguments);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return ExitStatus::kDone;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}; run 'antibase {}--help' for the commands and options", error.what(),
                                   app_.got_subcommand("jungle") ? "jungle " : ""));
    }
    for (const auto& [command, action] : actions_) {
      if (command->parsed()) return run_with_advice(action);
    }
    std::cerr << app_.help();
    return ExitStatus::kBadInput;
  }

 private:
  ExitStatus run_with_advice(const std::function<ExitStatus()>& action) const try {
    return action();
  } catch (const std::runtime_error& error) {
    const std::string advised = with_advice(settings_, error, Pricing::kPriced);
    if (advised == error.what()) throw;
    if (dynamic_cast<const InputError*>(&error) != nullptr) throw InputError(advised);
    throw std::runtime_error(advised);
  }

  void add_shared_options(CLI::App& command) {
    add_text(command, "--rules", "NAME", settings_.rules_text,
             "antichess (the default), giveaway, suicide, losers, mit2002, mit2007 or mit2007-basic");
    add_text(command, "--board", "BOARD", settings_.board_text,
             "A name from 'antibase boards', or a FEN's first field with no men");
    add_options_of_every_game(command);
  }

  void add_options_of_every_game(CLI::App& command) {
    add_text(
        command, "--dir", "DIR", settings_.folder_text,
        "The folder of tables, or several joined by colons (default: $ANTIBASE_DIR, else ~/.local/share/antibase)");
    add_number(command, "--threads", settings_.thread_count, 1, system::kMostThreads,
               "How many threads to use (default: $OMP_NUM_THREADS, else one for each usable core)");
    command.add_flag_callback("--json", [this] { settings_.json = true; }, "Print the result as JSON");
  }

  CLI::App& add_command(const std::string& name, const std::string& help, std::function<ExitStatus()> action) {
    return add_command(app_, name, help, std::move(action));
  }

  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
                        std::function<ExitStatus()> action) {
    CLI::App& command = *parent.add_subcommand(name, help);
    command.footer("");
    add_shared_options(command);
    actions_.emplace_front(&command, std::move(action));
    return command;
  }

  static void add_build_options(CLI::App& command, BuildOptions& options) {
    add_metrics(command, options.metrics,
                "Which of wdl,dtz,dtw to build (default: all; for partial tables, wdl,dtz); wdl is always built");
    add_size(command, "--memory", options.memory_bytes,
             "The most memory to use, as in 4G (default: what the machine allows)");
    add_text(command, "--scratch", "DIR", options.scratch,
             "Where work goes that does not fit the memory, and unfinished long work (default: the folder of tables)");
    add_text(command, "--instructions", "SET", options.instructions,
             "avx512, avx2 or portable (default: the fastest that the processor has)");
    command.add_flag("--partial", options.partial,
                     "Follow no spawn past the men asked for, and leave undecided what turns on one");
    add_number(command, "--spawn-limit", options.spawn_limit, 2, probe::kMostMen,
               "Build partial tables that follow the spawns up to this many men");
    command.add_flag("--yes", options.yes, "Do not ask before a long build for a position");
  }

  void add_game_options(CLI::App& command, std::optional<std::size_t>& game) {
    CLI::Option* const number =
        add_number(command, "--game", game, 1, kAnyNumber, "Which game of a file of several (default: 1)");
    command.add_flag("--list", lists_games_, "List the file's games, with their numbers")->excludes(number);
  }

  void add_position(CLI::App& command, std::optional<std::size_t>& game) {
    command
        .add_option("POSITION", words_,
                    "A FEN or startpos, with any moves after it; a file of games or of FENs; or - for one a line from "
                    "standard input")
        ->required();
    add_game_options(command, game);
  }

  static void add_choice(CLI::App& command, TableWords& choice) {
    command.add_option("MATERIAL", choice.words,
                       "White's men, v, Black's men, as in KRvKN; a pattern, as in 'K*vKR'; or a position");
    add_number(
        command, "--men", choice.men, 2, probe::kMostMen,
        "Every table of at most this many men and spawns (for partial tables, men alone); or the most men for the "
        "patterns");
    command.add_flag("--pawnless", choice.pawnless, "Leave out the tables with a pawn");
  }

  void add_generate() {
    CLI::App& command = add_command("generate", "Build tables, and every table that they lead to",
                                    [this] { return run_generate(settings_, generate_); });
    add_choice(command, generate_.choice);
    command.add_flag("--fit", generate_.fit,
                     "Leave out the tables, or just their dtw, that need more memory than the limit");
    add_build_options(command, generate_.build);
    command.add_flag("--rewrite", generate_.rewrite,
                     "Rewrite tables of an older format: those named, or else all in the folder");
    add_text(command, "--trace", "FILE", generate_.build.trace, "Record the build's tasks, in the Trace Event format");
    command
        .add_flag("--dry-run", generate_.dry_run,
                  "Print the plan, with its time, memory, disk and scratch space, and build nothing")
        ->excludes("--trace");
    command.add_flag("--list", generate_.lists_tables, "In a dry run, list the tables however many they are")
        ->needs("--dry-run");
  }

  void add_copy() {
    CLI::App& command = add_command("copy", "Copy tables and proofs to another folder, with all that they need",
                                    [this] { return run_copy(settings_, copy_); });
    add_choice(command, copy_.choice);
    add_text(command, "--to", "DIR", copy_.target, "The folder to copy to");
    command.get_option("--to")->required();
    add_metrics(command, copy_.metrics,
                "Which of wdl,dtz,dtw to copy (default: all that are built); wdl is always copied");
    command.add_flag("--dry-run", copy_.dry_run, "List the files, and copy nothing");
  }

  void add_export() {
    CLI::App& command = add_command("export", "Write tables in another program's format, with all that they lead to",
                                    [this] { return run_export(settings_, export_); });
    add_choice(command, export_.choice);
    command.add_flag("--syzygy")->description("Write Syzygy's wdl and dtz files")->required();
    add_text(command, "--to", "DIR", export_.target, "The folder to write to");
    command.get_option("--to")->required();
    add_size(command, "--memory", export_.build.memory_bytes,
             "The most memory to use, as in 4G (default: what the machine allows)");
    add_text(command, "--scratch", "DIR", export_.build.scratch,
             "Where temporary files and unfinished long work go (default: the folder to write to)");
    command.add_flag("--dry-run", export_.dry_run, "List the files, and write nothing");
  }

  void add_remove() {
    CLI::App& command =
        add_command("remove", "Delete tables from the first folder", [this] { return run_remove(settings_, remove_); });
    add_choice(command, remove_.choice);
    add_metrics(command, remove_.metrics, "Which of wdl,dtz,dtw to delete (default: all); the other two go with wdl");
    command.add_flag("--with-dependents", remove_.with_dependents, "Also delete the tables and proofs that need these");
    command.add_flag("--dry-run", remove_.dry_run, "List the files, and delete nothing");
    command.add_flag("--yes", remove_.yes, "Do not ask before deleting a proof, or more than a GiB");
  }

  void add_probe() {
    CLI::App& command = add_command("probe", "Show a position's result, and rank its moves", [this] {
      probe_.position = fmt::to_string(fmt::join(words_, " "));
      return lists_games_ ? run_game_list(settings_, probe_.position) : run_probe(settings_, probe_);
    });
    add_position(command, probe_.game);
    add_seconds(command, "--search", probe_.search_seconds,
                "Search this long where the folder does not know (default: 1 on a terminal, and else 0)");
    command.add_flag("--line", probe_.line, "Add best play to the end of the game, as PGN");
    command.add_flag("--generate", probe_.generate, "First build the tables that are missing");
    add_build_options(command, probe_.build);
  }

  void add_prove() {
    CLI::App& command = add_command("prove", "Search for a proof of a position's result", [this] {
      prove_.position = fmt::to_string(fmt::join(words_, " "));
      return lists_games_ ? run_game_list(settings_, prove_.position) : run_prove(settings_, prove_);
    });
    add_position(command, prove_.game);
    add_seconds(command, "--time", prove_.seconds, "For each position (default: until it is proved, or Ctrl-C)");
    add_size(command, "--memory", prove_.memory_bytes,
             "The most memory to use, as in 4G (default: half of what is free)");
    command.add_flag("--save", prove_.save,
                     "Keep the work and the proof in the folder of tables; processes that do so share the work");
    const auto read_side = [this](const std::string& text) {
      if (!is_among(lower_cased(text), "white black"))
        throw InputError("--for is white or black, and " + quote(text) + " is neither");
      prove_.attacker = lower_cased(text) == "white" ? kWhite : kBlack;
    };
    add_value(command, "--for", "SIDE", read_side, "Look only for this side's win: white or black");
    add_text(command, "--hints", "FILE", prove_.hints, "Try the moves of this PGN file, with its variations, first");
  }

  void add_proofs() {
    constexpr std::size_t kMostMoves = 100'000;
    const auto list = [this] { return run_proofs_list(settings_); };
    CLI::App& proofs = add_command("proofs", "List, merge or export the stored proofs", list);
    add_command(proofs, "list", "List the proofs and the unfinished work, with what each rests on (the default)", list);
    const auto add_for_position = [&](const std::string& name, const std::string& help, auto* action) -> CLI::App& {
      CLI::App& command = add_command(proofs, name, help, [this, action] {
        proofs_.position = fmt::to_string(fmt::join(words_, " "));
        return lists_games_ ? run_game_list(settings_, proofs_.position) : action(settings_, proofs_);
      });
      add_position(command, proofs_.game);
      return command;
    };
    CLI::App& merge =
        add_for_position("merge", "Make one file of a position's proof, in place of its parts", run_proofs_merge);
    merge.add_flag("--keep", proofs_.keeps_parts, "Keep the parts, with the side lines that the proof does not use");
    add_size(merge, "--memory", proofs_.memory_bytes,
             "The most memory to use, as in 4G (default: half of what is free)");
    add_number(add_for_position("export", "Print the top of a position's proof as a PGN tree", run_proofs_export),
               "--moves", proofs_.moves, 1, kMostMoves,
               "The size of the tree (default: 2500, which fits a Lichess study)");
    add_command(proofs, "catalogue", "Index the proofs that were put in the folder by other means, to speed up probes",
                [this] { return run_proofs_catalogue(settings_); });
  }

  void add_analyse() {
    CLI::App& command = add_command("analyse", "Annotate games with the moves that are proved to give away a result",
                                    [this] { return run_analyse(settings_, analyse_); });
    command.alias("analyze");
    command.add_option("FILE", analyse_.files, "Files of games, or - for standard input")->required();
    add_text(command, "--player", "NAME", analyse_.player, "Take only this player's games, and sum up only that side");
    command.add_flag("--report", analyse_.report, "Print the results and the mistakes by colour and opening");
    command.add_flag("--puzzles", analyse_.puzzles, "Print the missed wins as EPD, with every winning move");
    add_seconds(command, "--time", analyse_.seconds,
                "For each position (default: 0.25, and 0.01 for a report or puzzles)");
    add_size(command, "--memory", analyse_.memory_bytes,
             "The most memory to use, as in 4G (default: half of what is free)");
  }

  void add_train() {
    CLI::App& command = add_command("train", "Practise an ending or a file of puzzles, against the best defence",
                                    [this] { return run_train(settings_, train_); });
    add_text(command, "SUBJECT", "TEXT", train_.subject, "A material, as in KvR; or a file of positions, one a line");
    command.get_option("SUBJECT")->required();
    add_text(command, "--length", "RANGE", train_.length,
             "The plies of a win, as in 20, 10-30 or 30- (default: 10-); or the plies to hold a draw (default: 20)");
    CLI::Option* const draw = command.add_flag("--draw", train_.draw, "Hold a drawn position");
    command.add_flag("--only-move", train_.only_move, "Start where exactly one move wins")->excludes(draw);
    add_text(command, "--turn", "SIDE", train_.turn, "The side that you play: white or black (default: either)");
    add_number(command, "--seed", train_.seed, 0, kAnyNumber, "The same seed gives the same positions");
    add_number(command, "--puzzle", train_.first_puzzle, 1, kAnyNumber,
               "Start at this puzzle of the file (default: 1)");
    add_seconds(command, "--time", train_.seconds, "For each search, where the tables do not know (default: 3)");
    add_size(command, "--memory", train_.build.memory_bytes, "The most memory to use, as in 4G");
    command.add_flag("--yes", train_.build.yes, "Do not ask before a long build of a missing table");
  }

  void add_book() {
    constexpr std::size_t kMostPositions = 100'000;
    CLI::App& command = add_command("book", "Make an opening book for the engine, as EPD", [this] {
      book_.position = fmt::to_string(fmt::join(words_, " "));
      return run_book(settings_, book_);
    });
    command.add_option("POSITION", words_, "Where it starts (default: startpos)");
    add_number(command, "--positions", book_.positions, 1, kMostPositions, "Its size (default: 100)");
    add_seconds(command, "--time", book_.seconds, "For each search, of which a position takes two (default: 1)");
    add_size(command, "--memory", book_.memory_bytes,
             "The most memory to use, as in 4G (default: half of what is free)");
    command.add_flag("--save", book_.save, "Store the proofs of its wins in the folder of tables");
  }

  void add_table_readers() {
    const auto stats = [this] { return material_ ? run_stats(settings_, *material_) : run_folder_stats(settings_); };
    add_text(add_command("stats", "Show a table's counts and longest wins, or what the folder holds", stats),
             "MATERIAL", "TEXT", material_, "As in KRvKN");
    CLI::App& dump = add_command("dump", "Print every position of a table: winner, best move, plies to the end, FEN",
                                 [this] { return run_dump(settings_, material_.value_or("")); });
    add_text(dump, "MATERIAL", "TEXT", material_, "As in KRvKN");
    dump.get_option("MATERIAL")->required();
  }

  void add_find() {
    CLI::App& command = add_command("find", "Print the positions of some tables that meet conditions, as EPD",
                                    [this] { return run_find(settings_, find_); });
    command.footer(
        "Examples:\n"
        "  antibase find --records --limit 10          the longest wins of the whole folder\n"
        "  antibase find BNvK --zugzwang --no-capture\n"
        "  antibase find '*v*' --men 4 --sample 1000 --seed 1\n"
        "  antibase find 'P*v*' --men 3 --underpromotion --longest --limit 20 --pgn\n");
    add_choice(command, find_.choice);
    command.get_option("MATERIAL")->description("As in KRvKN, or a pattern, as in 'K*vKR' (default: the whole folder)");
    add_list(command, "--result", "LIST", find_.results,
             "For the side to move: any of win,cursed-win,draw,blessed-loss,loss");
    add_text(command, "--turn", "SIDE", find_.turn, "The side to move: white or black");
    add_text(command, "--dtz", "RANGE", find_.dtz, "Wins and losses with this dtz in plies, as in 30, 1-30 or 30-");
    add_text(command, "--dtw", "RANGE", find_.dtw, "The same by depth to win");
    add_list(command, "--on", "LIST", find_.men_on_squares,
             "Men on squares, as in Ke1,pa7,e4: White's king, Black's pawn, and any man");
    command.add_flag("--no-capture", find_.no_capture, "The side to move has no capture; in a zugzwang, neither side");
    command.add_flag("--only-move", find_.only_move, "Of two or more moves, exactly one wins");
    command.add_flag("--underpromotion", find_.underpromotion, "The only winning move promotes, and not to a queen");
    command.add_flag("--zugzwang", find_.zugzwang, "Each side would do better if the other had to move");
    command.add_flag("--longest", find_.longest, "Sort the wins and losses by length, and leave out the draws");
    CLI::Option* const records = command.add_flag(
        "--records", find_.records, "Only each table's longest win for each side, the longest first, without a search");
    for (const char* const name : {"--on", "--no-capture", "--only-move", "--underpromotion", "--zugzwang", "--result"})
      records->excludes(name);
    add_text(command, "--by", "METRIC", find_.metric, "What length means: dtz or dtw (default: dtw, if it is built)");
    add_number(command, "--limit", find_.limit, 1, kAnyNumber, "Stop after this many positions");
    add_number(command, "--sample", find_.sample, 1, analysis::kLargestSample,
               "Draw this many of the matches at random, evenly from all the tables");
    add_number(command, "--seed", find_.seed, 0, kAnyNumber,
               "Chooses the sample (default: a new one, which is reported)");
    command.add_flag("--count", find_.count, "Print only their number");
    command.add_flag("--pgn", find_.pgn, "Print each as a game of PGN, with its solution")->excludes("--count");
  }

  void add_verify() {
    CLI::App& command = add_command("verify", "Check the checksums of the tables and proofs, or their values",
                                    [this] { return run_verify(settings_, verify_); });
    command.add_option("MATERIAL", verify_.materials, "Only these tables (default: all in the folder)");
    CLI::Option* const deep = command.add_flag("--deep", verify_.deep, "Prove every value from the position's moves");
    add_number(command, "--sample", verify_.sample, 1, kAnyNumber / 2,
               "Check this many random positions of each table against their moves")
        ->excludes(deep);
    command.add_flag("--proofs", verify_.proofs_only, "Check the proofs alone")
        ->excludes("MATERIAL")
        ->excludes("--sample");
    add_number(command, "--seed", verify_.seed, 0, kAnyNumber, "Chooses the sample (default: 1)");
    add_size(command, "--memory", verify_.memory_bytes, "The most memory to use, as in 4G");
  }

  void add_perft() {
    CLI::App& command = add_command("perft", "Count the move sequences of a given length", [this] {
      if (words_.size() < 2) throw InputError("perft needs a FEN and then a depth");
      perft_.depth = static_cast<int>(whole_number("the depth", words_.back(), 0, kMostPerftPlies));
      perft_.position = fmt::to_string(fmt::join(words_.begin(), words_.end() - 1, " "));
      return run_perft(settings_, perft_);
    });
    command.add_option("FEN_AND_DEPTH", words_, "The position, and then the length in plies")->required();
    command.add_flag("--divide", perft_.divide, "Also print the count after each move");
  }

  void add_boards() {
    add_command("boards", "List the named boards", [this] { return run_boards(settings_); });
    CLI::App& command = add_command("layout", "Print a random board, symmetric about its centre",
                                    [this] { return run_layout(settings_, pairs_, seed_); });
    add_number(command, "--seed", seed_, 0, kAnyNumber, "The same seed gives the same board (default: 1)");
    add_number(command, "--upgrades", pairs_.power_ups[kUpgrade], 0, kSquares, "Pairs of upgrades (default: 1)");
    add_number(command, "--destroys", pairs_.power_ups[kDestroy], 0, kSquares, "Pairs of destroys (default: 1)");
    add_number(command, "--spawns", pairs_.power_ups[kSpawn], 0, kSquares, "Pairs of spawns (default: 1)");
    add_number(command, "--holes", pairs_.holes, 0, kSquares, "Pairs of holes, beyond those of --board (default: 0)");
  }

  void add_match() {
    CLI::App& command = add_command("match", "Referee a match or a round robin between UCI and XBoard engines",
                                    [this] { return run_match(settings_, match_); });
    command.footer(
        "An engine's settings: cmd=PROGRAM (default: antibase-engine), arg=WORD, name=NAME, dir=FOLDER, "
        "proto=uci|xboard,\n"
        "option.NAME=VALUE, tc=CONTROL, depth=N, nodes=N, margin=SECONDS, patience=SECONDS.\n"
        "--threads is the number of games at once.\n\n"
        "Example: antibase match --engine antibase-engine --engine fairy-stockfish --games 100 --tc 2+0.02 --pgn "
        "games.pgn");
    command.add_option("--engine", match_.engines, "One engine, as its program or as settings; give two or more")
        ->type_name("SETTING");
    command.add_option("--each", match_.each, "Settings for every engine")->type_name("SETTING");
    add_text(command, "--tc", "CONTROL", match_.time_control,
             "As in 300, 2+0.02, 40/7200:SD/1800, *180, blitz or inf (default: 10+0.1)");
    add_number(command, "--games", match_.games, 2, 10'000'000, "Between each two engines (default: 2)");
    add_text(command, "--pgn", "FILE", match_.pgn, "Add each game to this file as it ends");
    add_text(command, "--sprt", "ELO0,ELO1", match_.sprt,
             "Stop once the first engine's lead is shown to be one of these");
    command.add_flag("--adjudicate", match_.adjudicate, "End a game once the tables know its result");
    add_seconds(command, "--least-charge", match_.least_charge_seconds, "Charge this much for any faster move");
    command
        .add_flag_callback(
            "--charge-second", [this] { match_.least_charge_seconds = 1; }, "The same as --least-charge 1")
        ->excludes("--least-charge");
    add_text(command, "--openings", "FILE", match_.openings,
             "Start from these positions, in order: one FEN or EPD a line, or the games of a .pgn file");
    add_text(command, "--endings", "MEN", match_.endings, "Start from random endings with this many men, as in 5-8");
    add_number(command, "--random-plies", match_.random_plies, 0, 100,
               "Start after this many random plies (default: 4)")
        ->excludes("--endings")
        ->excludes("--openings");
    add_number(command, "--power-ups", match_.power_up_pairs, 0, kSquares,
               "Add this many random pairs of each power-up")
        ->excludes("--openings");
    add_number(command, "--holes", match_.hole_pairs, 0, kSquares, "Add this many random pairs of holes")
        ->excludes("--openings");
    add_number(command, "--seed", match_.seed, 0, kAnyNumber, "Chooses the random starts (default: 1)");
    command.get_option("--endings")->excludes("--openings");
  }

  void add_play() {
    CLI::App& command = add_command("play", "Play a game in the terminal", [this] {
      return lists_games_ ? run_game_list(settings_, play_.file.value_or("")) : run_play(settings_, play_);
    });
    add_text(command, "FILE", "TEXT", play_.file, "A saved game to go on with");
    add_game_options(command, play_.game);
    command.get_option("--game")->needs("FILE");
    command.get_option("--list")->needs("FILE");
    add_text(command, "--fen", "FEN", play_.fen, "Start from this position");
    add_text(command, "--white", "PLAYER", play_.white, "human or engine (default: you have the side to move)");
    add_text(command, "--black", "PLAYER", play_.black, "human or engine");
    add_text(command, "--tc", "CONTROL", play_.time_control,
             "As in 300+5, 40/7200:SD/1800, *180 or blitz (default: no clock)");
    add_number(command, "--strength", play_.strength, 1, analysis::kFullStrength,
               "The engine's, from 1 to 6 (default: the save's, else 6)");
    command.add_flag("--script", play_.script, "Speak the scripted interface of the MIT course");
    command.get_option("FILE")->excludes("--fen")->excludes("--tc")->excludes("--board");
  }

  void add_serve() {
    CLI::App& command = add_command("serve", "Serve the browser's board and the HTTP API",
                                    [this] { return run_serve(settings_, serve_); });
    add_text(command, "--host", "ADDRESS", serve_.host,
             "Listen here; on any address but the loopback the server is public, and only reads (default: 127.0.0.1)");
    add_number(command, "--port", serve_.port, 0, 65535, "With 0 the system picks one (default: 6170)");
    add_size(command, "--memory", serve_.memory_bytes,
             "The most memory for a build, and for a proof (default: half of what is free)");
    add_size(command, "--largest-build", serve_.largest_build_bytes,
             "The most disk that one build may be expected to take (default: 2G)");
    command
        .add_option("--allow-origin", serve_.allowed_origins, "Let a page at this address probe; it may be given again")
        ->type_name("URL")
        ->allow_extra_args(false);
    command.add_flag("--public", serve_.is_public, "Be public on the loopback too, as behind a reverse proxy");
    add_number(command, "--rate", serve_.requests_a_second, 1, 1'000'000,
               "The requests a second that each client of a public server may make (default: 20)");
    add_seconds(command, "--search", serve_.search_seconds,
                "The most time for one search of a public server; 0 turns searching off (default: 10)");
    add_list(command, "--proxy", "ADDRESS", serve_.proxies,
             "Believe X-Forwarded-For only from here; it may be given again (default: the loopback)");
  }

  void add_jungle() {
    add_jungle_commands(app_, settings_, jungle_, [this](CLI::App& command, std::function<ExitStatus()> action) {
      command.footer("");
      add_options_of_every_game(command);
      actions_.emplace_front(&command, std::move(action));
    });
  }

  CLI::App app_;
  // A command comes before its parent, which has been parsed too.
  std::deque<std::pair<const CLI::App*, std::function<ExitStatus()>>> actions_;
  Settings settings_;
  GenerateOptions generate_;
  CopyOptions copy_;
  ExportOptions export_;
  FindOptions find_;
  RemoveOptions remove_;
  ProbeOptions probe_;
  ProveOptions prove_;
  ProofsOptions proofs_;
  AnalyseOptions analyse_;
  TrainOptions train_;
  BookOptions book_;
  VerifyOptions verify_;
  PerftOptions perft_;
  MatchOptions match_;
  PlayOptions play_;
  ServeOptions serve_;
  JungleOptions jungle_;
  std::vector<std::string> words_;  // a FEN that is not in quotes arrives as several
  std::optional<std::string> material_;
  bool lists_games_ = false;
  LayoutPairs pairs_{.holes = 0, .power_ups = {1, 1, 1}};
  std::uint64_t seed_ = 1;
};

}  // namespace

ExitStatus run_command_line(int argument_count, const char* const* arguments) {
  return CommandLine().run(argument_count, arguments);
}

}  // namespace antibase::app
