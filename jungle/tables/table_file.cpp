#include "jungle/tables/table_file.h"

#include <algorithm>

#include "system/atomic_file.h"
#include "system/compressor.h"
#include "system/path_text.h"
#include "system/scratch_pool.h"

namespace antibase::jungle {
namespace {

constexpr std::string_view kMagic = "ABJUNGLE";
constexpr std::uint32_t kFormat = 1;
constexpr int kCompressionLevel = 1;

// The magic, the format and their checksum. Later formats keep these, so that a newer file is not taken for damage.
constexpr std::size_t kOpeningBytes = 16;
constexpr std::size_t kTallyBytes = (4 * sizeof(std::uint64_t)) + 1 + kMostTablePieces;
constexpr std::size_t kEntryBytes = sizeof(std::uint32_t) + sizeof(std::uint64_t);

system::Bytes opening_of(std::uint32_t format) {
  system::Bytes bytes(kMagic.begin(), kMagic.end());
  system::append_number(bytes, format);
  system::append_number(bytes, static_cast<std::uint32_t>(system::checksum(bytes)));
  return bytes;
}

std::size_t blocks_in(const Layout& layout) { return (layout.slabs() + kBlockSlabs - 1) / kBlockSlabs; }

std::size_t cells_in(const Layout& layout, std::size_t block) {
  return std::min(kBlockSlabs, layout.slabs() - (block * kBlockSlabs)) * layout.slab_cells();
}

void append_tally(system::Bytes& bytes, const Tally& tally) {
  const Counts& counts = tally.counts;
  for (const std::uint64_t number : {counts.win, counts.loss, counts.draw, counts.no_move})
    system::append_number(bytes, number);
  bytes.push_back(static_cast<std::uint8_t>(counts.longest));
  for (const Square square : tally.longest_position) bytes.push_back(square);
}

Tally read_tally(system::ByteReader& reader) {
  Tally tally;
  Counts& counts = tally.counts;
  for (std::uint64_t* const number : {&counts.win, &counts.loss, &counts.draw, &counts.no_move})
    *number = reader.number<std::uint64_t>();
  counts.longest = reader.number<std::uint8_t>();
  for (Square& square : tally.longest_position) square = std::min(reader.number<Square>(), kGone);
  return tally;
}

FileError unreadable(const std::filesystem::path& path, Material table, const std::system_error& error) {
  return {FileError::Kind::kUnreadable, table, system::path_text(path) + " cannot be read: " + error.code().message()};
}

}  // namespace

std::filesystem::path subfolder_of(const std::filesystem::path& folder) { return folder / "jungle"; }

std::filesystem::path table_path(const std::filesystem::path& folder, Material table) {
  return subfolder_of(folder) / table.name().append(kTableEnding);
}

std::uint64_t write_table(const std::filesystem::path& path, Material table, const Tallies& tallies,
                          system::ByteSpan plies, system::Team& team, const system::Disk& disk) {
  const Layout layout(table);
  std::vector<system::Bytes> frames(blocks_in(layout));
  system::ScratchPool<system::Compressor> compressors;
  team.for_each_part(frames.size(), 8, [&](std::size_t begin, std::size_t end) {
    const auto compressor = compressors.borrow();
    for (std::size_t block = begin; block < end; ++block) {
      frames[block] = compressor->compress(
          plies.subspan(block * kBlockSlabs * layout.slab_cells(), cells_in(layout, block)), kCompressionLevel);
    }
  });

  system::Bytes header = opening_of(kFormat);
  system::append_number(header, table.set);
  for (const Tally& tally : tallies) append_tally(header, tally);
  for (const system::Bytes& frame : frames) {
    system::append_number(header, static_cast<std::uint32_t>(frame.size()));
    system::append_number(header, system::checksum(frame));
  }
  system::append_number(header, system::checksum(header));

  system::AtomicFile file(path, disk);
  file.write_at(0, header);
  std::uint64_t size = header.size();
  for (const system::Bytes& frame : frames) file.write_at(std::exchange(size, size + frame.size()), frame);
  file.commit();
  return size;
}

std::optional<TableFile> TableFile::open(const Folders& folders, Material table) {
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path path = table_path(folder, table);
    try {
      return TableFile(path, system::File(path, system::File::Access::kReadNonBlocking), table);
    } catch (const std::system_error& error) {
      if (!system::is_not_found(error.code())) throw unreadable(path, table, error);
    }
  }
  return std::nullopt;
}

TableFile::TableFile(std::filesystem::path path, system::File file, Material table)
    : path_(std::move(path)), file_(std::move(file)), layout_(table) {
  const system::Bytes opening = read(0, kOpeningBytes);
  const auto format = system::number_at<std::uint32_t>(&opening[kMagic.size()]);
  if (opening != opening_of(format) || format == 0) throw damaged("it does not start as a table of Dou Shou Qi does");
  if (format > kFormat) {
    throw FileError(FileError::Kind::kNewerFormat, table,
                    system::path_text(path_) + " has format " + std::to_string(format) +
                        ", and this release reads up to format " + std::to_string(kFormat) + "; upgrade Antibase");
  }
  read_header();
  if (file_.size() != bytes()) throw damaged(file_.size() < bytes() ? "it is cut short" : "it has bytes past its end");
}

void TableFile::read_header() {
  const std::size_t summed =
      kOpeningBytes + sizeof(Material::set) + (2 * kTallyBytes) + (blocks_in(layout_) * kEntryBytes);
  const system::Bytes header = read(0, summed + sizeof(std::uint64_t));
  system::ByteReader reader(system::ByteSpan(header).subspan(kOpeningBytes));
  if (reader.number<std::uint16_t>() != layout_.table().set) throw damaged("it is not the table that its name says");
  if (system::checksum(system::ByteSpan(header).first(summed)) != system::number_at<std::uint64_t>(&header[summed]))
    throw damaged("its header fails its checksum");
  for (Tally& tally : tallies_) tally = read_tally(reader);
  while (blocks_.size() < blocks_in(layout_)) {
    blocks_.push_back(
        {blocks_.empty() ? header.size() : bytes(), reader.number<std::uint32_t>(), reader.number<std::uint64_t>()});
  }
}

system::Bytes TableFile::read(std::uint64_t offset, std::size_t size) const try {
  system::Bytes bytes(size);
  if (file_.read_at(offset, bytes) < size) throw damaged("it is cut short");
  return bytes;
} catch (const std::system_error& error) {
  throw unreadable(path_, layout_.table(), error);
}

system::Bytes TableFile::read_frame(std::size_t block) const {
  system::Bytes frame = read(blocks_[block].offset, blocks_[block].size);
  if (system::checksum(frame) != blocks_[block].checksum)
    throw damaged("block " + std::to_string(block) + " fails its checksum");
  return frame;
}

system::ByteSpan TableFile::read_block(std::size_t block, system::Decompressor& decompressor) const try {
  const system::ByteSpan plies = decompressor.decompress(read_frame(block), cells_in(layout_, block));
  if (plies.size() != cells_in(layout_, block)) throw system::FormatError("it is too short");
  return plies;
} catch (const system::FormatError& error) {
  throw damaged("block " + std::to_string(block) + ": " + error.what());
}

void TableFile::check_checksums() const {
  for (std::size_t block = 0; block < blocks_.size(); ++block) read_frame(block);
}

FileError TableFile::damaged(const std::string& how) const {
  return {FileError::Kind::kDamaged, layout_.table(), system::path_text(path_) + " is damaged: " + how};
}

}  // namespace antibase::jungle
