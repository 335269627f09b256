// The stream solver agrees with the slab solver, and with itself on every instruction set.
#include "generator/stream/orders.h"
#include "generator/verify/table_check.h"
#include "tests/support/random_tables.h"
#include "tests/support/streaming.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

void expect_the_same_values(const probe::TableFile& found, const probe::TableFile& expected) {
  EXPECT_EQ(found.header().values_checksum, expected.header().values_checksum) << found.path();
  for (const Color turn : kColors) {
    const auto counts = [turn](const probe::TableFile& file) {
      const probe::SideStatistics& side = file.statistics()[turn];
      return std::tie(side.wins, side.draws, side.losses);
    };
    EXPECT_EQ(counts(found), counts(expected)) << found.path();
  }
}

// The two may choose different examples of the longest distances. The stream solver has the least memory that it
// accepts, and if `has_strips`, joins few.
void expect_the_solvers_to_agree(const probe::TableId& table, probe::MetricSet metrics = probe::kAllMetrics,
                                 bool has_strips = false) {
  SCOPED_TRACE(table.description());
  const Folder by_stream;
  const Folder by_slabs;
  BuildRequest request = streamed(by_stream, {table}, metrics);
  request.spawn_limits = same_spawn_limit(table.material.men());
  if (has_strips) request.least_cubes_of_strip = 20;
  BuildRequest reference = request;
  reference.folder = by_slabs.path();
  reference.least_slabs_to_stream = SlabLink::kMostSlabs;
  build_now(reference);

  request.memory_bytes = make_plan(request).least_memory_bytes();
  const Plan plan = make_plan(request);
  ASSERT_TRUE(plan.solves.back().streams);
  build(plan, *supported_kernels().front());

  probe::TableStore ours = by_stream.open();
  probe::TableStore theirs = by_slabs.open();
  for (const Job& job : plan.jobs) {
    for (const probe::Metric metric : probe::kMetrics) {
      if (!job.needs(metric)) continue;
      expect_the_same_values(*ours.require(ours.file_of({job.table, metric})),
                             *theirs.require(theirs.file_of({job.table, metric})));
    }
  }
  // This proves the examples too.
  if (memory_to_check(table) < 4'000'000) check_table(ours, table, 2);
}

TEST(Stream, AgreesWithTheSlabSolverOnRandomBoardsRulesAndMaterials) {
  const std::uint64_t first = setting("ANTIBASE_FIRST_SEED", 0);
  for (std::uint64_t seed = first; seed < first + setting("ANTIBASE_GAMES", 56); ++seed) {
    std::mt19937_64 random(seed);
    const int men = 4 + static_cast<int>(seed % 4);
    const bool has_pawns = seed % 5 > 1;
    const probe::TableId table = random_table_to_stream(kRuleSets[seed % kRuleSets.size()], men, has_pawns, random);
    expect_the_solvers_to_agree(table, probe::kAllMetrics, /*has_strips=*/seed % 3 == 0);
  }
}

// Its captures lead to KBNvK, which has wins beyond the fifty-move rule.
TEST(Stream, AgreesWithTheSlabSolverOnCursedResults) {
  expect_the_solvers_to_agree(table_named("KBNvKK"), {probe::Metric::kDtz});
}

// Its promotions lead there.
TEST(Stream, AgreesWithTheSlabSolverOnCursedPawnMoves) { expect_the_solvers_to_agree(table_named("KNPvK")); }

TEST(Stream, AgreesWithTheSlabSolverUnderEverySymmetry) {
  for (const char* const material : {"KBNvRN", "KNNNvRB", "KBBBNvN", "KKKKvNN"})
    expect_the_solvers_to_agree(table_named(material, "antichess", kRing));
}

// Each has en passant, like pawns that pass each other, and tables below that are loaded by slices.
TEST(Stream, AgreesWithTheSlabSolverOnManyPawns) {
  expect_the_solvers_to_agree(table_named("KNPvKPP", "mit2007", kLane), probe::kAllMetrics, /*has_strips=*/true);
  expect_the_solvers_to_agree(table_named("KQPPvKP", "mit2002", kLane));
}

// A group for dtw has one square of the first man, so his moves leave it.
TEST(Stream, AgreesWithTheSlabSolverWhereMovesLeaveAGroup) {
  const probe::TableId table =
      table_named("KRBNvKRN", "mit2002", "********/********/********/***3**/***3**/***3**/***2***/********");
  ASSERT_GT(men_of_distance_group(order_for_plies(table)), 0);
  expect_the_solvers_to_agree(table);
}

std::vector<probe::TableId> tables_of_every_order() {
  return {table_named("KNNvRB", "suicide", kCentre), table_named("KRNvKQB", "mit2007", kRing),
          table_named("KKRvQQN", "antichess", kRing), table_named("KNPvKRP", "mit2007", kLane)};
}

std::string way_to_the_plies(const probe::TableId& table, Color mover) {
  if (streams_in_place({table, probe::Metric::kDtz})) return "in place";
  const probe::Numbering plies = order_for_plies(table);
  const std::optional<int> shared = shared_inner_axis(order_for_stream({table, probe::Metric::kDtz}, mover), plies);
  if (!shared) return "singly";
  return shared == plies.lane_axis() ? "by rows" : "by columns";
}

TEST(Stream, WritesTheSameBytesWithEveryInstructionSet) {
  std::set<std::string> ways;
  for (const probe::TableId& table : tables_of_every_order()) {
    for (const Color mover : kColors) ways.insert(way_to_the_plies(table, mover));
  }
  ASSERT_EQ(ways, (std::set<std::string>{"in place", "singly", "by rows", "by columns"}));
  const Folder reference;
  build_now(streamed(reference, tables_of_every_order()));
  for (const Kernels* const kernels : supported_kernels()) {
    const Folder folder;
    BuildRequest request = streamed(folder, tables_of_every_order());
    request.threads = 1;
    build(make_plan(request), *kernels);
    EXPECT_TRUE(folder.contents() == reference.contents()) << kernels->name;
  }
}

}  // namespace
}  // namespace antibase::generator
