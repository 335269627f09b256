// A short name for a text, which in practice no other text has.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "system/bytes.h"

namespace antibase::analysis {

// It has 32 hexadecimal digits.
inline std::string text_digest(std::string_view text) {
  const system::ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  return fmt::format("{:016x}{:016x}", system::checksum(bytes, 1), system::checksum(bytes, 2));
}

}  // namespace antibase::analysis
