#include "jungle/tables/verify.h"
#include "tests/jungle/built_tables.h"

namespace antibase::jungle {
namespace {

TEST(JungleThreads, ShareOneTableAndSeveralAndWriteTheBytesOfOneThread) {
  const BuiltTables expected("RCvTE");
  const Folder folder;
  BuildRequest request = request_for(folder, materials_named("RCvTE"));
  request.threads = 6;
  generate(request);
  EXPECT_EQ(folder.contents(), expected.folder.contents());
  const CheckReport report =
      check_tables({.folders = request.folders, .materials = materials_named("RCvT"), .is_deep = true, .threads = 6});
  EXPECT_EQ(report.sound_tables, 1U);
}

}  // namespace
}  // namespace antibase::jungle
