// These also run under ThreadSanitizer.
#include <atomic>
#include <random>
#include <thread>

#include "core/fen.h"
#include "engine/engine.h"
#include "engine/prover/prover.h"
#include "generator/plan/choice.h"
#include "generator/verify/proof_check.h"
#include "probe/prober.h"
#include "system/thread.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

constexpr int kThreads = 8;

std::vector<Position> random_positions(const probe::TableId& table, std::size_t size) {
  const probe::Numbering numbering(table);
  std::mt19937_64 random(size);
  std::vector<Position> positions;
  while (positions.size() < size) {
    probe::AxisSquares squares{};
    Bitboard free = table.board.floor();
    for (int axis = 0; axis < numbering.men(); ++axis) {
      squares[axis] = nth_square(free, static_cast<int>(random() % count(free)));
      free ^= bit(squares[axis]);
    }
    positions.push_back(numbering.position(squares, kColors[random() % 2]));
  }
  return positions;
}

void on_threads(const std::function<void(int)>& work) {
  std::atomic<int> started = 0;
  std::vector<system::Thread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (++started; started < kThreads;) std::this_thread::yield();
      work(thread);
    });
  }
}

TEST(Threads, MakeOneSoundProofInATableTooSmallForIt) {
  const Folder folder;
  probe::Tablebase tables({folder.path()}, probe::BlockCache::kLeastBytes);
  const engine::ProofAnswer answer =
      engine::Prover(tables, 4, std::uint64_t{256} << 10).prove(game_of("startpos", "e4"), {.save = true});
  EXPECT_EQ(answer.result, Result::kWin);
  const engine::ProofAnswer harder = engine::Prover(tables, 4, std::uint64_t{256} << 10)
                                         .prove(game_of("startpos", "e3 g6"), {.limits = {.nodes = 20'000}});
  EXPECT_NE(harder.result.value_or(Result::kWin), Result::kLoss);
  probe::BlockReader reader;
  const generator::ProofReplay replay =
      generator::check_proof(probe::ProofFile(answer.saved, reader), tables.proofs(), tables.store(), 2);
  EXPECT_TRUE(replay.is_complete());
  EXPECT_EQ(replay.positions, answer.positions);
}

TEST(Threads, ShareAColdTableAndACacheTooSmallForIt) {
  const Folder folder;
  const probe::TableId table = table_named("KBNvK", "antichess", "1*6/8/8/8/8/8/8/8");
  folder.build({table});
  const std::vector<Position> positions = random_positions(table, 300);
  const auto values_of = [](probe::TableStore& tables, const Position& position) {
    return std::pair(probe::probe_dtz(tables, position).if_known(), probe::probe_dtw(tables, position).if_known());
  };
  probe::TableStore roomy = folder.open();
  std::vector<std::pair<std::optional<probe::Dtz>, std::optional<probe::Dtw>>> expected;
  expected.reserve(positions.size());
  for (const Position& position : positions)
    expected.emplace_back(*probe::probe_dtz(roomy, position), *probe::probe_dtw(roomy, position));
  ASSERT_GT(roomy.cached_bytes(), 2 * probe::BlockCache::kLeastBytes);

  probe::TableStore store = folder.open(probe::BlockCache::kLeastBytes);
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    for (std::size_t step = 0; step < positions.size(); ++step) {
      const std::size_t place = (step + static_cast<std::size_t>(thread / 2 * 50)) % positions.size();
      if (values_of(store, positions[place]) != expected[place]) ++wrong;
    }
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_LE(store.cached_bytes(), probe::BlockCache::kLeastBytes);
}

TEST(Threads, ProbeAndRescanWhileTablesAreBuilt) {
  const Folder folder;
  probe::TableStore store = folder.open();
  const Position position = position_of("8/8/8/3K4/8/8/8/5r2 b");
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    if (thread == 0) folder.build("KvP");
    for (bool answered = false; !answered; std::this_thread::yield()) {
      const probe::Expected<probe::Dtz> dtz = probe::probe_dtz(store, position);
      answered = dtz.failure().fault != probe::Fault::kMissingTable;
      if (answered && (!dtz || dtz->plies != 32)) ++wrong;
      if (!answered && store.describe(dtz.failure()).empty()) ++wrong;
      store.rescan();
    }
  });
  EXPECT_EQ(wrong, 0);
}

std::atomic<int> shared_plies = 0;

// Each part of a pass dawdles until a second thread has come to its ply, so that they overlap on any machine. The
// counts are relaxed, which orders nothing and so hides no race.
generator::SweepResult settle_wins_in_company(const generator::Sweep& sweep) {
  static std::array<std::atomic<int>, 8> inside{};
  static std::array<std::atomic<bool>, 8> was_shared{};
  if (sweep.ply < inside.size() && !was_shared[sweep.ply].load(std::memory_order_relaxed)) {
    if (inside[sweep.ply].fetch_add(1, std::memory_order_relaxed) > 0 &&
        !was_shared[sweep.ply].exchange(true, std::memory_order_relaxed))
      shared_plies.fetch_add(1, std::memory_order_relaxed);
    // The others are called to a pass only once they are idle, which they may not be at its first part.
    const system::Deadline deadline = system::deadline_in(std::chrono::seconds(3));
    while (!was_shared[sweep.ply].load(std::memory_order_relaxed) && system::SteadyClock::now() < deadline)
      std::this_thread::yield();
    inside[sweep.ply].fetch_sub(1, std::memory_order_relaxed);
  }
  return generator::supported_kernels().front()->settle_wins(sweep);
}

void expect_the_bytes_of_one_thread(const probe::TableId& table, const generator::Kernels& kernels) {
  const Folder folder;
  generator::BuildRequest request = folder.request({table});
  request.threads = 1;
  generator::build(generator::make_plan(request), *generator::supported_kernels().front());
  const auto by_one_thread = folder.contents();
  for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(folder.file(table, metric));
  request.threads = 4;
  generator::build(generator::make_plan(request), kernels);
  EXPECT_TRUE(folder.contents() == by_one_thread);
}

TEST(Threads, ShareThePlyLoopOfOneTable) {
  generator::Kernels watched = *generator::supported_kernels().front();
  watched.settle_wins = settle_wins_in_company;
  expect_the_bytes_of_one_thread(table_named("KRvBN"), watched);
  EXPECT_EQ(shared_plies, 7);
}

TEST(Threads, ShareTheStripsAndPromotionsOfOneTable) {
  expect_the_bytes_of_one_thread(table_named("KRvKP", "mit2002"), *generator::supported_kernels().front());
}

TEST(Threads, ShareTheStreamAndThePagesOfOneTable) {
  constexpr std::string_view kBoard = "********/********/**4**/**1**1**/**1**1**/**4**/********/********";
  const probe::TableId table = table_named("KRBNvNN", "suicide", kBoard);
  const Folder folder;
  generator::BuildRequest request = folder.request({table});
  request.metrics = {probe::Metric::kDtz};
  request.least_slabs_to_stream = 0;
  request.threads = 4;
  generator::build(generator::make_plan(request), *generator::supported_kernels().front());
  const auto in_memory = folder.contents();
  for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(folder.file(table, metric));
  generator::Plan plan = generator::make_plan(request);
  plan.spare_bytes = 0;
  plan.solves.at(0).memory.pages = {1 << 20, 1 << 20};
  generator::build(plan, *generator::supported_kernels().front());
  EXPECT_TRUE(folder.contents() == in_memory);
}

TEST(Threads, ShareTheExitsAndTheLoadingOfOneTable) {
  const probe::TableId table =
      table_named("KNPvKRP", "mit2007", "********/********/***2***/***2***/***2***/***2***/***2***/********");
  const Folder alone;
  const Folder shared;
  for (const Folder* const folder : {&alone, &shared}) {
    generator::BuildRequest request = folder->request({table});
    request.least_slabs_to_stream = 0;
    request.threads = folder == &alone ? 1 : 4;
    generator::build(generator::make_plan(request), *generator::supported_kernels().front());
  }
  EXPECT_TRUE(shared.contents() == alone.contents());
}

// Each block has one value throughout, so a reader that saw a block half overwritten would get another's.
TEST(Threads, ABlockThatIsOverwrittenIsAMissAndNeverAWrongValue) {
  constexpr std::size_t kBlocks = 16;
  std::vector<probe::DecodedBlock> blocks(kBlocks);
  for (std::size_t value = 0; value < kBlocks; ++value) {
    blocks[value].assign(probe::PlaneBlock::constant(value));
    blocks[value].words.resize(probe::BlockCache::kLeastBytes / 8 / 7);
  }
  probe::BlockCache cache(probe::BlockCache::kLeastBytes);
  std::vector<probe::BlockSlot> slots(kBlocks);
  std::atomic<int> hits = 0;
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    std::mt19937_64 random(thread);
    for (int step = 0; step < 500; ++step) {
      const std::size_t block = random() % kBlocks;
      const std::optional<unsigned> value =
          cache.value(slots[block], {static_cast<int>(random() % probe::kBlockSlabs), 66});
      if (!value) cache.offer(slots[block], blocks[block]);
      if (value) ++(value == block ? hits : wrong);
    }
  });
  EXPECT_GT(hits, 0);
  EXPECT_EQ(wrong, 0);
}

TEST(Threads, SearchesShareTheHashTableAndStopAtAnyMoment) {
  const Folder folder;
  folder.build(generator::tables_up_to(2, kAntichess, {}));
  engine::Engine engine({.search = {.threads = 4}, .hash_mebibytes = 1, .table_folders = {folder.path()}});
  // Nothing is proved here, and many lines reach the tables.
  const Position position = position_of("8/2k5/7r/8/8/1K6/8/4R3 w");
  for (int round = 0; round < 30; ++round) {
    std::vector<engine::SearchReport> answers;
    const engine::SearchLimits limits{.move_time = system::Milliseconds(round), .depth = 7, .ponder = round % 3 == 0};
    engine.start({position}, limits,
                 {.on_answer = [&](const engine::SearchReport& report) { answers.push_back(report); }});
    if (round % 2 == 0) engine.ponder_hit();
    if (round % 5 == 0) engine.new_game();
    engine.finish();
    ASSERT_EQ(answers.size(), 1);
    EXPECT_TRUE(legal_moves(position).contains(answers[0].lines.front().moves.front()));
  }
  // What the hash table holds could spare a search every probe.
  engine.new_game();
  EXPECT_GT(engine.think({position}, {.depth = 8}).table_hits, 0);
}

TEST(Threads, NoHelperTakesBackWhatTheProverHasFound) {
  engine::Engine engine({.search = {.threads = 3}});
  const std::vector<Position> game = game_of(to_fen(start_position(kAntichess)), "e3 g6");
  std::atomic<int> reports_since_win = 0;
  const auto on_progress = [&](const engine::SearchReport& report) {
    const bool wins = engine::is_win(report.lines.front().score);
    EXPECT_TRUE(wins || reports_since_win == 0);
    if (wins) ++reports_since_win;
  };
  engine.start(game, {.move_time = std::chrono::minutes(5)}, {.on_progress = on_progress});
  engine.finish([&] { return reports_since_win < 2; });
  EXPECT_GT(reports_since_win, 0);
}

}  // namespace
}  // namespace antibase
