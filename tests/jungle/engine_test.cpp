#include "tests/jungle/built_tables.h"
#include "tests/jungle/trials.h"

namespace antibase::jungle {
namespace {

constexpr std::size_t kSmallHashBytes = std::size_t{1} << 20;

Player engine_player(Engine& engine, std::uint64_t nodes) {
  return [&engine, nodes](const Game& game) { return engine.choose(game, {.nodes = nodes}).move; };
}

// The engine has no tables, and keeps its hash table through each game. Drawn games are full of repetitions and
// transpositions, which is where a hash table goes wrong.
TEST(JungleEngine, ItsHashTableNeverTurnsADrawIntoAWin) {
  const std::vector<Material> materials = materials_named("RvE TvL CTvE RCvRE CLvTE");
  BuiltTables built(materials);
  Tables none({}, 0);
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 1));
  std::array<int, 3> searched{};
  int proofs = 0;
  for (std::uint64_t number = 0; number < setting("ANTIBASE_GAMES", 40); ++number) {
    Engine engine(none, number % 4 < 2 ? kSmallHashBytes : 1'000);
    const Player checked = [&](const Game& game) {
      const Choice choice = engine.choose(game, {.nodes = 100 + (random() % 20'000)});
      const Value truth = built.value(game.position());
      ++searched[truth.result];
      // A game's own repetitions can only take a win away, or make it longer.
      if (choice.proved) {
        ++proofs;
        EXPECT_TRUE(choice.proved->result == truth.result && choice.proved->plies >= truth.plies) << to_text(game);
        EXPECT_EQ(built.value(game.position().after(choice.move)).of_move().result, truth.result) << to_text(game);
      }
      return choice.move;
    };
    Position start = random_position(materials[number % materials.size()], random);
    while ((built.value(start).result == Value::kDraw) != (number % 2 == 0))
      start = random_position(start.material(), random);
    Game game(start);
    play_out(game, {checked, checked}, 30);
  }
  EXPECT_GT(searched[Value::kDraw], 20);
  EXPECT_GT(proofs, 10);
}

TEST(JungleEngine, WinsAHundredWonEndingsAgainstTheBestDefenceInTheFewestPlies) {
  const std::vector<Material> materials = materials_named("RTvCE CWvCW LEvRT CvRWT");
  BuiltTables built(materials);
  Engine engine(built.tables, kSmallHashBytes);
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 1));
  for (int won = 0; won < 100;) {
    Game game(random_position(materials[won % materials.size()], random));
    const Value value = built.value(game.position());
    if (value.result != Value::kWin || value.plies < 15) continue;
    std::array players{engine_player(engine, 1'000), table_player(built.tables)};
    const Side winner = game.position().turn();
    if (winner == kBlack) std::swap(players[0], players[1]);
    ASSERT_EQ(play_out(game, players), winner == kWhite ? 1 : -1) << to_text(game);
    ASSERT_EQ(static_cast<int>(game.moves().size()), value.plies) << to_text(game);
    ++won;
  }
}

TEST(JungleEngine, SeesIntoTheTablesFromBeyondThem) {
  BuiltTables built("RTvCE");
  Tables none({}, 0);
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 1));
  int proofs_without_tables = 0;
  for (int found = 0; found < 20;) {
    const Game game(random_position(Material::parse("RTvCWE"), random));
    const Verdict verdict = built.tables.verdict(game.position());
    const Value by_capture = verdict.moves.empty() ? Value{} : verdict.moves[0].value.value_or(Value{});
    if (by_capture.result != Value::kWin || by_capture.plies < 25) continue;
    const Value proved = Engine(built.tables, kSmallHashBytes).choose(game, {.nodes = 1'000}).proved.value_or(Value{});
    EXPECT_GE(proved.rank(), by_capture.rank()) << to_text(game);
    proofs_without_tables += Engine(none, kSmallHashBytes).choose(game, {.nodes = 1'000}).proved ? 1 : 0;
    ++found;
  }
  EXPECT_LT(proofs_without_tables, 5);
}

TEST(JungleEngine, AvoidsAThirdOccurrenceWhenItWinsAndSeeksOneWhenItLoses) {
  BuiltTables built("EvC");
  Engine engine(built.tables, kSmallHashBytes);
  // Ef9 is the one quickest win, and would bring a position about for the third time.
  Game winning = read_game(to_text(placed("Ef9 ca6", kBlack)) + " moves ca5 Eg9 ca6 Ef9 ca5 Eg9 ca6");
  ASSERT_EQ(to_text(table_player(built.tables)(winning)), "Ef9");
  EXPECT_EQ(play_out(winning, {engine_player(engine, 20'000), engine_player(engine, 20'000)}), 1) << to_text(winning);

  const Game losing = read_game(to_text(placed("Eg9 ca6")) + " moves Ef9 ca5 Eg9 ca6 Ef9 ca5 Eg9");
  const Choice choice = engine.choose(losing, {.nodes = 20'000});
  EXPECT_EQ(to_text(choice.move), "ca6");
  EXPECT_EQ(choice.proved, std::nullopt);
}

// The tables have a win in both, but the defender can bring about a third occurrence.
TEST(JungleEngine, AnnouncesNoWinThatTheGamesRepetitionsHaveSpoilt) {
  BuiltTables built("DvC");
  for (const std::string& text : {to_text(placed("Dd8 cf1")) + " moves De8 ce1 Dd8 cf1 Dd7 cf2",
                                  to_text(placed("Dd4 cg8")) + " moves Dd3 cg7 Dd4 cg8 Dd3 cg7 Dd2 cg8"}) {
    const Game game = read_game(text);
    ASSERT_EQ(built.value(game.position()).result, Value::kWin);
    for (const std::uint64_t nodes : {1, 1'000, 100'000}) {
      const Choice choice = Engine(built.tables, kSmallHashBytes).choose(game, {.nodes = nodes});
      EXPECT_EQ(choice.proved, std::nullopt) << text;
    }
  }
}

TEST(JungleEngine, BeatsItselfWithATenthOfTheNodes) {
  Tables none({}, 0);
  Engine strong(none, kSmallHashBytes);
  Engine weak(none, kSmallHashBytes);
  const auto [wins, draws, losses] = play_match(engine_player(strong, 10'000), engine_player(weak, 1'000), 10, 1);
  EXPECT_GE(wins, 12);
  EXPECT_LE(losses, 3);
}

}  // namespace
}  // namespace antibase::jungle
