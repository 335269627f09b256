#include "generator/folder/stored_proofs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "core/fen.h"

namespace antibase {

std::vector<std::filesystem::path> files_beside_proofs(const Settings& settings, std::string_view ending) {
  const std::filesystem::path chosen = proof_folder(settings.rules(), settings.board().holes);
  std::vector<std::filesystem::path> paths;
  for (const std::filesystem::path& folder : settings.folders()) {
    for (const std::filesystem::path& path : all_proof_files(folder, ending)) {
      if (settings.chooses(path.parent_path(), chosen)) paths.push_back(path);
    }
  }
  return paths;
}

std::vector<ProofFile> open_proofs(std::span<const std::filesystem::path> paths, const OnFileError& on_error) {
  std::vector<ProofFile> proofs;
  BlockReader reader;
  for (const std::filesystem::path& path : paths) {
    try {
      proofs.emplace_back(path, reader);
    } catch (const FileError& error) {
      on_error(error);
    }
  }
  return proofs;
}

std::filesystem::path name_of_proof(const std::filesystem::path& path) {
  const std::filesystem::path holes = path.parent_path();
  return kProofsFolder / holes.parent_path().filename() / holes.filename() / path.filename();
}

std::vector<ReplayedProof> replay_proofs(const Settings& settings, std::span<const ProofFile> files,
                                         std::uint64_t cache_bytes, const OnFileError& on_error) {
  double all_positions = 0;
  for (const ProofFile& file : files) all_positions += static_cast<double>(file.index().positions);
  const std::vector<std::filesystem::path> folders = settings.folders();
  ProofStore proofs(folders, cache_bytes);
  ProgressDisplay display;
  std::vector<ReplayedProof> replayed;
  double done = 0;
  for (const ProofFile& file : files) {
    const auto positions = static_cast<double>(file.index().positions);
    const auto report = [&](double share) {
      display.update((done + (share * positions)) / all_positions, [] { return "replaying the proofs"; });
    };
    try {
      // A store of its own tells which files this proof reads.
      TableStore store(folders, cache_bytes);
      ReplayedProof proof{file.path(), check_proof(file, proofs, store, settings.threads(), report), {}};
      for (const std::filesystem::path& path : store.open_files()) proof.tables.insert(read_header(path).id);
      replayed.push_back(std::move(proof));
    } catch (const FileError& error) {
      display.clear();
      on_error(error);
    }
    done += positions;
  }
  return replayed;
}

std::string what_it_lacks(const Settings& settings, const ReplayedProof& proof) {
  constexpr std::size_t kMostNamed = 12;
  const ProofReplay& replay = proof.replay;
  std::string text = path_text(proof.path) + " is incomplete, and its verdicts still hold";
  if (!replay.lacking_tables.empty()) {
    std::vector<std::string> names;
    for (const auto& [file, fault] : replay.lacking_tables) {
      const char* const there = is_file_fault(fault) ? " (unusable)" : " (partial)";
      const char* const state = fault == Fault::kMissingTable ? "" : there;
      if (names.size() < kMostNamed) names.push_back(path_text(file.path()) + state);
    }
    text += fmt::format("; it lacks {}: {}{}; copy them here, or build them, as in: {}",
                        counted(replay.lacking_tables.size(), "file of a table", "files of tables"),
                        fmt::join(names, ", "), replay.lacking_tables.size() > kMostNamed ? ", ..." : "",
                        command_to_build(settings, replay.lacking_tables.begin()->first.table));
  }
  if (const std::optional<Position>& position = replay.unanswered) {
    text += fmt::format(
        "; an earlier proof is missing, so {} no answer; copy that proof here, or make it again, as in: "
        "antibase prove '{}' --rules {} --save{}",
        counted(replay.unanswered_moves, "move has", "moves have"), to_fen(*position), position->rules().name,
        settings.folder_argument());
  }
  return text;
}

}  // namespace antibase
