#include "engine/prover/proof_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "system/compressor.h"

namespace antibase::engine {
namespace {

constexpr int kProofCompressionLevel = 9;

}  // namespace

std::filesystem::path prepare_proof_folder(const std::filesystem::path& folder, const Position& root) {
  std::filesystem::path place = folder / probe::proof_folder(root);
  system::make_folder(place);
  system::remove_abandoned_files(place);
  return place;
}

std::string numbered_file_name(std::uint64_t number, std::string_view ending) {
  return fmt::format("{:016x}{}", number, ending);
}

ProofWriter::ProofWriter(const std::filesystem::path& folder, const Position& root, const system::Disk& disk)
    : folder_(prepare_proof_folder(folder, root)), disk_(disk), file_(folder_ / "a proof", disk), index_{root, {}} {}

probe::ProofFrame ProofWriter::add_frame(system::ByteSpan bytes) {
  const system::Bytes frame = system::Compressor().compress(bytes, kProofCompressionLevel);
  file_.write_at(bytes_, frame);
  return {std::exchange(bytes_, bytes_ + frame.size()), frame.size(), system::checksum(frame)};
}

void ProofWriter::add_segment(std::span<probe::ProofEntry> entries) {
  if (entries.empty()) return;
  std::ranges::sort(entries, std::less(), &probe::ProofEntry::position);
  index_.positions += entries.size();
  probe::ProofSegment& segment = index_.segments.emplace_back();
  for (std::size_t first = 0; first < entries.size(); first += probe::kProofBlockEntries) {
    const auto block = entries.subspan(first, std::min(probe::kProofBlockEntries, entries.size() - first));
    segment.push_back({add_frame(probe::encode_proof_block(block)), block.front().position});
  }
}

std::filesystem::path ProofWriter::finish(const probe::Claim& claim, int most_table_men) {
  index_.claim = claim;
  index_.most_table_men = most_table_men;
  const probe::ProofFrame index = add_frame(probe::encode_proof_index(index_));
  file_.write_at(0, probe::encode_proof_header(index, index_.format_version()));
  const std::string name = numbered_file_name(index.checksum, probe::kProofEnding);
  file_.commit_as(name);
  try {
    disk_.sync_names(folder_);
  } catch (const std::system_error& error) {
    throw system::WriteError("cannot write " + system::path_text(folder_), error.code());
  }
  return folder_ / name;
}

}  // namespace antibase::engine
