#include "probe/format/block_decoder.h"

namespace antibase::probe {

BlockDecoder::BlockDecoder(const TableFile& file, const Numbering& numbering, const FindFile& find_file,
                           BlockReader& reader) {
  if (!format_1::needs_partner(file.header())) return;
  // The wdl file in the same folder is tried first, since an earlier folder may have it in another format.
  const FileId wdl{numbering.table(), Metric::kWdl};
  const std::filesystem::path beside = file.path().parent_path() / wdl.path().filename();
  const FileSystem& file_system = *file.file_system_;
  std::error_code error;
  const TableFile& partner =
      partner_.emplace(file_system.exists(beside, error) ? beside : find_file(wdl).value_or(beside), numbering,
                       Metric::kWdl, reader, file_system);
  if (!format_1::is_partner(partner.header(), file.header())) throw outdated_file(file.path(), partner.path());
}

std::optional<unsigned> BlockDecoder::decode(const TableFile& file, std::uint64_t block, Scratch& scratch) const {
  if (const BlockEntry entry = file.indexed_entry(block); entry.is_constant()) return entry.constant();
  const TableFile* reading = partner_ ? &*partner_ : &file;
  try {
    const InputFile input = reading->open();
    if (partner_) {
      const PlaneBlock wdl = partner_->read_planes_as_stored(block, input, scratch.partner_reader);
      reading = &file;
      scratch.block.assign(file.read_losses(block, wdl, scratch.reader));
    } else if (const BlockEntry entry = file.read_entry(block, input, scratch.reader); entry.is_constant()) {
      return entry.constant();
    } else if (file.has_planes()) {
      scratch.block.assign(file.read_planes_as_stored(block, input, scratch.reader));
    } else {
      scratch.block.assign(file.read_distances(block, input, scratch.reader));
    }
    return std::nullopt;
  } catch (const FileError& error) {
    throw BlockError(error, reading->header().id);
  }
}

bool BlockDecoder::is_outdated() const try {
  return partner_ &&
         read_header(partner_->path(), partner_->header().id, *partner_->file_system_) != partner_->header();
} catch (const FileError&) {
  return false;
}

bool BlockDecoder::reads_same_files_as(const BlockDecoder& other) const {
  return !partner_ || !other.partner_ || partner_->is_same_as(*other.partner_);
}

}  // namespace antibase::probe
