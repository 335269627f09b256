#include "probe/proofs/proof_format.h"

#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "probe/format/table_id.h"

namespace antibase::probe {
namespace {

constexpr std::string_view kProofMagic = "ANTIPROF";

// A claim's first byte is the dtz of a win, or that of a loss plus kLossCode, or one of the four after those. Only
// the root of a part may have the last, which claims nothing.
constexpr int kLossCode = kFiftyMovePlies;
constexpr int kOpenCode = (2 * kFiftyMovePlies) + 1;
constexpr std::array<std::pair<Result, Result>, 4> kOpenBounds{{{Result::kDraw, Result::kDraw},
                                                                {Result::kDraw, Result::kWin},
                                                                {Result::kLoss, Result::kDraw},
                                                                {Result::kLoss, Result::kWin}}};

// In the index, this comes before a list of tables. No segment starts with it, since none is empty.
constexpr std::uint64_t kTablesMark = 0;

void append_claim(system::Bytes& bytes, const Claim& claim) {
  const auto open = std::ranges::find(kOpenBounds, std::pair(claim.least, claim.most)) - kOpenBounds.begin();
  const int decisive = claim.dtz + (claim.least == Result::kLoss ? kLossCode : 0);
  bytes.push_back(static_cast<std::uint8_t>(claim.is_decisive() ? decisive : kOpenCode + open));
  bytes.push_back(claim.size);
  if (claim.has_move()) system::append_number(bytes, claim.move.code());
}

Claim read_claim(system::ByteReader& reader) {
  const int code = reader.number<std::uint8_t>();
  if (code == 0 || code >= kOpenCode + std::ssize(kOpenBounds))
    throw system::FormatError("a claim is of no known kind");
  Claim claim{.size = reader.number<std::uint8_t>()};
  if (code >= kOpenCode) {
    std::tie(claim.least, claim.most) = kOpenBounds[code - kOpenCode];
  } else {
    claim.least = claim.most = code > kLossCode ? Result::kLoss : Result::kWin;
    claim.dtz = static_cast<std::uint8_t>(code > kLossCode ? code - kLossCode : code);
  }
  if (claim.has_move()) claim.move = Move::of_code(reader.number<std::uint16_t>());
  return claim;
}

void append_changes(system::Bytes& bytes, const PackedPosition& before, const PackedPosition& position) {
  const Bitboard changed = position.differences(before);
  bytes.push_back(static_cast<std::uint8_t>(count(changed)));
  for (const Square square : Squares(changed)) {
    bytes.insert(bytes.end(), {square, static_cast<std::uint8_t>(position.content(square))});
  }
  system::append_varint(bytes, position.rights);
}

// Gives the next position, which must come later in the order.
PackedPosition read_changes(system::ByteReader& reader, const PackedPosition& before) {
  PackedPosition position = before;
  for (auto changes = reader.varint(kSquares); changes > 0; --changes) {
    const Square square = square_numbered(static_cast<int>(reader.varint(kSquares - 1)));
    position.set_content(square, static_cast<unsigned>(reader.varint(15)));
  }
  position.rights = static_cast<std::uint16_t>(reader.varint(UINT16_MAX));
  if (!(before < position)) throw system::FormatError("its positions are out of order");
  return position;
}

void append_counted_text(system::Bytes& bytes, std::string_view text) {
  system::append_varint(bytes, text.size());
  bytes.insert(bytes.end(), text.begin(), text.end());
}

std::string read_counted_text(system::ByteReader& reader) {
  const system::ByteSpan text = reader.take(reader.varint(kLongestFen));
  return {text.begin(), text.end()};
}

Position read_root(system::ByteReader& reader) try {
  const Rules& rules = rules_named(read_counted_text(reader));
  return parse_fen(read_counted_text(reader), rules);
} catch (const InputError&) {
  throw system::FormatError("its root is no position");
}

}  // namespace

system::Bytes encode_proof_header(const ProofFrame& index, std::uint64_t version) {
  system::Bytes bytes(kProofMagic.begin(), kProofMagic.end());
  for (const std::uint64_t field : {version, index.offset, index.bytes, index.checksum}) {
    system::append_number(bytes, field);
  }
  system::append_number(bytes, system::checksum(bytes));
  return bytes;
}

ProofFrame decode_proof_header(system::ByteSpan bytes, const std::filesystem::path& file) {
  system::ByteReader reader(bytes);
  if (!std::ranges::equal(reader.take(kProofMagic.size()), kProofMagic)) {
    throw FileError::damaged(file, "it does not start as a proof does");
  }
  const auto field = [&reader] { return reader.number<std::uint64_t>(); };
  const std::uint64_t version = field();
  const ProofFrame index{field(), field(), field()};
  // Every version of the format has this checksum in this place, which tells a newer file from a damaged one.
  if (field() != system::checksum(bytes.first(kProofHeaderBytes - sizeof(std::uint64_t))) || version == 0) {
    throw FileError::damaged(file, "its header fails its checksum");
  }
  if (version > kProofFormatVersion) throw FileError::newer(file, version, kProofFormatVersion);
  return index;
}

system::Bytes encode_proof_index(const ProofIndex& index) {
  system::Bytes bytes;
  append_counted_text(bytes, index.root.rules().name);
  append_counted_text(bytes, to_fen(index.root));
  append_claim(bytes, index.claim);
  system::append_varint(bytes, index.positions);
  system::append_varint(bytes, index.most_table_men);
  if (index.tables) {
    system::append_varint(bytes, kTablesMark);
    system::append_varint(bytes, index.tables->size());
    for (const std::string& table : *index.tables) append_counted_text(bytes, table);
  }
  for (const ProofSegment& segment : index.segments) {
    system::append_varint(bytes, segment.size());
    PackedPosition before;
    for (const ProofBlock& block : segment) {
      system::append_varint(bytes, block.frame.bytes);
      system::append_number(bytes, block.frame.checksum);
      append_changes(bytes, std::exchange(before, block.first), block.first);
    }
  }
  return bytes;
}

ProofIndex decode_proof_index(system::ByteSpan bytes) {
  system::ByteReader reader(bytes);
  ProofIndex index{read_root(reader), read_claim(reader), reader.varint(), static_cast<int>(reader.varint(kMostMen))};
  if (system::ByteReader ahead = reader; ahead.varint() == kTablesMark) {
    reader = ahead;
    std::vector<std::string>& tables = index.tables.emplace();
    for (auto left = reader.varint(); left > 0; --left) tables.push_back(read_counted_text(reader));
  }
  std::uint64_t offset = kProofHeaderBytes;
  while (reader.left() > 0 || index.segments.empty()) {
    ProofSegment& segment = index.segments.emplace_back();
    PackedPosition first;
    for (auto blocks = reader.varint(); blocks > 0; --blocks) {
      const ProofFrame frame{offset, reader.varint(2 * kMostProofBlockBytes), reader.number<std::uint64_t>()};
      first = read_changes(reader, first);
      segment.push_back({frame, first});
      offset += frame.bytes;
    }
    if (segment.empty()) throw system::FormatError("a segment is empty");
  }
  return index;
}

system::Bytes encode_proof_block(std::span<const ProofEntry> entries) {
  system::Bytes bytes;
  PackedPosition before;
  for (const ProofEntry& entry : entries) {
    append_changes(bytes, std::exchange(before, entry.position), entry.position);
    append_claim(bytes, entry.claim);
  }
  return bytes;
}

std::vector<ProofEntry> decode_proof_block(system::ByteSpan bytes) {
  system::ByteReader reader(bytes);
  std::vector<ProofEntry> entries;
  PackedPosition position;
  while (reader.left() > 0 || entries.empty()) {
    if (entries.size() == kProofBlockEntries) throw system::FormatError("it has too many positions");
    position = read_changes(reader, position);
    const Claim& claim = entries.emplace_back(ProofEntry{position, read_claim(reader)}).claim;
    if (claim.least == Result::kLoss && claim.most == Result::kWin)
      throw system::FormatError("a claim is of no known kind");
  }
  return entries;
}

std::filesystem::path proof_folder(const Rules& rules, Bitboard holes) {
  return std::filesystem::path(kProofsFolder) / TableId{&rules, {.holes = holes}, {}}.folder();
}

}  // namespace antibase::probe
