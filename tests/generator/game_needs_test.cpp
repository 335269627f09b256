#include "generator/plan/game_needs.h"

#include "core/fen.h"
#include "core/random_position.h"
#include "probe/dependencies.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

constexpr std::string_view kLayout = "8/8/U6D/5S2/2S5/D6U/8/8";
constexpr std::string_view kRookAgainstTwo = "4k3/1nb5/U6D/5S2/2S5/D6U/6R1/4K3 w";

TEST(GameNeeds, EveryTableThatAGameEntersMayAriseFromAllBeforeIt) {
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  int entered = 0;
  for (int game = 0; game < 400; ++game) {
    std::vector<Position> earlier;
    for (std::optional<Position> position = random_ending(rules_named("mit2007"), parse_board(kLayout), 6, random);
         position && earlier.size() < 60; position = after_random_moves(*position, 1, random)) {
      earlier.push_back(*position);
      if (position->halfmove_clock() > 0) continue;
      ++entered;
      for (const Position& before : earlier)
        ASSERT_TRUE(may_arise(probe::table_of(*position), before)) << to_fen(before) << " to " << to_fen(*position);
    }
  }
  EXPECT_GT(entered, 500);
}

TEST(GameNeeds, WhatIsGoneCannotArise) {
  const Position position = position_of("4k3/1nb5/7D/5S2/8/8/6R1/4K3 w", "mit2007");
  EXPECT_TRUE(may_arise(table_named("KRvKN", "mit2007", "8/8/7D/8/8/8/8/8"), position));
  EXPECT_FALSE(may_arise(table_named("KRvKN", "mit2007", "8/8/U7/8/8/8/8/8"), position));
  EXPECT_FALSE(may_arise(table_named("KQvKN", "mit2007"), position));
  EXPECT_FALSE(may_arise(table_named("KRRvKN", "mit2007", "8/8/8/5S2/8/8/8/8"), position));
  EXPECT_FALSE(may_arise(table_named("KRvKN", "losers"), position));
}

TEST(GameNeeds, TheLikelyTablesMayAllAriseAndAreBuiltFromTheBottomUp) {
  const Position position = position_of(kRookAgainstTwo, "mit2007");
  const TableWeights weights = likely_tables(position, 4);
  EXPECT_GT(weights.at(table_named("KRvKN", "mit2007", kLayout)), weights.at(table_named("KRvKN", "mit2007")));
  std::set<probe::TableId> built;
  for (std::vector<probe::TableId> next; !(next = next_tables(weights, built, 4, 1)).empty();) {
    for (const probe::TableId& table : next) {
      EXPECT_TRUE(may_arise(table, position)) << table.description();
      for (const probe::TableId& below : probe::dependencies(table, 4))
        ASSERT_TRUE(built.contains(below)) << table.description();
      ASSERT_TRUE(built.insert(table).second);
    }
  }
  for (const auto& [table, weight] : weights) EXPECT_TRUE(built.contains(table));
}

}  // namespace
}  // namespace antibase::generator
