// antibase find --sample. find_test.cpp checks which positions it can give; these tests check how it chooses.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/find/shuffle.h"
#include "core/fen.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

using Counts = std::map<std::string, double>;

// Pearson's test, at a level that an even sample fails less than once in ten thousand times.
testing::AssertionResult is_in_proportion(Counts seen, const Counts& weights) {
  double all_seen = 0;
  double all_weights = 0;
  for (const auto& [name, number] : seen) all_seen += number;
  for (const auto& [name, weight] : weights) all_weights += weight;
  double chi_squared = 0;
  for (const auto& [name, weight] : weights) {
    const double expected = all_seen * weight / all_weights;
    chi_squared += std::pow(seen[name] - expected, 2) / std::max(expected, 1e-9);
  }
  const auto freedom = static_cast<double>(weights.size() - 1);
  if (seen.size() == weights.size() && chi_squared < freedom + (4 * std::sqrt(2 * freedom)) + 9)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "chi squared is " << chi_squared << " for " << testing::PrintToString(seen)
                                     << " against " << testing::PrintToString(weights);
}

class FindSample : public testing::Test {
 protected:
  FindSample() { folder.build({table_named("KvK"), table_named("KvR"), table_named("KvP")}); }

  Finished run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "find");
    return run_program(folder, arguments);
  }

  std::vector<std::string> lines_of(const std::vector<std::string>& arguments) const {
    const Finished outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    std::vector<std::string> lines = split(outcome.output, '\n');
    std::erase(lines, "");
    return lines;
  }

  // By material, side to move and result.
  Counts counts_by_stats(const std::vector<std::string>& materials, const std::vector<std::string>& results) const {
    Counts counts;
    for (const std::string& material : materials) {
      const auto stats = nlohmann::json::parse(run_program(folder, {"stats", material, "--json"}).output);
      for (const std::string& result : results) {
        counts[fmt::format("{} w {}", material, result)] = stats["white"][result];
        counts[fmt::format("{} b {}", material, result)] = stats["black"][result];
      }
    }
    return counts;
  }

  static Counts counts_of(const std::vector<std::string>& lines) {
    Counts counts;
    for (const std::string& line : lines) {
      const std::vector<std::string> quoted = split(line, '"');
      ++counts[quoted.at(3) + ' ' + split(line, ' ').at(1) + ' ' + quoted.at(1)];
    }
    return counts;
  }

  Folder folder;
};

// The tables differ in their symmetries, their like men and the sides that they store. `stats` also counts finished
// games, but none of those is a loss.
TEST_F(FindSample, GivesEachTableSideAndResultTheShareThatStatsCounts) {
  folder.build({table_named("RRvK")});
  const std::vector<std::string> losses =
      lines_of({"KvK", "RvK", "KvP", "PvK", "RRvK", "--result", "loss", "--sample", "8000", "--seed", "1"});
  EXPECT_EQ(std::set(losses.begin(), losses.end()).size(), 8000U);
  EXPECT_TRUE(is_in_proportion(counts_of(losses), counts_by_stats({"KvK", "RvK", "KvP", "PvK", "RRvK"}, {"loss"})));

  // The start of a sample is as even as the whole.
  std::vector<std::string> any = lines_of({"KvK", "KvR", "--sample", "9000", "--seed", "2"});
  any.resize(3000);
  EXPECT_TRUE(is_in_proportion(counts_of(any), counts_by_stats({"KvK", "KvR"}, {"win", "draw", "loss"})));
}

TEST_F(FindSample, PutsAManOnEverySquareAlike) {
  Counts seen;
  for (const std::string& line : lines_of({"KvR", "--sample", "2000", "--seed", "3"}))
    ++seen[square_name(first_square(position_of(line).men(kKing)))];
  Counts even;
  for (const Square square : Squares(kAllSquares)) even[square_name(square)] = 1;
  EXPECT_TRUE(is_in_proportion(seen, even));
}

TEST_F(FindSample, GivesAllThatStatsCountsIfTooFewMatch) {
  const std::vector<std::string> arguments{"KvK", "KvP", "--result", "loss", "--sample", "1000000000", "--seed", "1"};
  EXPECT_EQ(counts_of(lines_of(arguments)), counts_by_stats({"KvK", "KvP"}, {"loss"}));
  EXPECT_TRUE(mentions(run(arguments).errors, "the sample has every match"));
}

TEST_F(FindSample, ItsSeedAloneChoosesIt) {
  const Finished first = run({"--sample", "3000", "--threads", "1"});
  const std::size_t start = first.errors.find("--seed ") + 7;
  const std::string seed = first.errors.substr(start, first.errors.find('.', start) - start);
  const Finished again = run({"--sample", "3000", "--threads", "3", "--seed", seed});
  EXPECT_EQ(std::ranges::count(first.output, '\n'), 3000);
  EXPECT_EQ(again.output, first.output);
  EXPECT_EQ(again.errors, "");
  EXPECT_NE(run({"--sample", "9", "--seed", "1"}).output, run({"--sample", "9", "--seed", "2"}).output);
}

// Users publish seeds, so these must not change with the machine, the compiler or the release. tests/python has them
// too.
TEST_F(FindSample, ASeedGivesTheSamePositionsEverywhere) {
  std::vector<std::string> fens;
  for (const std::string& line : lines_of({"KvR", "KvP", "--sample", "3", "--seed", "7"}))
    fens.push_back(to_fen(position_of(line)));
  EXPECT_EQ(fens, (std::vector<std::string>{"8/8/8/4K3/8/8/7r/8 b - - 0 1", "8/8/8/K7/8/5p2/8/8 w - - 0 1",
                                            "K7/8/8/8/8/4p3/8/8 w - - 0 1"}));
}

TEST_F(FindSample, GivesNothingForSquaresThatNoPositionFits) {
  for (const char* const men : {"Ka1,pa1", "Ka1,Kb2", "pa1", "a1,b1,c1"})
    EXPECT_TRUE(mentions(run({"KvP", "--sample", "5", "--on", men}).errors, "No position matches")) << men;
  EXPECT_EQ(lines_of({"KvP", "--sample", "5", "--on", "Ka1,Ka1,pe4,e4"}).size(), 2U);
}

TEST_F(FindSample, RefusesWhatCannotGoWithIt) {
  for (const auto& [arguments, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--sample", "0"}, "from 1 to 1000000000"},
           {{"--sample", "1000000000000"}, "from 1 to 1000000000"},
           {{"--sample", "5", "--longest"}, "random order"},
           {{"--sample", "5", "--records"}, "random order"},
           {{"--sample", "5", "--limit", "3"}, "leave out --limit"},
           {{"--sample", "5", "--count"}, "--count counts every match"},
           {{"--seed", "5"}, "--seed needs --sample"},
       }) {
    const Finished outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_TRUE(mentions(outcome.errors, cause));
    EXPECT_EQ(outcome.output, "");
  }
}

TEST(Shuffle, OverManySeedsEveryOrderOfFourNumbersIsAsLikely) {
  Counts seen;
  Counts even;
  std::string order = "0123";
  for (bool is_new = true; is_new; is_new = std::ranges::next_permutation(order).found) even[order] = 1;
  for (std::uint64_t seed = 0; seed < 4800; ++seed) {
    const analysis::Shuffle shuffle(order.size(), seed);
    std::ranges::sort(order, {}, [&](char digit) { return shuffle.place_of(digit - '0'); });
    ++seen[order];
  }
  EXPECT_TRUE(is_in_proportion(seen, even));
}

TEST(Shuffle, FindsThePlaceOfANumberAtEveryWidth) {
  for (int bits = 0; bits < 62; ++bits) {
    const std::uint64_t last = std::uint64_t{1} << bits;
    const analysis::Shuffle shuffle(last + 1, bits);
    EXPECT_LT(shuffle.place_of(last), shuffle.size());
    EXPECT_EQ(shuffle.number_at(shuffle.place_of(last)), last);
  }
}

}  // namespace
}  // namespace antibase
