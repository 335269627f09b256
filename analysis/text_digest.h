// A short name for a text, which in practice no other text has.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "probe/format/bytes.h"

namespace antibase::analysis {

// It has 32 hexadecimal digits.
inline std::string text_digest(std::string_view text) {
  const probe::ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  return fmt::format("{:016x}{:016x}", probe::checksum(bytes, 1), probe::checksum(bytes, 2));
}

}  // namespace antibase::analysis
