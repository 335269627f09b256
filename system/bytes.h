// Numbers as table files hold them: little-endian, of fixed or of varying length.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

namespace antibase::system {

static_assert(std::endian::native == std::endian::little,
              "table files are read and written in the machine's byte order");

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

// Thrown for bytes that do not follow a file's format. The caller knows the file's path, and adds it to the message.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// XXH3, 64 bits.
std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed = 0);

template <class Number>
Number number_at(const std::uint8_t* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof(Number));
  return number;
}

template <class Number>
void append_number(Bytes& bytes, Number number) {
  bytes.resize(bytes.size() + sizeof(Number));
  std::memcpy(&bytes[bytes.size() - sizeof(Number)], &number, sizeof(Number));
}

// Seven bits a byte, the lowest first. The top bit says that more follow.
inline void append_varint(Bytes& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes.push_back(static_cast<std::uint8_t>(number | 0x80));
  bytes.push_back(static_cast<std::uint8_t>(number));
}

// Throws FormatError at the end of the bytes.
class ByteReader {
 public:
  explicit ByteReader(ByteSpan bytes) : rest_(bytes) {}

  std::size_t left() const { return rest_.size(); }

  ByteSpan take(std::size_t size) {
    if (size > rest_.size()) throw FormatError("it ends too soon");
    const ByteSpan taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class Number>
  Number number() {
    return number_at<Number>(take(sizeof(Number)).data());
  }

  std::uint64_t varint(std::uint64_t greatest = ~std::uint64_t{0}) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = number<std::uint8_t>();
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80 && value <= greatest) return value;
      if (byte < 0x80) break;
    }
    throw FormatError("a number is out of range");
  }

 private:
  ByteSpan rest_;
};

}  // namespace antibase::system
