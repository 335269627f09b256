// Replays a stored proof with the rules and the tables alone. It shares no code with the search that made it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>

#include "probe/proofs/proof_store.h"
#include "probe/table_store.h"

namespace antibase::generator {

// What a replay found. A proof may depend on tables and on earlier proofs. If some of those are missing, the proof is
// incomplete: it cannot be checked in full, but that does not make it false.
struct ProofReplay {
  std::uint64_t positions = 0;

  // The other proofs that it took claims from.
  std::set<std::filesystem::path> earlier_proofs{};

  // The table files that it needs, and that are missing, damaged or too partial.
  std::map<probe::FileId, probe::Fault> lacking_tables{};

  // The moves that lead beyond the tables and have no answer, and the position after one of them.
  std::uint64_t unanswered_moves = 0;
  std::optional<Position> unanswered{};

  bool is_complete() const { return lacking_tables.empty() && !unanswered; }
};

// Reads every byte, and checks it against its checksum. Throws FileError.
void check_proof_bytes(const probe::ProofFile& file);

// Also checks that each claim follows from the position's moves, wherever the tables and proofs that those lead to are
// there. Throws FileError. If a claim is false, the message names its position.
ProofReplay check_proof(const probe::ProofFile& file, probe::ProofStore& proofs, probe::TableStore& tables, int threads,
                        const std::function<void(double)>& report_share_done = {});

}  // namespace antibase::generator
