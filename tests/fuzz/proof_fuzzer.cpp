// No bytes in a proof's index or block may crash its decoder, or the rules that are given its positions.
#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "probe/proofs/proof_format.h"
#include "tests/fuzz/edit.h"

using namespace antibase;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  if (size == 0) return 0;
  const Rules& rules = kRuleSets[data[0] / 2 % kRuleSets.size()];
  const Position root = start_position(rules);
  const probe::ProofEntry entry{probe::PackedPosition::of(root),
                                {Result::kWin, Result::kWin, 3, 9, legal_moves(root)[0]}};
  const bool of_index = data[0] % 2 == 0;
  system::Bytes bytes = of_index
                            ? probe::encode_proof_index(
                                  {root, entry.claim, 1, 4, {{{{probe::kProofHeaderBytes, 50, 1}, entry.position}}}})
                            : probe::encode_proof_block({&entry, 1});
  edit(bytes, {data + 1, size - 1});
  if (of_index) {
    probe::decode_proof_index(bytes);
  } else {
    for (const probe::ProofEntry& read : probe::decode_proof_block(bytes)) perft(read.position.unpacked(rules, 0), 2);
  }
  return 0;
} catch (const system::FormatError&) {
  return 0;
} catch (const InputError&) {
  return 0;
}
