#include "probe/block_cache.h"

#include "tests/support/testing.h"

namespace antibase {
namespace {

class FullCache : public testing::Test {
 protected:
  FullCache() {
    block.assign(PlaneBlock::constant(kWonBit));
    block.words.resize(256);
    while (cache.used_bytes() < BlockCache::kLeastBytes) miss_another();
  }

  void miss_another() {
    BlockSlot slot;
    cache.offer(slot, block);
  }

  bool holds(const BlockSlot& slot) const { return cache.value(slot, {}) == kWonBit; }

  BlockCache cache{BlockCache::kLeastBytes};
  DecodedBlock block;
};

TEST_F(FullCache, TakesABlockThatIsMissedTwiceAndKeepsItThroughStrayProbes) {
  BlockSlot slot;
  cache.offer(slot, block);
  EXPECT_FALSE(holds(slot));
  cache.offer(slot, block);
  EXPECT_TRUE(holds(slot));
  // These would go round the ring twenty times.
  for (int stray = 0; stray < 10'000; ++stray) miss_another();
  EXPECT_TRUE(holds(slot));
}

TEST_F(FullCache, TurnsAwayABlockWhoseMissesAreFarApart) {
  BlockSlot slot;
  cache.offer(slot, block);
  for (int stray = 0; stray < 10'000; ++stray) miss_another();
  cache.offer(slot, block);
  EXPECT_FALSE(holds(slot));
}

}  // namespace
}  // namespace antibase
