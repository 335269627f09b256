#include "probe/proofs/proof_listing.h"

#include <algorithm>

namespace antibase::probe {

ProofListing::ProofListing(std::vector<std::filesystem::path> folders, ProofListing* earlier,
                           const FileSystem& file_system, system::ScratchPool<BlockReader>& readers)
    : folders_(std::move(folders)), file_system_(file_system), readers_(readers) {
  for (std::size_t folder = 0; folder < folders_.size(); ++folder) list(folder, earlier);
  if (earlier != nullptr) take_open_files(*earlier);
}

void ProofListing::list(std::size_t folder, const ProofListing* earlier) {
  versions_.push_back(file_system_.version_of_names(folders_[folder]));
  std::vector<std::string> names = file_system_.names_in(folders_[folder]);
  std::ranges::sort(names);
  const std::size_t first = slots_.size();
  std::vector<std::shared_ptr<const Catalogue>> catalogues;
  for (std::string& name : names) {
    if (name.ends_with(kProofEnding)) {
      slots_.push_back({folder, std::move(name)});
    } else if (name.ends_with(kCatalogueEnding)) {
      if (auto catalogue = open_catalogue(folders_[folder] / system::path_from_utf8(name), earlier))
        catalogues.push_back(std::move(catalogue));
    }
  }
  const std::span<const Slot> own = std::span(slots_).subspan(first);
  std::vector<bool> is_catalogued(own.size());
  for (const std::shared_ptr<const Catalogue>& catalogue : catalogues) {
    OpenCatalogue& open = catalogues_.emplace_back();
    open.catalogue = catalogue;
    for (const CataloguedProof& proof : catalogue->proofs()) {
      const std::size_t place = std::ranges::lower_bound(own, proof.name, {}, &Slot::name) - own.begin();
      const bool answers = place < own.size() && own[place].name == proof.name && !is_catalogued[place];
      open.slots.push_back(answers ? first + place : OpenCatalogue::kNoSlot);
      if (answers) is_catalogued[place] = true;
    }
  }
  for (std::size_t place = 0; place < own.size(); ++place) {
    if (!is_catalogued[place]) uncatalogued_.push_back(first + place);
  }
}

bool ProofListing::is_up_to_date() {
  for (std::size_t folder = 0; folder < folders_.size(); ++folder) {
    if (!versions_[folder] || versions_[folder] != file_system_.version_of_names(folders_[folder])) return false;
  }
  return faults().empty();
}

// Returns null if the catalogue cannot be used. That costs only time, since its proofs are then searched one by one.
std::shared_ptr<const Catalogue> ProofListing::open_catalogue(const std::filesystem::path& path,
                                                              const ProofListing* earlier) const try {
  if (earlier != nullptr) {
    for (const OpenCatalogue& open : earlier->catalogues_) {
      if (open.catalogue->path() == path && !open.is_damaged) return open.catalogue;
    }
  }
  return std::make_shared<Catalogue>(path, file_system_);
} catch (const FileError&) {
  return nullptr;
}

// A proof is named by its checksum, so one that is still there is the same.
void ProofListing::take_open_files(ProofListing& earlier) {
  const auto order = [](const Slot& slot) { return std::tie(slot.folder, slot.name); };
  const std::scoped_lock lock(earlier.mutex_);
  for (const Slot& old : earlier.slots_) {
    if (!old.file) continue;
    const auto same = std::ranges::lower_bound(slots_, order(old), {}, order);
    if (same != slots_.end() && order(*same) == order(old)) same->file = old.file;
  }
}

// Returns null if the file cannot be used.
std::shared_ptr<const ProofFile> ProofListing::open(std::size_t slot) {
  Slot& wanted = slots_[slot];
  if (const std::scoped_lock lock(mutex_); wanted.file || wanted.is_passed_over) return wanted.file;
  try {
    auto file = std::make_shared<const ProofFile>(folders_[wanted.folder] / system::path_from_utf8(wanted.name),
                                                  *readers_.borrow(), file_system_);
    const std::scoped_lock lock(mutex_);
    if (!wanted.is_passed_over) wanted.file = std::move(file);
    return wanted.file;
  } catch (const FileError& error) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(wanted.is_passed_over, true)) faults_.push_back(error);
    return wanted.file = nullptr;
  }
}

ProofListing::Files ProofListing::files() {
  Files files;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (auto file = open(slot)) files.push_back(std::move(file));
  }
  return files;
}

ProofListing::Files ProofListing::files_with(const Position& position, const PackedPosition& packed) {
  Files files;
  const auto consider = [&](std::size_t slot) {
    auto file = slot != OpenCatalogue::kNoSlot ? open(slot) : nullptr;
    if (file && file->may_hold(position)) files.push_back(std::move(file));
  };
  std::ranges::for_each(uncatalogued_, consider);
  if (catalogues_.empty()) return files;

  const std::uint32_t hash = catalogue_hash(packed);
  std::vector<std::size_t> found;
  for (OpenCatalogue& open : catalogues_) {
    found.clear();
    try {
      if (!open.is_damaged) open.catalogue->find(hash, readers_.borrow()->input(), found);
    } catch (const FileError&) {
      open.is_damaged = true;
    }
    if (open.is_damaged) {
      std::ranges::for_each(open.slots, consider);
    } else {
      for (const std::size_t proof : found) consider(open.slots[proof]);
    }
  }
  // The order decides between claims that are equally good, so it must not depend on the catalogues.
  std::ranges::sort(files, {}, [](const auto& file) -> const std::filesystem::path& { return file->path(); });
  return files;
}

void ProofListing::pass_over(const ProofFile& file, const FileError& error) {
  const std::scoped_lock lock(mutex_);
  const auto slot =
      std::ranges::find_if(slots_, [&file](const Slot& one) { return one.file && one.file->path() == file.path(); });
  if (slot == slots_.end()) return;
  faults_.push_back(error);
  slot->is_passed_over = true;
  slot->file = nullptr;
}

std::vector<FileError> ProofListing::faults() {
  const std::scoped_lock lock(mutex_);
  return faults_;
}

}  // namespace antibase::probe
