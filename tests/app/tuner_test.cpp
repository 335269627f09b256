// antibase-tune
#include "engine/evaluation/weights.h"
#include "system/child_process.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

// Its output is no text, so the weights are read from the draft, which ends as the same.
std::string tuned_weights(std::vector<std::string> arguments) {
  const Folder folder;
  arguments.insert(arguments.begin(), ANTIBASE_PROGRAM "-tune");
  arguments.push_back("draft=" + folder.name() + "/draft");
  system::ChildProcess tuner(arguments);
  message_of<system::ProcessEnded>([&] {
    while (tuner.read_line(system::deadline_in(std::chrono::minutes(5)))) {
    }
  });
  return read_file(folder.path() / "draft");
}

TEST(Tuner, ItGivesTheSameWeightsOnAnyNumberOfThreads) {
  const std::string weights = tuned_weights({"antichess", "50", "1"});
  EXPECT_EQ(weights.size(), sizeof(engine::Weights));
  EXPECT_TRUE(weights == tuned_weights({"antichess", "50", "3"}));
}

TEST(Tuner, ItGoesOnFromTheWeightsThatItIsGiven) {
  const std::filesystem::path start = source_path("../data/weights/losers.bin");
  const std::string bytes = tuned_weights({"losers", "25", "1", "from=" + start.string()});
  ASSERT_EQ(bytes.size(), sizeof(engine::Weights));
  EXPECT_FALSE(bytes == read_file(start));
  const auto weights = std::make_unique<engine::Weights>();
  std::ranges::copy(bytes, reinterpret_cast<char*>(weights.get()));
  const engine::Weights& standard = engine::standard_weights(rules_named("losers"));
  int greatest_change = 0;
  for (int place = 0; place < engine::network::kSize; ++place)
    greatest_change = std::max(greatest_change, std::abs(weights->numbers[place] - standard.numbers[place]));
  EXPECT_LT(greatest_change, engine::network::kOne / 16);
}

TEST(Tuner, RefiningChangesFewerOfTheWeightsThanTrainingDoes) {
  const std::filesystem::path start = source_path("../data/weights/losers.bin");
  const auto bytes_changed = [before = read_file(start)](const std::string& after) {
    EXPECT_EQ(after.size(), before.size());
    std::size_t changed = 0;
    for (std::size_t place = 0; place < std::min(after.size(), before.size()); ++place)
      changed += after[place] != before[place] ? 1 : 0;
    return changed;
  };
  const std::size_t refined =
      bytes_changed(tuned_weights({"losers", "25", "1", "from=" + start.string(), "refine=60"}));
  EXPECT_GT(refined, 0U);
  EXPECT_LT(refined, bytes_changed(tuned_weights({"losers", "25", "1", "from=" + start.string()})));
}

}  // namespace
}  // namespace antibase
