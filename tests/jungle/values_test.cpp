#include "jungle/tables/reports.h"
#include "jungle/tables/verify.h"
#include "tests/jungle/built_tables.h"
#include "tests/jungle/plain_solver.h"
#include "tests/jungle/trials.h"

namespace antibase::jungle {
namespace {

// The expected rows are a brute-force solver's, which used no symmetry.
TEST(JungleValues, TheTotalsOfTwoAndThreePiecesAreThoseOfBruteForce) {
  BuiltTables built(materials_of(3));
  EXPECT_EQ(statistics_of(built.folders, materials_of(2)).counts, (Counts{82'852, 64'501, 12'715, 0, 34}));
  const Statistics three = statistics_of(built.folders, materials_of(3));
  EXPECT_EQ(three.counts, (Counts{30'297'857, 23'369'820, 687'007, 1'212, 67}));
  EXPECT_EQ(three.longest_position.turn(), kWhite);
  EXPECT_EQ(built.value(three.longest_position), Value::of_plies(67));
}

TEST(JungleValues, MatchTheCases) {
  const auto cases = read_cases("jungle.tsv");
  std::vector<Material> materials(cases.size());
  std::ranges::transform(cases, materials.begin(),
                         [](const auto& row) { return read_game(row.at("position")).position().material(); });
  BuiltTables built(materials);
  ASSERT_GT(cases.size(), 400U);
  for (const auto& row : cases) {
    const Position position = read_game(row.at("position")).position();
    Value expected{Value::kDraw, std::stoi(row.at("plies"))};
    if (row.at("winner") != "d")
      expected.result = (row.at("winner") == "w") == (position.turn() == kWhite) ? Value::kWin : Value::kLoss;
    EXPECT_EQ(built.value(position), expected) << row.at("position");
  }
}

// Compares the counts, and some random positions.
void expect_plain_values(Material material, BuiltTables& built, std::mt19937_64& random) {
  PlainJungleSolver solver;
  const PlainJungleSolver::Table& plain = solver.solve(material.set);
  const PlainJungleSolver::WhiteCounts expected = PlainJungleSolver::count(plain);
  const Counts counts = statistics_of(built.folders, {&material, 1}).counts;
  EXPECT_EQ((PlainJungleSolver::WhiteCounts{counts.win, counts.loss, counts.draw + counts.no_move}), expected)
      << material.name();
  for (int sample = 0; sample < 3'000; ++sample) {
    const Position position = random_position(material, random);
    std::size_t index = position.turn();
    std::size_t stride = 2;
    for (const Piece piece : material.pieces()) index += std::exchange(stride, stride * kGone) * position.square(piece);
    ASSERT_EQ(built.value(position), Value::of_plies(plain[index])) << to_text(position);
  }
}

TEST(JungleValues, AgreeWithAPlainSolverOnRandomMaterials) {
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 1));
  std::vector<Material> materials;
  const std::uint64_t length = setting("ANTIBASE_GAMES", 40);
  std::ranges::sample(materials_of(3), std::back_inserter(materials), static_cast<int>(length), random);
  std::ranges::sample(materials_of(4), std::back_inserter(materials), static_cast<int>(length / 20), random);
  // Each side's rat can block the other's leaps here, and its own.
  materials.push_back(Material::parse("RLvRT"));
  BuiltTables built(materials);
  for (const Material material : materials) expect_plain_values(material, built, random);
}

TEST(JungleValues, FivePiecesPassTheRules) {
  const BuiltTables built("RvRCTE");
  const CheckReport report =
      check_tables({.folders = built.folders, .materials = materials_named("RvRCTE"), .sample = 3'000});
  EXPECT_EQ(report.problems.size(), 0U);
  EXPECT_EQ(report.positions, 3'000U);
}

TEST(JungleValues, TheBytesDoNotDependOnTheInstructionsOrTheThreads) {
  const BuiltTables expected("RTvRE TLEvR");
  for (const Kernels* const kernels : supported_kernels()) {
    const Folder folder;
    BuildRequest request = request_for(folder, materials_named("RTvRE TLEvR"));
    request.kernels = kernels;
    request.threads = 3;
    generate(request);
    EXPECT_EQ(folder.contents(), expected.folder.contents()) << kernels->name;
  }
}

TEST(JungleValues, ADumpHasEachCountedPositionOnceWithABestMove) {
  BuiltTables built("WDvC");
  for (const Material material : materials_named("RvE CvDP")) {
    generate(request_for(built.folder, {material}));
    std::set<std::string> seen;
    Counts counts;
    dump_material(built.folders, material, 2, [&](std::span<const DumpEntry> entries) {
      for (const auto& [position, value, best] : entries) {
        seen.insert(to_text(position));
        const bool has_move = best.piece != kNoPiece;
        ++*std::array{&counts.loss, has_move ? &counts.draw : &counts.no_move, &counts.win}[value.result];
        counts.longest = std::max(counts.longest, value.plies);
        ASSERT_TRUE(position.material() == material && position.turn() == kWhite);
        ASSERT_EQ(has_move ? built.value(position.after(best)).of_move() : Value{}, value);
      }
    });
    EXPECT_EQ(counts, statistics_of(built.folders, {&material, 1}).counts);
    EXPECT_EQ(seen.size(), material.size() == 2 ? 49U * 60 : 49U * 48 * 47);
  }
}

}  // namespace
}  // namespace antibase::jungle
