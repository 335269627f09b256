// These also run under ThreadSanitizer.
#include <atomic>
#include <latch>
#include <random>
#include <thread>

#include "engine/engine.h"
#include "probe/prober.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

constexpr int kThreads = 8;

std::vector<Position> random_positions(const TableId& table, std::size_t size) {
  const Numbering numbering(table);
  std::mt19937_64 random(size);
  std::vector<Position> positions;
  while (positions.size() < size) {
    AxisSquares squares{};
    Bitboard free = kAllSquares;
    for (int axis = 0; axis < numbering.men(); ++axis) {
      squares[axis] = static_cast<std::uint8_t>(nth_square(free, static_cast<int>(random() % count(free))));
      free ^= bit(squares[axis]);
    }
    positions.push_back(numbering.position(squares, kColors[random() % 2]));
  }
  return positions;
}

void on_threads(const std::function<void(int)>& work) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      work(thread);
    });
  }
}

TEST(Threads, ShareAColdTableAndACacheTooSmallForIt) {
  const Folder folder;
  folder.build("KBNvK");
  const std::vector<Position> positions = random_positions(table_named("KBNvK"), 300);
  const auto values_of = [](Prober& prober, const Position& position) {
    return std::pair(prober.dtz(position), prober.dtw(position));
  };
  TableStore roomy = folder.open();
  Prober alone(roomy);
  std::vector<std::pair<Distance, Distance>> expected;
  expected.reserve(positions.size());
  for (const Position& position : positions) expected.push_back(values_of(alone, position));
  ASSERT_GT(roomy.cached_bytes(), 2 * BlockCache::kLeastBytes);

  TableStore store = folder.open(BlockCache::kLeastBytes);
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    Prober prober(store);
    for (std::size_t step = 0; step < positions.size(); ++step) {
      const std::size_t place = (step + static_cast<std::size_t>(thread / 2 * 50)) % positions.size();
      if (values_of(prober, positions[place]) != expected[place] || prober.failure()) ++wrong;
    }
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_LE(store.cached_bytes(), BlockCache::kLeastBytes);
}

TEST(Threads, ProbeAndRescanWhileTablesAreBuilt) {
  const Folder folder;
  TableStore store = folder.open();
  const Position position = position_of("8/8/8/3K4/8/8/8/5r2 b");
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    if (thread == 0) folder.build("KvP");
    for (bool answered = false; !answered; std::this_thread::yield()) {
      Prober prober(store);
      const Distance dtz = prober.dtz(position);
      answered = prober.failure().fault != Fault::kMissingTable;
      if (answered && (prober.failure() || dtz.plies != 32)) ++wrong;
      if (!answered && store.describe(prober.failure()).empty()) ++wrong;
      store.rescan();
    }
  });
  EXPECT_EQ(wrong, 0);
}

// Each block has one value throughout, so a reader that saw a block half overwritten would get another's.
TEST(Threads, ABlockThatIsOverwrittenIsAMissAndNeverAWrongValue) {
  constexpr std::size_t kBlocks = 16;
  std::vector<DecodedBlock> blocks(kBlocks);
  for (std::size_t value = 0; value < kBlocks; ++value) {
    blocks[value].words.resize(BlockCache::kLeastBytes / 8 / 7);
    for (std::size_t slab = 0; slab < kBlockSlabs; ++slab) blocks[value].words[(2 * slab) + 1] = value;
  }
  BlockCache cache(BlockCache::kLeastBytes);
  std::vector<BlockSlot> slots(kBlocks);
  std::atomic<int> hits = 0;
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    std::mt19937_64 random(thread);
    for (int step = 0; step < 500; ++step) {
      const std::size_t block = random() % kBlocks;
      const std::optional<unsigned> value = cache.value(slots[block], {random() % kBlockSlabs, 1, 2});
      if (!value) cache.offer(slots[block], blocks[block]);
      if (value) ++(value == block ? hits : wrong);
    }
  });
  EXPECT_GT(hits, 0);
  EXPECT_EQ(wrong, 0);
}

TEST(Threads, SearchesShareTheHashTableAndStopAtAnyMoment) {
  const Folder folder;
  folder.build(tables_up_to(2, kAntichess, {}));
  Engine engine({.search = {.threads = 4}, .hash_mebibytes = 1, .table_folders = {folder.path()}});
  // Nothing is proved here, and many lines reach the tables.
  const Position position = position_of("8/2k5/7r/8/8/1K6/8/4R3 w");
  for (int round = 0; round < 30; ++round) {
    std::vector<SearchReport> answers;
    const SearchLimits limits{.move_time = Milliseconds(round), .depth = 7, .ponder = round % 3 == 0};
    engine.start({position}, limits, {.on_answer = [&](const SearchReport& report) { answers.push_back(report); }});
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

}  // namespace
}  // namespace antibase
