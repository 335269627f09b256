// The memory and the scratch space that plans give the stream solver.
#include "generator/plan/choice.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

BuildRequest without_dtw(const Folder& folder, std::vector<probe::TableId> tables) {
  BuildRequest request = folder.request(std::move(tables));
  request.metrics = {probe::Metric::kDtz};
  return request;
}

void expect_accepted(BuildRequest request, int gibibytes) {
  request.threads = 1;
  request.memory_bytes = std::uint64_t{1 << 30} * gibibytes;
  const Plan plan = make_plan(request);
  EXPECT_NO_THROW(check_memory(plan));
  EXPECT_LE(plan.peak_memory_bytes, request.memory_bytes);
}

std::vector<probe::TableId> without_pawns(int men) {
  std::vector<probe::TableId> tables = tables_up_to(men, kAntichess, {});
  std::erase_if(tables, [](const probe::TableId& table) { return table.material.pawns() > 0; });
  return tables;
}

TEST(StreamPlan, AcceptsEveryTableWithNoPawnOfSixMenInAGibibyteAndOfSevenInTwenty) {
  const Folder folder;
  expect_accepted(without_dtw(folder, without_pawns(6)), 1);
  expect_accepted(without_dtw(folder, without_pawns(7)), 20);
}

TEST(StreamPlan, AcceptsEveryTableOfSixMenInThreeGibibytesAndAllButTwoInEightWithDtw) {
  const Folder folder;
  expect_accepted(without_dtw(folder, tables_up_to(6, kAntichess, {})), 3);
  std::vector<probe::TableId> tables = tables_up_to(6, kAntichess, {});
  const std::vector<probe::TableId> larger{table_named("PPPPvPP"), table_named("PPPPPvP")};
  std::erase_if(tables, [&](const probe::TableId& table) { return std::ranges::count(larger, table) > 0; });
  expect_accepted(folder.request(tables), 8);
  expect_accepted(folder.request(larger), 11);
}

TEST(StreamPlan, AcceptsEveryTableOfSevenMenInSixtyFourGibibytes) {
  const Folder folder;
  expect_accepted(without_dtw(folder, tables_up_to(7, kAntichess, {})), 64);
}

TEST(StreamPlan, WhatFitsDoesNotDependOnTheThreadsAskedFor) {
  const Folder folder;
  BuildRequest request = without_dtw(folder, {table_named("KQRBvQRN"), table_named("KQRvQRN")});
  request.memory_bytes = std::uint64_t{1} << 30;
  request.threads = 64;
  const BuildRequest fitting = what_fits(make_plan(request));
  EXPECT_EQ(fitting.tables, std::vector{table_named("KQRvQRN")});
  EXPECT_GT(make_plan(fitting).request.threads, 2);
}

TEST(StreamPlan, PricesScratchOnlyForWhatDoesNotFit) {
  const Folder folder;
  BuildRequest request = without_dtw(folder, {table_named("KBNNNvK")});
  EXPECT_EQ(make_plan(request).scratch_bytes, 0U);
  request.memory_bytes = make_plan(request).least_memory_bytes();
  EXPECT_GT(make_plan(request).scratch_bytes, std::uint64_t{100} << 20);
}

}  // namespace
}  // namespace antibase::generator
