// Keeps the catalogues of a folder of proof files up to date. probe/proofs/catalogue.h says what they are for.
//
// New proofs go into a small catalogue, which is merged with a larger one once it has a sixteenth of that one's size.
// So a probe reads only a few catalogues, and an entry is rewritten only a few dozen times.
//
// It takes no lock. Processes that update one folder at once may list a proof twice, which the next update mends.
#pragma once

#include <cstdint>
#include <filesystem>

namespace antibase::generator {

// Enough for any proof that is worth cataloguing. A larger one is searched by itself.
inline constexpr std::uint64_t kUsualCatalogueMemory = std::uint64_t{32} << 20;

// Catalogues the proofs that no sound catalogue lists, unless the folder has very few. It leaves out any proof that is
// damaged, or that needs more than `memory_bytes`, at 8 bytes for a position. Throws WriteError.
void update_catalogues(const std::filesystem::path& proof_folder, std::uint64_t memory_bytes = kUsualCatalogueMemory);

// For a caller that has just stored or removed proofs. A failure to write costs only speed, so it is not reported.
void try_to_update_catalogues(const std::filesystem::path& proof_folder,
                              std::uint64_t memory_bytes = kUsualCatalogueMemory);

}  // namespace antibase::generator
