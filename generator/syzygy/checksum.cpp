#include "generator/syzygy/checksum.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace antibase::generator::syzygy {
namespace {

using Word = std::uint64_t;
using WordPair = std::pair<Word, Word>;

constexpr Word kPrime0 = 0xC3A5C85C97CB3127;
constexpr Word kPrime1 = 0xB492B66FBE98F273;
constexpr Word kPrime3 = 0xC949D7C7509E6557;

// [n][byte]: the CRC-32C of that byte followed by n zero bytes.
constexpr auto kCrcOfBytes = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int step = 0; step < 8; ++step) crc = (crc >> 1) ^ ((crc & 1) * 0x82F63B78);
      table[byte] = crc;
    }
  }
  return tables;
}();

Word crc_with(Word crc, Word word) {
  word ^= crc;
  Word next = 0;
  for (int place = 0; place < 8; ++place) next ^= kCrcOfBytes[7 - place][(word >> (8 * place)) & 0xFF];
  return next;
}

Word word_at(system::ByteSpan bytes, std::size_t number) { return system::number_at<Word>(&bytes[8 * number]); }
Word folded(Word word) { return word ^ (word >> 47); }

Word mixed(Word low, Word high) {
  constexpr Word kMultiplier = 0x9DDFEA08EB382D69;
  return folded((high ^ folded((low ^ high) * kMultiplier)) * kMultiplier) * kMultiplier;
}

// The state of CityHashCrc256: a ring of six words, five of which feed a CRC each.
struct CrcRing {
  static constexpr std::size_t kStepBytes = 40;

  std::array<Word, 6> words;
  std::array<Word, 5> crcs;

  void step(system::ByteSpan bytes, bool multiplies) {
    constexpr std::array kRotations{41, 27, 41, 33, 25};
    const Word first = words[0];
    for (std::size_t place = 0; place < crcs.size(); ++place) {
      const Word next = words[place + 1];
      words[place] = word_at(bytes, place) + (multiplies ? std::rotr(next, kRotations[place]) * kPrime0
                                                         : std::rotr(next, kRotations[place] ^ 1));
      crcs[place] = crc_with(crcs[place], words[place]);
    }
    words[5] = first;
  }
};

std::array<Word, 4> city_hash_256(system::ByteSpan bytes) {
  constexpr std::size_t kRoundBytes = 6 * CrcRing::kStepBytes;
  std::array<std::uint8_t, kRoundBytes> padded{};
  Word seed = 0;
  if (bytes.size() < kRoundBytes) {
    seed = ~static_cast<std::uint32_t>(bytes.size());
    std::ranges::copy(bytes, padded.begin());
    bytes = padded;
  }
  const Word size = bytes.size();
  const Word first = mixed(word_at(bytes, 12) + kPrime0, size);
  const Word second = (word_at(bytes, 15) * kPrime0) + size;
  CrcRing ring{{word_at(bytes, 7) + kPrime0, word_at(bytes, 12) + kPrime0, first, second, word_at(bytes, 23) + seed,
                first + second},
               {seed}};
  // In whole rounds only every second step multiplies. The last step may overlap the one before.
  const std::size_t steps_of_rounds = size / kRoundBytes * 6;
  for (std::size_t step = 0; step * CrcRing::kStepBytes < size; ++step) {
    ring.step(bytes.subspan(std::min(step * CrcRing::kStepBytes, size - CrcRing::kStepBytes)),
              step % 2 == 1 || step >= steps_of_rounds);
  }

  const auto& [words, crcs] = ring;
  const Word low_crcs = crcs[2] + (crcs[1] << 32);
  const Word high_crcs = crcs[4] + (crcs[3] << 32);
  const std::array ends{mixed(words[0], high_crcs), words[1] + low_crcs, mixed(words[2], crcs[0]) + crcs[3],
                        mixed(words[3], words[4] + first)};
  const Word outer = mixed(ends[0], ends[3]) + high_crcs + words[4];
  const Word inner = mixed(ends[1], ends[2]) + ends[0];
  const Word tail = mixed(high_crcs + words[4], crcs[3] + mixed(low_crcs, words[5])) + ends[2];
  std::array<Word, 4> hash{outer + inner + tail + low_crcs};
  Word carried = (folded((ends[0] + tail) * kPrime0) * kPrime0) + ends[1];
  hash[1] = second + carried + hash[0];
  carried = (folded(carried * kPrime0) * kPrime0) + ends[2];
  hash[2] = carried + hash[1];
  hash[3] = (folded((carried + outer) * kPrime0) * kPrime0) + hash[2];
  return hash;
}

// CityHash128WithSeed below 128 bytes. The length is a multiple of 16.
Checksum hash_of_few(system::ByteSpan bytes, WordPair seed) {
  const std::size_t words = bytes.size() / 8;
  const Word last = word_at(bytes, words - 1);
  std::array<Word, 2> lanes{};
  std::array<Word, 2> sums{seed.second, 0};
  if (words == 2) {
    lanes = {folded(seed.first * kPrime1) * kPrime1,
             (seed.second * kPrime1) + (mixed(word_at(bytes, 0), std::rotr(last + 16, 16)) ^ last)};
    sums[1] = folded(lanes[0] + word_at(bytes, 0));
  } else {
    lanes[1] = mixed(last + kPrime1, seed.first);
    sums[1] = mixed(seed.second + bytes.size(), lanes[1] + word_at(bytes, words - 2));
    lanes[0] = seed.first + sums[1];
  }
  for (std::size_t number = 0; number + 2 < words; ++number) {
    Word& lane = lanes[number % 2];
    lane = (lane ^ (folded(word_at(bytes, number) * kPrime1) * kPrime1)) * kPrime1;
    sums[number % 2] ^= lane;
  }
  const Word low = mixed(lanes[0], lanes[1]);
  const Word high = mixed(sums[1], sums[0]);
  return {low ^ high, mixed(high, low)};
}

// Stirs four words into a pair.
WordPair stirred(system::ByteSpan bytes, WordPair pair) {
  const Word start = pair.first + word_at(bytes, 0);
  const Word sum = start + word_at(bytes, 1) + word_at(bytes, 2);
  return {sum + word_at(bytes, 3), std::rotr(pair.second + start + word_at(bytes, 3), 21) + std::rotr(sum, 44) + start};
}

// CityHash128WithSeed from 128 bytes on. The letters are those of the algorithm's description.
Checksum hash_of_many(system::ByteSpan bytes, WordPair seed) {
  auto [x, y] = seed;
  Word z = bytes.size() * kPrime1;
  WordPair v{(std::rotr(y ^ kPrime1, 49) * kPrime1) + word_at(bytes, 0), 0};
  v.second = (std::rotr(v.first, 42) * kPrime1) + word_at(bytes, 1);
  WordPair w{(std::rotr(y + z, 35) * kPrime1) + x, std::rotr(x + word_at(bytes, 11), 53) * kPrime1};
  const std::size_t whole = bytes.size() / 128 * 128;
  for (std::size_t offset = 0; offset < whole; offset += 64) {
    const system::ByteSpan line = bytes.subspan(offset);
    const Word next_z = (std::rotr(x + y + v.first + word_at(line, 1), 37) * kPrime1) ^ w.second;
    y = (std::rotr(y + v.second + word_at(line, 6), 42) * kPrime1) + v.first + word_at(line, 5);
    x = std::rotr(z + w.first, 33) * kPrime1;
    z = next_z;
    v = stirred(line, {v.second * kPrime1, z + w.first});
    w = stirred(line.subspan(32), {x + w.second, y + word_at(line, 2)});
  }
  x += std::rotr(v.first + z, 49) * kPrime0;
  z += std::rotr(w.first, 37) * kPrime0;
  // The rest is taken from its end backwards.
  for (std::size_t end = bytes.size(); end > whole; end -= 32) {
    const system::ByteSpan part = bytes.subspan(end - 32);
    y = (std::rotr(x + y, 42) * kPrime0) + v.second;
    w.first += word_at(part, 2);
    x = (x * kPrime0) + w.first;
    z += w.second + word_at(part, 0);
    w.second += v.first;
    v = stirred(part, {v.first + z, v.second});
  }
  x = mixed(x, v.first);
  y = mixed(y + z, w.first);
  return {mixed(x + v.second, w.second) + y, mixed(x + w.second, y + v.second)};
}

}  // namespace

Checksum city_hash_128(system::ByteSpan bytes) {
  if (bytes.size() > 900) {
    const std::array<Word, 4> hash = city_hash_256(bytes);
    return {hash[2], hash[3]};
  }
  const WordPair seed{word_at(bytes, 0) ^ kPrime3, word_at(bytes, 1)};
  const system::ByteSpan rest = bytes.subspan(16);
  return rest.size() < 128 ? hash_of_few(rest, seed) : hash_of_many(rest, seed);
}

Checksum checksum_of(std::uint64_t size, const std::function<void(std::uint64_t, std::span<std::uint8_t>)>& read) {
  system::Bytes chunk;
  system::Bytes hashes;
  for (std::uint64_t offset = 0; offset < size; offset += chunk.size()) {
    chunk.resize(std::min<std::uint64_t>(size - offset, kChecksumChunkBytes));
    read(offset, chunk);
    system::append_number(hashes, city_hash_256(chunk));
  }
  return city_hash_128(hashes);
}

}  // namespace antibase::generator::syzygy
