#include "probe/proofs/catalogue.h"

#include <algorithm>

namespace antibase::probe {
namespace {

constexpr std::size_t kMostCatalogueIndexBytes = std::size_t{32} << 20;
constexpr std::size_t kMostCatalogueBytesKept = std::size_t{256} << 10;
constexpr std::size_t kMostBucketBytes = std::size_t{16} << 20;

}  // namespace

std::uint32_t catalogue_hash(const PackedPosition& position) {
  std::array<std::uint8_t, sizeof position.planes + sizeof position.rights> bytes{};
  std::memcpy(bytes.data(), position.planes.data(), sizeof position.planes);
  std::memcpy(&bytes[sizeof position.planes], &position.rights, sizeof position.rights);
  return static_cast<std::uint32_t>(system::checksum(bytes));
}

Catalogue::Catalogue(std::filesystem::path path, const FileSystem& file_system)
    : path_(std::move(path)), file_(open_to_read(path_, file_system)) {
  read_index();
}

void Catalogue::read_index() try {
  system::Bytes buffer;
  system::ByteReader header(read_exactly(file_, 0, kCatalogueHeaderBytes, buffer, path_));
  if (!std::ranges::equal(header.take(kCatalogueMagic.size()), kCatalogueMagic))
    throw system::FormatError("it does not start as a catalogue does");
  const auto offset = header.number<std::uint64_t>();
  const auto size = header.number<std::uint64_t>();
  const auto sum = header.number<std::uint64_t>();
  if (size > kMostCatalogueIndexBytes || offset + size != size_of(file_, path_))
    throw system::FormatError("it has another size than its header says");
  const system::ByteSpan bytes = read_exactly(file_, offset, size, buffer, path_);
  if (system::checksum(bytes) != sum) throw system::FormatError("it fails its checksum");

  system::ByteReader index(bytes);
  proofs_.resize(index.varint(UINT16_MAX));
  for (CataloguedProof& proof : proofs_) {
    const system::ByteSpan name = index.take(index.varint());
    proof = {{name.begin(), name.end()}, index.varint(UINT32_MAX)};
  }
  const system::ByteSpan starts = index.take(index.left());
  if (starts.size() < 2 * sizeof(std::uint32_t)) throw system::FormatError("it has no bucket");
  starts_.assign(starts.begin(), starts.end());
  if (offset <= kMostCatalogueBytesKept) contents_.resize(read_exactly(file_, 0, offset, contents_, path_).size());
} catch (const system::FormatError& error) {
  throw FileError::damaged(path_, error.what());
}

// A bucket is a checksum and then its entries. Returns the bytes of the entries.
system::ByteSpan Catalogue::bytes_of(std::size_t bucket, system::Bytes& buffer) const {
  const std::size_t start = system::number_at<std::uint32_t>(&starts_[sizeof(std::uint32_t) * bucket]);
  const std::size_t end = system::number_at<std::uint32_t>(&starts_[sizeof(std::uint32_t) * (bucket + 1)]);
  if (end < start + sizeof(std::uint64_t) || end - start > kMostBucketBytes)
    throw FileError::damaged(path_, "a bucket has an impossible size");
  const system::ByteSpan bytes = end <= contents_.size() ? system::ByteSpan(contents_).subspan(start, end - start)
                                                         : read_exactly(file_, start, end - start, buffer, path_);
  const system::ByteSpan entries = bytes.subspan(sizeof(std::uint64_t));
  if (system::checksum(entries, bucket) != system::number_at<std::uint64_t>(bytes.data()))
    throw FileError::damaged(path_, "a bucket fails its checksum");
  return entries;
}

CatalogueEntry Catalogue::entry_at(system::ByteSpan bytes, std::size_t number) const {
  const std::uint8_t* const start = &bytes[number * CatalogueEntry::kBytes];
  const CatalogueEntry entry{system::number_at<std::uint32_t>(start),
                             system::number_at<std::uint16_t>(start + sizeof(std::uint32_t))};
  if (entry.proof >= proofs_.size()) throw FileError::damaged(path_, "an entry names no proof");
  return entry;
}

void Catalogue::find(std::uint32_t hash, system::Bytes& buffer, std::vector<std::size_t>& found) const {
  const system::ByteSpan bytes = bytes_of(bucket_of_hash(hash, buckets()), buffer);
  const std::size_t entries = bytes.size() / CatalogueEntry::kBytes;
  std::size_t first = 0;
  for (std::size_t step = std::bit_floor(entries); step > 0; step /= 2)
    first += first + step <= entries && entry_at(bytes, first + step - 1).hash < hash ? step : 0;
  for (; first < entries && entry_at(bytes, first).hash == hash; ++first) found.push_back(entry_at(bytes, first).proof);
}

std::vector<CatalogueEntry> Catalogue::entries_of(std::size_t bucket, system::Bytes& buffer) const {
  const system::ByteSpan bytes = bytes_of(bucket, buffer);
  std::vector<CatalogueEntry> entries(bytes.size() / CatalogueEntry::kBytes);
  for (std::size_t number = 0; number < entries.size(); ++number) entries[number] = entry_at(bytes, number);
  return entries;
}

}  // namespace antibase::probe
