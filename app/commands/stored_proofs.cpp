#include "app/commands/stored_proofs.h"

namespace antibase {

std::vector<ProofFile> stored_proofs(const Settings& settings, const std::function<void(const FileError&)>& on_error) {
  const std::filesystem::path chosen = proof_folder(settings.rules(), settings.board().holes);
  std::vector<ProofFile> proofs;
  BlockReader reader;
  for (const std::filesystem::path& folder : settings.folders()) {
    for (const std::filesystem::path& path : all_proof_files(folder)) {
      if (!settings.chooses(path.parent_path(), chosen)) continue;
      try {
        proofs.emplace_back(path, reader);
      } catch (const FileError& error) {
        on_error(error);
      }
    }
  }
  return proofs;
}

}  // namespace antibase
