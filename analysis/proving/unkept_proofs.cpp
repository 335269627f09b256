#include "analysis/proving/unkept_proofs.h"

#include <fmt/format.h>

#include <map>

#include "analysis/text_digest.h"
#include "core/fen.h"
#include "core/words.h"
#include "engine/prover/proof_writer.h"
#include "generator/storage/catalogue_writer.h"
#include "system/atomic_file.h"
#include "system/path_text.h"

namespace antibase::analysis {
namespace {

constexpr std::string_view kUnkeptFolder = "unkept";
constexpr std::size_t kMostUnkept = 16;
constexpr std::size_t kUnkeptCacheBytes = std::size_t{16} << 20;

}  // namespace

// A proof does not depend on the clock or the move's number.
std::filesystem::path UnkeptProofs::folder_for(const Position& root) const {
  const std::string fen = to_fen(root);
  const std::vector<std::string_view> fields = split_words(fen);
  return folders_.front() / kUnkeptFolder /
         text_digest(fmt::format("{} {}", root.rules().name, text_of(Words(fields).first(4))));
}

void UnkeptProofs::trim() {
  const std::scoped_lock lock(mutex_);
  const std::filesystem::path top = folders_.front() / kUnkeptFolder;
  std::multimap<std::filesystem::file_time_type, std::filesystem::path> by_age;
  std::error_code ignored;
  for (const std::string& name : system::names_in(top)) {
    if (name.size() == text_digest("").size()) by_age.emplace(last_write_time(top / name, ignored), top / name);
  }
  for (; by_age.size() > kMostUnkept; by_age.erase(by_age.begin())) remove_all(by_age.begin()->second, ignored);
}

std::optional<probe::StoredProof> UnkeptProofs::read(const Position& root) const {
  const std::filesystem::path own = folder_for(root);
  if (!probe::ProofStore({own}).find(root)) return std::nullopt;
  std::vector<std::filesystem::path> folders = folders_;
  folders.push_back(own);
  return probe::Tablebase(std::move(folders), kUnkeptCacheBytes).stored_proof(root);
}

std::optional<probe::StoredProof> UnkeptProofs::find(const Position& root) {
  const std::scoped_lock lock(mutex_);
  return read(root);
}

bool UnkeptProofs::keep(const Position& root) {
  const std::scoped_lock lock(mutex_);
  if (!read(root)) return false;
  const std::filesystem::path target = engine::prepare_proof_folder(folders_.front(), root);
  try {
    for (const std::filesystem::path& file : probe::all_proof_files(folder_for(root)))
      std::filesystem::rename(file, target / file.filename());
    system::sync_folder(target);
  } catch (const std::system_error& error) {
    throw system::WriteError("cannot write " + system::path_text(target), error.code());
  }
  generator::try_to_update_catalogues(target);
  std::error_code ignored;
  remove_all(folder_for(root), ignored);
  return true;
}

}  // namespace antibase::analysis
