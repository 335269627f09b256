#include "probe/block_cache.h"

#include "tests/support/testing.h"

namespace antibase::probe {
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

TEST(SharedSlot, AnswersOnlyForTheBlockThatItHolds) {
  BlockCache cache(BlockCache::kLeastBytes);
  BlockSlot slot;
  EXPECT_EQ(cache.value(slot, {}, 0), std::nullopt);
  DecodedBlock block;
  block.assign(PlaneBlock::constant(kWonBit));
  cache.offer(slot, block, 7);
  EXPECT_EQ(cache.value(slot, {}, 7), kWonBit);
  EXPECT_EQ(cache.value(slot, {}, 8), std::nullopt);
  slot.set_constant(8, kLostBit);
  EXPECT_EQ(cache.value(slot, {}, 7), std::nullopt);
  EXPECT_EQ(cache.value(slot, {}, 8), kLostBit);
}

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
}  // namespace antibase::probe
