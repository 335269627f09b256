#include "engine/evaluation/weights.h"

#include <zstd.h>

#include <bit>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "data/weights.h"

namespace antibase::engine {

static_assert(std::has_unique_object_representations_v<Weights> && std::endian::native == std::endian::little);

namespace {

std::unique_ptr<const Weights> unpacked(std::span<const char> frame) {
  auto weights = std::make_unique<Weights>();
  // This is checked at run time, since the tuner must still build after the network's shape has changed.
  if (ZSTD_decompress(weights.get(), sizeof(Weights), frame.data(), frame.size()) != sizeof(Weights))
    throw std::logic_error("a file of data/weights does not fit the network");
  return weights;
}

template <int kFamily>
const Weights& weights_of_family() {
  static const std::unique_ptr<const Weights> weights = unpacked(data::kWeights[kFamily]);
  return *weights;
}

}  // namespace

const Weights& standard_weights(const Rules& rules) {
  constexpr std::array kReaders{weights_of_family<0>, weights_of_family<1>, weights_of_family<2>};
  static_assert(kReaders.size() == kFamilies.size());
  return kReaders[family_of(rules)]();
}

}  // namespace antibase::engine
