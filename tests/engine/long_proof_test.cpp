// Long proofs: workers that share a folder, are killed or stall, and the merging of what they leave.
#include "analysis/proving/long_proof.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "analysis/proving/proof_list.h"
#include "analysis/proving/proof_merge.h"
#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "probe/prober.h"
#include "tests/support/folder.h"
#include "tests/support/random_tables.h"
#include "tests/support/testing.h"

namespace antibase::analysis {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kWorkerMemory = std::uint64_t{16} << 20;

// The jobs are tiny, and the workers write after each few.
constexpr ProofPace kHastyPace{.leaf_nodes = 300, .between_logs = {}, .between_parts = {}};

LongProofAnswer work_on(const Folder& folder, const Position& root, LongProofRequest request = {}) {
  probe::Tablebase tables({folder.path()}, std::size_t{1} << 20);
  request.memory_bytes = kWorkerMemory;
  request.save = true;
  request.pace = kHastyPace;
  return prove_at_length(tables, {&root, 1}, request);
}

std::vector<fs::path> files_ending_in(const Folder& folder, std::string_view ending) {
  return probe::all_proof_files(folder.path(), ending);
}

generator::JobContext strict_job() {
  const auto fail = [](const std::runtime_error& error) { ADD_FAILURE() << error.what(); };
  return {.cache_bytes = std::size_t{1} << 20, .on_warning = fail, .on_error = fail};
}

MergedProof merge_in(const Folder& folder, const Position& root) {
  return merge_proof({{folder.path()}}, {root, kWorkerMemory}, strict_job());
}

// Returns how many files it replayed.
std::size_t expect_all_proofs_complete(const Folder& folder) {
  const generator::FolderScope scope{{folder.path()}};
  const std::vector<generator::ReplayedProof> replayed = generator::replay_proofs(
      scope, generator::stored_proofs(scope, strict_job().on_error), strict_job(), strict_job().on_error);
  for (const generator::ReplayedProof& proof : replayed) EXPECT_TRUE(proof.replay.is_complete()) << proof.path;
  return replayed.size();
}

// The positions with a claim that play by the claims can reach.
std::size_t positions_in_use(const Folder& folder, const Position& root) {
  probe::ProofStore proofs({folder.path()});
  std::set<probe::PackedPosition> seen;
  for (std::vector<Position> open{root}; !open.empty();) {
    const Position position = at_clock(open.back(), 0);
    open.pop_back();
    const std::optional<probe::Claim> claim = proofs.find(position);
    if (!claim || !seen.insert(probe::PackedPosition::of(position)).second) continue;
    for (const Move move : legal_moves(position)) {
      if (claim->most != Result::kWin || move == claim->move) open.push_back(position.after(move));
    }
  }
  return seen.size();
}

// A worker in a process of its own, which kills itself at its `reports`th report of progress, or after `microseconds`.
class DoomedWorker {
 public:
  DoomedWorker(const Folder& folder, const Position& root, int reports, int microseconds) : id_(fork()) {
    if (id_ != 0) return;
    const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = microseconds}};
    setitimer(ITIMER_REAL, &timer, nullptr);
    const auto count_down = [&reports](const auto& /*standing*/, const auto& /*save_error*/) {
      if (--reports == 0) static_cast<void>(raise(SIGKILL));
    };
    try {
      const LongProofAnswer answer = work_on(folder, root, {.on_progress = count_down});
      _exit(answer.result && !answer.save_error ? kStatusOfDraw + static_cast<int>(*answer.result) : 1);
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      _exit(1);
    }
  }

  // Returns whether it was killed. Otherwise it must have found this result.
  bool was_killed_before(Result truth) const {
    int status = 0;
    waitpid(id_, &status, 0);
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGALRM)) return true;
    EXPECT_EQ(status, (kStatusOfDraw + static_cast<int>(truth)) << 8);
    return false;
  }

 private:
  static constexpr int kStatusOfDraw = 10;

  pid_t id_;
};

// A position on a small board that takes a search of some length without tables, and its result by the tables.
std::optional<std::pair<Position, Result>> worthy_position(std::uint64_t seed, std::mt19937_64& random) {
  constexpr std::uint64_t kLeastNodes = 8000;
  constexpr std::array kBoards{"********/********/********/6**/6**/6**/6**/6**",
                               "********/********/6**/6**/2*3**/6**/6**/6**",
                               "********/********/********/********/7*/7*/7*/7*"};
  constexpr std::array kMaterials{"KRvK", "KRvKN", "KKRvK", "KKvKN", "KKNvK", "KKvKR", "KRNvK", "KKvKB"};
  constexpr const char* kBoardForDraws = "********/********/********/********/5***/5***/5***/5***";
  const bool is_drawn = seed % 5 == 0;
  const probe::TableId table = table_named(kMaterials[seed % kMaterials.size()], "antichess",
                                           is_drawn ? kBoardForDraws : kBoards[seed % kBoards.size()]);
  const Folder withheld;
  withheld.build({table}, {probe::Metric::kWdl, probe::Metric::kDtz});
  probe::TableStore truth = withheld.open();
  probe::Tablebase none({}, 0);
  for (std::uint64_t attempt = 0, nodes = 0; attempt < 3000 && nodes < 30 * kLeastNodes; ++attempt) {
    const std::optional<Position> position = random_position_of(table, kAntichess, random);
    if (!position || !legal_captures(*position).empty()) continue;
    const probe::Dtz dtz = truth.require(probe::probe_dtz(truth, *position));
    if (is_drawn ? dtz.result != Result::kDraw : dtz.plies < 6 || dtz.plies > kFiftyMovePlies) continue;
    const engine::ProofAnswer plain =
        engine::Prover(none, 1, kWorkerMemory).prove({&*position, 1}, {.limits = {.nodes = 8 * kLeastNodes}});
    nodes += plain.nodes;
    if (plain.result && plain.nodes >= kLeastNodes) return std::pair(*position, dtz.result);
  }
  return std::nullopt;
}

// Cuts a log short, or changes one of its bytes.
void damage_a_log(const Folder& folder, std::mt19937_64& random) {
  const std::vector<fs::path> logs = files_ending_in(folder, probe::kTreeEnding);
  if (logs.empty()) return;
  const fs::path& log = logs[random() % logs.size()];
  std::string bytes = read_file(log);
  if (bytes.empty()) return;
  const std::size_t place = random() % bytes.size();
  bytes[place] ^= 1;
  write_file(log, random() % 2 == 0 ? bytes : bytes.substr(0, place));
}

struct Tally {
  int proofs = 0;
  int kills = 0;
  int with_parts = 0;
};

void expect_verdict_despite_kills(const Position& root, Result truth, std::mt19937_64& random, Tally& tally) {
  const Folder folder;
  for (int round = 0; round < 4; ++round) {
    std::vector<DoomedWorker> workers;
    for (auto left = 1 + (random() % 3); left > 0; --left) {
      const auto reports = static_cast<int>(1 + (random() % 8));
      workers.emplace_back(folder, root, reports, random() % 3 == 0 ? 1 + (random() % 30'000) : 0);
    }
    for (const DoomedWorker& worker : workers) tally.kills += worker.was_killed_before(truth) ? 1 : 0;
    if (random() % 3 == 0) damage_a_log(folder, random);
  }
  const LongProofAnswer answer = work_on(folder, root, {.limits = {.nodes = 50'000'000}});
  ASSERT_EQ(answer.result, truth);
  // A draw that rests on the clock is not stored.
  if (answer.saved.empty() && answer.basis == LongProofAnswer::Basis::kSearch) {
    EXPECT_EQ(truth, Result::kDraw);
    return;
  }
  ++tally.proofs;
  EXPECT_TRUE(files_ending_in(folder, probe::kTreeEnding).empty());
  tally.with_parts += expect_all_proofs_complete(folder) > 2 ? 1 : 0;

  const MergedProof merged = merge_in(folder, root);
  EXPECT_EQ(merged.claim.least, truth);
  EXPECT_EQ(expect_all_proofs_complete(folder), 1U);
  EXPECT_EQ(positions_in_use(folder, root), merged.positions);
}

// ANTIBASE_GAMES and ANTIBASE_FIRST_SEED make a longer run.
TEST(LongProof, WorkersThatAreKilledAndDoubledStillReachTheTablesVerdict) {
  const std::uint64_t first = setting("ANTIBASE_FIRST_SEED", 1);
  const std::uint64_t games = setting("ANTIBASE_GAMES", 20);
  Tally tally;
  for (std::uint64_t seed = first; seed < first + games; ++seed) {
    std::mt19937_64 random(seed);
    if (const auto worthy = worthy_position(seed, random)) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + to_fen(worthy->first));
      expect_verdict_despite_kills(worthy->first, worthy->second, random, tally);
    }
  }
  std::cout << tally.proofs << " proofs, " << tally.with_parts << " with several parts, and " << tally.kills
            << " kills\n";
  if (games < 20) return;
  EXPECT_GE(tally.proofs, 8);
  EXPECT_GE(tally.with_parts, 3);
  EXPECT_GE(tally.kills, 15);
}

Position opening(const std::string& moves) { return game_of("startpos", moves).back(); }

TEST(LongProof, ARunKeepsItsFinishedJobsAndTheNextGoesOnFromThem) {
  const Folder folder;
  const Position root = opening("e3 Na6 Bxa6 bxa6");
  const LongProofAnswer stopped = work_on(folder, root, {.limits = {.nodes = 10'000}, .attacker = kWhite});
  ASSERT_TRUE(stopped.standing.has_value());
  EXPECT_GT(expect_all_proofs_complete(folder), 0U);
  for (const fs::path& path : files_ending_in(folder, probe::kWorkEnding)) fs::remove(path);

  const ProofList list = list_proofs({{folder.path()}}, strict_job());
  ASSERT_EQ(list.work.size(), 1U);
  const Standing standing = list.work[0].standing.value_or(Standing{root, kBlack});
  EXPECT_EQ(standing.attacker, kWhite);
  EXPECT_EQ(standing.workers, 0);
  EXPECT_GT(standing.nodes, 5000);
  EXPECT_EQ(standing.nodes_left, stopped.standing.value_or(Standing{root}).nodes_left);
  EXPECT_EQ(standing.nodes, stopped.standing.value_or(Standing{root}).nodes);

  const LongProofAnswer finished = work_on(folder, root);
  EXPECT_EQ(finished.result, Result::kWin);
  EXPECT_TRUE(finished.resumed);
  EXPECT_TRUE(finished.has_parts);
}

TEST(LongProof, TheEngineChoosesWhoseWinToLookFor) {
  probe::Tablebase none({}, 0);
  const LongProofAnswer answer = prove_at_length(none, game_of("startpos", "e3"),
                                                 {.limits = {.nodes = 400'000}, .memory_bytes = 4 * kWorkerMemory});
  const Standing standing = answer.standing.value_or(Standing{opening("e3"), kBlack});
  EXPECT_EQ(standing.attacker, kWhite);
  ASSERT_EQ(standing.replies.size(), 20U);
  std::set<std::string> proved;
  for (const ReplyStanding& reply : standing.replies) {
    if (reply.state == ReplyStanding::kProved) proved.insert(to_san(standing.root, reply.move));
  }
  EXPECT_TRUE(proved.contains("d5") && proved.contains("d6"));
  EXPECT_FALSE(proved.contains("b6"));
}

TEST(LongProof, AHintIsTriedFirstAndAWrongOneCostsOnlyTime) {
  const Position root = opening("e3 d6");
  probe::Tablebase none({}, 0);
  const auto move_with_hint = [&](const std::string& hint) {
    Hints hints;
    hints.add(root, parse_move(root, hint));
    const LongProofAnswer answer = prove_at_length(
        none, {&root, 1},
        {.memory_bytes = kWorkerMemory, .attacker = kWhite, .hints = &hints, .pace = {.leaf_nodes = 20'000}});
    EXPECT_EQ(answer.result, Result::kWin);
    return to_san(root, answer.line.at(0));
  };
  EXPECT_EQ(move_with_hint("Ba6"), "Ba6");
  EXPECT_EQ(move_with_hint("Qg4"), "Qg4");
  EXPECT_NE(move_with_hint("h3"), "h3");
}

TEST(LongProof, AMergeKeepsThePartsThatAnotherProofRestsOn) {
  const Folder folder;
  const Position inner = opening("e3 Na6 Bxa6 bxa6");
  ASSERT_TRUE(work_on(folder, inner).has_parts);
  ASSERT_EQ(work_on(folder, opening("e3 Na6")).result, Result::kWin);
  const std::size_t files = expect_all_proofs_complete(folder);
  const MergedProof merged = merge_in(folder, inner);
  EXPECT_EQ(expect_all_proofs_complete(folder), files + 1 - merged.files_removed);

  const Folder alone;
  fs::create_directories(alone.path() / probe::proof_folder(inner));
  fs::copy_file(merged.path, alone.path() / generator::name_of_proof(merged.path));
  EXPECT_EQ(expect_all_proofs_complete(alone), 1U);
  EXPECT_EQ(positions_in_use(alone, inner), merged.positions);
}

TEST(LongProof, AMergeNamesTheGapsAndProofsOfThoseMendIt) {
  const Folder folder;
  const Position root = opening("e3 Na6 Bxa6 bxa6");
  const fs::path last = work_on(folder, root).saved;
  for (const fs::path& path : files_ending_in(folder, probe::kProofEnding)) {
    if (path != last) fs::remove(path);
  }
  const auto before = folder.contents();
  EXPECT_THROW(merge_in(folder, opening("b3")), NoStoredProof);
  std::vector<Position> gaps;
  try {
    merge_in(folder, root);
  } catch (const ProofHasGaps& error) {
    gaps = *error.positions;
  }
  ASSERT_FALSE(gaps.empty());
  EXPECT_EQ(folder.contents(), before);

  for (const Position& gap : gaps) EXPECT_TRUE(work_on(folder, gap).result.has_value());
  EXPECT_EQ(merge_in(folder, root).claim.least, Result::kWin);
}

TEST(LongProof, WorkNearTheFiftyMoveLimitDoesNotMisleadALowerClock) {
  const Folder folder;
  const Position root = position_of("8/8/8/5k2/8/8/8/KRR1N3 w");
  EXPECT_TRUE(work_on(folder, at_clock(root, 97), {.attacker = kWhite}).is_exhausted);
  const LongProofAnswer answer = work_on(folder, root, {.limits = {.nodes = 3000}, .attacker = kWhite});
  EXPECT_FALSE(answer.is_exhausted);
  EXPECT_FALSE(answer.resumed);
}

class SharedTrees : public testing::Test {
 protected:
  static void read_into(SharedTree& tree, system::Milliseconds patience = std::chrono::hours(1)) {
    tree.read(patience, [](std::uint64_t /*key*/, const TreeNode& /*node*/) {});
  }
  std::vector<std::string> logs() const { return system::names_in(place); }

  const Folder folder;
  const Position root = opening("e3");
  const fs::path place = folder.path() / probe::proof_folder(root);
  SharedTree one{root, {folder.path()}};
  SharedTree two{root, {folder.path()}};
};

TEST_F(SharedTrees, AStalledWorkersJobIsTakenAgain) {
  one.set_own_line(kWhite, {1, 2, 3});
  one.write();
  read_into(two);
  EXPECT_TRUE(two.is_taken(3));
  EXPECT_FALSE(two.is_taken(2));
  EXPECT_EQ(two.crowd_at(2), 1);

  read_into(two, system::Milliseconds(0));
  EXPECT_FALSE(two.is_taken(3));
  EXPECT_EQ(two.companions(), 0);

  one.write();
  read_into(two, system::Milliseconds(0));
  EXPECT_TRUE(two.is_taken(3));
}

TEST_F(SharedTrees, OfTwoWorkersAtOneJobJustOneMakesWay) {
  for (SharedTree* const tree : {&one, &two}) {
    tree->set_own_line(kBlack, {1, 2});
    tree->write();
  }
  read_into(one);
  read_into(two);
  EXPECT_NE(one.is_taken(2), two.is_taken(2));
}

TEST_F(SharedTrees, WorkAddsUpAndOutlastsItsWorkers) {
  one.add_work(7, 100).proof_number = engine::NodeState::kDisproved;
  one.add_work(8, 5).is_inner = true;
  one.add_reached(table_named("KPPvPP"), 32);
  two.add_work(7, 30).proof_number = 2.5F;
  one.leave();
  read_into(two);
  two.leave();
  EXPECT_EQ(logs().size(), 1U);

  const Folder first;
  SharedTree later(root, {first.path(), folder.path()});
  later.look();
  ASSERT_TRUE(later.find(7) != nullptr && later.find(8) != nullptr);
  EXPECT_EQ(later.find(7)->work, 130);
  EXPECT_EQ(later.find(7)->proof_number, 2.5F);
  EXPECT_TRUE(later.find(8)->is_inner);
  EXPECT_EQ(later.reached().at(0), std::pair(table_named("KPPvPP"), std::uint64_t{32}));
  EXPECT_EQ(later.companions(), 0);
}

TEST_F(SharedTrees, ALogStaysSmallAndComesBackIfItIsRemoved) {
  for (int write = 0; write < 200; ++write) {
    for (std::uint64_t key = 1; key <= 500; ++key) one.add_work(key, 1);
    one.write();
  }
  ASSERT_EQ(logs().size(), 1U);
  EXPECT_LT(std::ranges::count(read_file(place / logs()[0]), '\n'), 25'000);
  fs::remove(place / logs()[0]);
  one.write();
  read_into(two);
  ASSERT_NE(two.find(500), nullptr);
  EXPECT_EQ(two.find(500)->work, 200);
}

TEST(LongProof, TheStoredSamplesOfFormatTwoAreRead) {
  const Folder folder;
  fs::copy(source_path("formats/proofs-2"), folder.path(), fs::copy_options::recursive);
  const ProofList list = list_proofs({{folder.path()}}, strict_job());
  ASSERT_EQ(list.proofs.size(), 1U);
  EXPECT_EQ(list.proofs[0].file.index().format_version(), 2U);
  EXPECT_FALSE(list.proofs[0].tables.empty());
  ASSERT_EQ(list.work.size(), 1U);
  EXPECT_GT(list.work[0].parts.paths.size(), 2U);
  EXPECT_GT(list.work[0].standing.value_or(Standing{opening("e3")}).nodes, 1000);

  const probe::Catalogue catalogue(files_ending_in(folder, probe::kCatalogueEnding).at(0));
  system::Bytes buffer;
  std::vector<std::size_t> found;
  catalogue.find(probe::catalogue_hash(probe::PackedPosition::of(list.proofs[0].file.index().root)), buffer, found);
  EXPECT_EQ(catalogue.proofs().at(found.at(0)).name, list.proofs[0].file.path().filename());

  const LongProofAnswer finished = work_on(folder, list.work[0].parts.root);
  EXPECT_EQ(finished.result, Result::kWin);
  EXPECT_TRUE(finished.resumed);
}

}  // namespace
}  // namespace antibase::analysis
