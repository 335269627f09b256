// The checksum that ends a Syzygy file. It is built from the CRC variants of Google's CityHash 1.0.3, which no library
// on our systems has. Only the lengths that a file can need are supported.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "system/bytes.h"

namespace antibase::generator::syzygy {

using Checksum = std::array<std::uint64_t, 2>;

// A file is hashed in chunks of this size, and then the chunks' hashes are hashed.
inline constexpr std::size_t kChecksumChunkBytes = std::size_t{1} << 24;

// The checksum of `size` bytes, which must be a positive multiple of 64. `read` fills a buffer from an offset.
Checksum checksum_of(std::uint64_t size, const std::function<void(std::uint64_t, std::span<std::uint8_t>)>& read);

// CityHashCrc128, which is the second step. The length must be a positive multiple of 32.
Checksum city_hash_128(system::ByteSpan bytes);

}  // namespace antibase::generator::syzygy
