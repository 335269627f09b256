// The prover against the tables, the checker and results that are known from elsewhere.
#include "engine/prover/prover.h"

#include <set>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/random_layout.h"
#include "core/random_position.h"
#include "engine/engine.h"
#include "engine/prover/saved_work.h"
#include "generator/verify/proof_check.h"
#include "probe/proofs/proved_analysis.h"
#include "tests/support/folder.h"
#include "tests/support/random_tables.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

constexpr std::uint64_t kTinyProver = std::uint64_t{64} << 10;
constexpr std::uint64_t kRoomyProver = std::uint64_t{64} << 20;

// A temporary folder of tables and proofs, with the means to prove positions in it and to check the proofs.
struct Workspace {
  ProofAnswer prove(std::span<const Position> game, const ProofRequest& request = {},
                    std::uint64_t memory = kRoomyProver) {
    return Prover(tables, 1, memory).prove(game, request);
  }
  // Replays a proof, and returns its number of positions, or 0 if it is not complete.
  std::uint64_t check(const std::filesystem::path& proof) {
    probe::BlockReader reader;
    const generator::ProofReplay replay =
        generator::check_proof(probe::ProofFile(proof, reader), tables.proofs(), tables.store(), 1);
    return replay.is_complete() ? replay.positions : 0;
  }

  Folder folder;
  probe::Tablebase tables{{folder.path()}, std::size_t{16} << 20};
};

Result result_at_clock(probe::TableStore& store, const Position& position) {
  if (const std::optional<GameEnd> end = game_end(position)) return end->result;
  const probe::Wdl wdl = probe::category(store.require(probe::probe_dtz(store, position)), position.halfmove_clock());
  return wdl == probe::Wdl::kWin || wdl == probe::Wdl::kLoss ? probe::result_of(wdl) : Result::kDraw;
}

// Samples many positions of a table, and returns one for each result: the one with the greatest dtz, and among those
// preferably one with no capture.
std::vector<Position> hardest_positions(const probe::TableId& table, probe::TableStore& store, Random& random) {
  struct Candidate {
    int merit;
    Position position;
  };
  std::map<int, Candidate> chosen;
  for (int attempt = 0; attempt < 300; ++attempt) {
    const std::optional<Position> position = random_position_of(table, *table.rules, random);
    if (!position) continue;
    const probe::Dtz dtz = store.require(probe::probe_dtz(store, *position));
    const int merit = (2 * dtz.plies) + (legal_captures(*position).empty() ? 1 : 0);
    const auto [best, is_new] = chosen.try_emplace(static_cast<int>(dtz.result), Candidate{merit, *position});
    if (merit > best->second.merit) best->second = {merit, *position};
  }
  std::vector<Position> positions;
  positions.reserve(chosen.size());
  for (const auto& [result, best] : chosen) positions.push_back(best.position);
  return positions;
}

struct ProvedCounts {
  int asked = 0;
  std::map<Result, int> proved;
  int drawn_by_clock = 0;
  int stored_draws = 0;
};

void expect_verdict_of_tables(const Position& position, probe::TableStore& truth, std::uint64_t memory,
                              ProvedCounts& counts) {
  SCOPED_TRACE(to_fen(position));
  Workspace workspace;
  const ProofAnswer answer = workspace.prove({&position, 1}, {.limits = {.nodes = 20'000}, .save = true}, memory);
  ++counts.asked;
  if (!answer.result) return;
  ++counts.proved[*answer.result];
  ASSERT_EQ(answer.result, result_at_clock(truth, position));
  if (answer.basis != ProofAnswer::Basis::kSearch) return;
  EXPECT_EQ(reversed(result_at_clock(truth, position.after(answer.line.at(0)))), answer.result);
  if (answer.saved.empty()) {
    EXPECT_EQ(answer.result, Result::kDraw) << "only a draw that rests on the clock is not saved";
    counts.drawn_by_clock += truth.require(probe::probe_wdl(truth, position)) != probe::Wdl::kDraw ? 1 : 0;
    return;
  }
  EXPECT_EQ(workspace.check(answer.saved), answer.positions);
  counts.stored_draws += answer.result == Result::kDraw ? 1 : 0;
  const probe::Claim claim = workspace.tables.proofs().find(position).value_or(probe::Claim{});
  const probe::Dtz dtz = truth.require(probe::probe_dtz(truth, position));
  EXPECT_EQ(claim.least, dtz.result);
  EXPECT_GE(claim.dtz, dtz.plies);
}

// ANTIBASE_GAMES and ANTIBASE_FIRST_SEED make a longer run.
TEST(Prover, NoVerdictContradictsTheTablesThatItLacks) {
  const std::uint64_t first = setting("ANTIBASE_FIRST_SEED", 1);
  const std::uint64_t games = setting("ANTIBASE_GAMES", 70);
  ProvedCounts counts;
  for (std::uint64_t seed = first; seed < first + games; ++seed) {
    Random random(seed);
    const Rules& rules = kRuleSets[seed % kRuleSets.size()];
    probe::TableId table = random_table(rules, random);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + table.description());
    const Folder withheld;
    withheld.build({table}, {probe::Metric::kWdl, probe::Metric::kDtz});
    probe::TableStore truth = withheld.open();
    table.rules = &rules;
    for (const Position& position : hardest_positions(table, truth, random)) {
      for (const int clock : {0, 60, 95}) {
        expect_verdict_of_tables(at_clock(position, clock), truth, seed % 3 == 0 ? kTinyProver : kRoomyProver, counts);
      }
    }
  }
  const int proved = counts.proved[Result::kWin] + counts.proved[Result::kDraw] + counts.proved[Result::kLoss];
  std::cout << proved << " of " << counts.asked << " proved, with " << counts.stored_draws << " stored draws and "
            << counts.drawn_by_clock << " draws by the clock\n";
  if (games < 70) return;
  EXPECT_GT(proved, counts.asked * 2 / 3);
  for (const int number :
       {counts.proved[Result::kWin], counts.proved[Result::kLoss], counts.stored_draws, counts.drawn_by_clock}) {
    EXPECT_GT(number, 10);
  }
}

TEST(Prover, ItsMapOfAttacksIsThatOfTheRules) {
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  for (int game = 0; game < 200; ++game) {
    const Board board = random_layout({}, {.holes = game % 4}, game);
    const std::optional<Position> position = after_random_moves(start_position(kAntichess, board), game / 4, random);
    if (!position) continue;
    AttackMap map;
    map.fill_in(*position);
    for (const Color color : kColors) {
      for (const Kind kind : kKinds) {
        Bitboard attacked = 0;
        for (const Square from : Squares(position->men({color, kind})))
          attacked |= attacks({color, kind}, from, position->blockers());
        ASSERT_EQ(map.attacks[color][kind], attacked) << to_fen(*position);
        ASSERT_EQ(map.attacked_by(color) & attacked, attacked);
      }
    }
  }
}

TEST(Prover, ItProvesTheFirstMovesThatAreKnownToLoseAtOnce) {
  Workspace workspace;
  for (const char* const move : {"d3", "d4", "e4"}) {
    const std::vector<Position> game = game_of("startpos", move);
    const ProofAnswer answer = workspace.prove(game, {.save = true});
    EXPECT_EQ(answer.result, Result::kWin) << move;
    EXPECT_EQ(workspace.check(answer.saved), answer.positions);
    Position position = game.back();
    for (const Move played : answer.line) position = position.after(played);
    EXPECT_EQ(outcome_of({&position, 1}).value_or(Outcome{}).winner, kBlack) << move;
  }
}

TEST(Prover, TheClockDecidesAtTheVeryPlyThatTheTablesSay) {
  Workspace workspace;
  const Position win = position_of("8/8/8/8/8/2r5/K7/8 b");
  const Folder withheld;
  withheld.build("KvR");
  probe::TableStore truth = withheld.open();
  const int dtz = probe::probe_dtz(truth, win)->plies;
  ASSERT_GT(dtz, 1);
  for (const int clock : {kFiftyMovePlies - dtz, kFiftyMovePlies + 1 - dtz}) {
    const Position position = at_clock(win, clock);
    EXPECT_EQ(workspace.prove({&position, 1}).result, clock + dtz <= kFiftyMovePlies ? Result::kWin : Result::kDraw);
  }
}

// The game's result with its history, by trying everything. Each side has few moves and the clock is nearly out.
Result result_by_trying(std::vector<Position>& game, probe::TableStore& truth) {
  const Position position = game.back();
  if (const std::optional<Outcome> outcome = outcome_of(game)) {
    if (!outcome->winner) return Result::kDraw;
    return outcome->winner == position.turn() ? Result::kWin : Result::kLoss;
  }
  const Result without_history = result_at_clock(truth, position);
  if (position.halfmove_clock() == 0 || without_history == Result::kDraw) return without_history;
  Result best = Result::kLoss;
  for (const Move move : legal_moves(position)) {
    game.push_back(position.after(move));
    best = std::max(best, reversed(result_by_trying(game, truth)));
    game.pop_back();
    if (best == Result::kWin) break;
  }
  return best;
}

// A game of eight plies in which some position other than the last occurs twice.
std::optional<std::vector<Position>> game_with_a_repetition(const Position& start, Random& random) {
  std::vector<Position> game{at_clock(start, 84)};
  while (game.size() < 9 && !outcome_of(game)) {
    const MoveList moves = legal_moves(game.back());
    Move chosen = moves[random_between(random, 0, moves.size() - 1)];
    for (const Move move : moves) {
      if (game.size() > 2 && game.size() < 7 &&
          game.back().after(move).men(game.back().turn()) == game[game.size() - 3].men(game.back().turn()))
        chosen = move;
    }
    game.push_back(game.back().after(chosen));
  }
  return outcome_of(game) || probe::repeated_positions(game).empty() ? std::nullopt : std::optional(game);
}

TEST(Prover, APositionThatHasComeTwiceIsADrawToIt) {
  Workspace with_tables;
  Workspace without_tables;
  const probe::TableId table =
      table_named("KNvKR", "mit2007", "********/********/********/********/4****/4****/4****/4****");
  with_tables.folder.build({table});
  probe::TableStore& truth = with_tables.tables.store();
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  int changed_by_history = 0;
  for (int games = 0; games < 40 || changed_by_history < 5;) {
    const std::optional<Position> start = random_position_of(table, *table.rules, random);
    std::optional<std::vector<Position>> game = start ? game_with_a_repetition(*start, random) : std::nullopt;
    if (!game) continue;
    const Result expected = result_by_trying(*game, truth);
    const bool is_changed = expected != result_at_clock(truth, game->back());
    if (++games > 40 && !is_changed) continue;
    changed_by_history += is_changed ? 1 : 0;
    for (Workspace* const workspace : {&with_tables, &without_tables}) {
      const ProofAnswer answer = workspace->prove(*game);
      ASSERT_EQ(answer.result, expected) << to_fen(game->back());
      game->push_back(game->back().after(answer.line.at(0)));
      EXPECT_EQ(reversed(result_by_trying(*game, truth)), expected) << to_fen(game->back());
      game->pop_back();
    }
  }
}

TEST(Prover, AProofThatOutgrowsItsMemoryIsStillWhole) {
  Workspace workspace;
  const ProofAnswer answer = workspace.prove(game_of("startpos", "e3 g6 Ba6 Nxa6"), {.save = true}, kTinyProver);
  ASSERT_EQ(answer.result, Result::kWin);
  probe::BlockReader reader;
  EXPECT_GT(probe::ProofFile(answer.saved, reader).index().segments.size(), 2U);
  EXPECT_EQ(workspace.check(answer.saved), answer.positions);
}

TEST(Prover, WrongEntriesInItsTableMakeNoFalseProof) {
  Workspace workspace;
  const std::vector<Position> game = game_of("startpos", "e4");
  const Position& root = game.back();
  // Saved work that has White winning after every move, and Black after a move that loses.
  NodeTable lies(1 << 20);
  for (const Move move : legal_moves(root)) {
    lies.store(ProofGoal(root, kWhite).key_of(Expander::position_after(root, move)), {.work = 100, .dtz = 1});
  }
  lies.store(ProofGoal(root, kBlack).key_of(Expander::position_after(root, parse_move(root, "d5"))),
             {.work = 100, .dtz = 1});
  save_work(workspace.folder.path(), root, lies);
  const ProofAnswer answer = workspace.prove(game, {.limits = {.nodes = 100'000}, .save = true});
  EXPECT_TRUE(answer.resumed);
  ASSERT_NE(answer.result, Result::kLoss);
  if (answer.result) {
    EXPECT_EQ(workspace.check(answer.saved), answer.positions);
  }
}

TEST(Prover, ALaterProofBuildsOnAnEarlierOne) {
  Workspace workspace;
  const std::vector<Position> game = game_of("startpos", "e3 g6");
  const ProofAnswer alone = workspace.prove(game);
  std::vector<Position> later = game;
  for (const Move move : std::span(alone.line).first(2)) later.push_back(later.back().after(move));
  const ProofAnswer part = workspace.prove(later, {.save = true});
  const ProofAnswer whole = workspace.prove(game, {.save = true});
  EXPECT_EQ(whole.result, Result::kWin);
  EXPECT_LT(whole.nodes, alone.nodes / 2);
  EXPECT_LT(whole.positions, alone.positions / 2);
  EXPECT_EQ(workspace.check(whole.saved), whole.positions);
  EXPECT_EQ(workspace.prove(game).basis, ProofAnswer::Basis::kStoredProof);

  std::filesystem::remove(part.saved);
  workspace.tables.rescan();
  EXPECT_EQ(workspace.check(whole.saved), 0U);
}

TEST(Prover, SavedWorkAddsUpToAProof) {
  Workspace workspace;
  const std::vector<Position> game = game_of("startpos", "e3 g6");
  const ProofRequest part{.limits = {.nodes = workspace.prove(game).nodes / 5}, .save = true};
  const std::filesystem::path work = workspace.prove(game, part).saved;
  ASSERT_EQ(work, workspace.folder.path() / work_file(game.back()));

  const std::string bytes = read_file(work);
  write_file(work, bytes.substr(0, bytes.size() - 1) + static_cast<char>(~bytes.back()));
  EXPECT_TRUE(mentions(workspace.prove(game, part).passed_over.at(0).what(), system::path_text(work) + " is damaged"));
  write_file(work, bytes);

  ProofAnswer answer;
  for (int run = 0; run < 40 && !answer.result; ++run) answer = workspace.prove(game, part);
  EXPECT_EQ(answer.result, Result::kWin);
  EXPECT_FALSE(std::filesystem::exists(work));
}

TEST(Prover, AProofGetsItsNameOnlyWhenItIsWholeAndSynced) {
  const Position root = position_of(kLongWin);
  const auto write = [&root](const Folder& folder, const system::Disk& disk) {
    std::array entries{probe::ProofEntry{probe::PackedPosition::of(root), {.most = Result::kDraw}}};
    ProofWriter writer(folder.path(), root, disk);
    writer.add_segment(entries);
    return writer.finish(entries[0].claim, 0);
  };
  const Folder folder;
  for (int step = 0; step < 5; ++step) {
    EXPECT_THROW(write(folder, FailingDisk(step)), system::WriteError) << step;
    EXPECT_TRUE(folder.contents().empty()) << step;
  }
  const ForgetfulDisk disk;
  const std::filesystem::path path = write(folder, disk);
  EXPECT_EQ(disk.at_worst().at(path), read_file(path));
  EXPECT_TRUE(disk.unsure_names().empty());
}

TEST(Prover, TheEngineKeepsAStoredDrawAfterAnyMove) {
  Workspace workspace;
  const Position root = position_of("********/********/********/********/4****/K2k****/3k****/4**** w");
  ASSERT_EQ(workspace.prove({&root, 1}, {.save = true}).result, Result::kDraw);
  const Folder withheld;
  withheld.build({table_named("KKvK", "antichess", to_fen(root.board()))});
  probe::TableStore truth = withheld.open();
  Engine engine({.table_folders = {workspace.folder.path()}});
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  for (int round = 0; round < 40; ++round) {
    for (std::vector game{root}; !outcome_of(game) && game.size() < 12;) {
      const Position position = game.back();
      const MoveList moves = legal_moves(position);
      if (position.turn() == kWhite) {
        game.push_back(position.after(engine.think(game, {.depth = 1}).lines.front().moves.front()));
        ASSERT_NE(result_at_clock(truth, game.back()), Result::kWin) << to_fen(position);
      } else {
        game.push_back(position.after(moves[random_between(random, 0, moves.size() - 1)]));
      }
    }
  }
}

TEST(Prover, TheEngineFollowsAStoredProofAgainstAnyDefence) {
  Workspace workspace;
  const std::vector<Position> opening = game_of("startpos", "e3 g6");
  ASSERT_EQ(workspace.prove(opening, {.save = true}).result, Result::kWin);
  Engine engine({.table_folders = {workspace.folder.path()}});
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  for (int round = 0; round < 20; ++round) {
    std::vector<Position> game = opening;
    while (!outcome_of(game)) {
      const ScoredLine line = engine.think(game, {.depth = 1}).lines.front();
      ASSERT_TRUE(game.back().turn() == kWhite ? is_win(line.score) : is_loss(line.score)) << to_fen(game.back());
      const MoveList moves = legal_moves(game.back());
      game.push_back(game.back().after(
          game.back().turn() == kWhite ? line.moves.front() : moves[random_between(random, 0, moves.size() - 1)]));
    }
    EXPECT_EQ(outcome_of(game).value_or(Outcome{}).winner, kWhite);
  }
}

TEST(Prover, SavedWorkNeverShrinks) {
  Workspace workspace;
  const std::vector<Position> game = game_of("startpos", "e3 c6");
  const auto saved_work = [&] {
    NodeTable table(kRoomyProver);
    load_work(workspace.folder.path(), game.back(), table);
    std::map<std::uint64_t, float> work;
    table.for_each_entry(
        [&](const NodeTable::Entry& entry) { work[entry.key] = NodeTable::unpacked(entry.state).work; });
    return work;
  };
  const std::filesystem::path file = workspace.prove(game, {.limits = {.nodes = 30'000}, .save = true}).saved;
  const std::uintmax_t large = std::filesystem::file_size(file);
  ASSERT_GT(large, kTinyProver);
  const std::map<std::uint64_t, float> first = saved_work();
  const auto [key, most_work] = *std::ranges::max_element(first, {}, [](const auto& entry) { return entry.second; });
  workspace.prove(game, {.limits = {.nodes = 3000}, .save = true}, kTinyProver);
  EXPECT_GE(std::filesystem::file_size(file), large);

  // Another prover started before there was any work, and knows little of the same positions.
  NodeTable other(1 << 20);
  other.store(key, {.work = 2});
  other.store(key + 1, {.work = 2});
  const std::uintmax_t before = std::filesystem::file_size(file);
  save_work(workspace.folder.path(), game.back(), other);
  EXPECT_EQ(std::filesystem::file_size(file), before + sizeof(NodeTable::Entry));
  EXPECT_GE(saved_work().at(key), most_work);
}

}  // namespace
}  // namespace antibase::engine
