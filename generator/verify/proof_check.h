// Replays a stored proof with the rules and the tables alone. It shares no code with the search that made it.
#pragma once

#include <cstdint>
#include <functional>

#include "probe/proofs/proof_store.h"
#include "probe/table_store.h"

namespace antibase {

// Reads every byte, and holds it against its checksum. Throws FileError.
void check_proof_bytes(const ProofFile& file);

// Checks that each claim follows from the position's moves, and returns how many there are. A claim may rest on one in
// another of the store's proofs. Throws FileError, which names the position, and MissingAnswer.
std::uint64_t check_proof(const ProofFile& file, ProofStore& proofs, TableStore& tables, int threads,
                          const std::function<void(double)>& report_share_done = {});

}  // namespace antibase
