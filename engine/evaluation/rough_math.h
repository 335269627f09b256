// Fast approximations of exp2 and log2, which are linear between powers of 2. Unlike the standard functions, they round
// the same way on every machine.
#pragma once

#include <bit>
#include <cstdint>

namespace antibase::engine {

inline float rough_exp2(float power) {
  return std::bit_cast<float>(static_cast<std::int32_t>((power + 127) * 0x1p23F));
}

inline float rough_log2(float number) {
  return (static_cast<float>(std::bit_cast<std::int32_t>(number)) * 0x1p-23F) - 127;
}

}  // namespace antibase::engine
