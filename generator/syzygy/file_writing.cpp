#include "generator/syzygy/file_writing.h"

#include "generator/syzygy/checksum.h"
#include "probe/format/reading.h"

namespace antibase::generator::syzygy {
namespace {

constexpr std::uint64_t kAlignment = 64;

// The flags of a stream. All but the last are for dtz.
constexpr unsigned kBlackToMove = 1;
constexpr unsigned kHasMap = 2;
constexpr unsigned kExactPlies = 4 | 8;
constexpr unsigned kConstant = 128;

bool is_suicide(const probe::FileId& file) { return file.table.rules->tables == "suicide"; }

// The file's first four bytes, as a little-endian number.
std::uint32_t magic_of(const probe::FileId& file) {
  if (file.metric == probe::Metric::kWdl) return is_suicide(file) ? 0x1593F67B : 0x21BC55BC;
  return is_suicide(file) ? 0x23E7CFE4 : 0x501BF5D6;
}

// Pawns are 1 and kings are 6. Black adds 8.
int number_of(Piece piece) { return kPawn + 1 - piece.kind + (8 * piece.color); }

// Each byte has a number for the first side in its low half, and one for the last side in its high half.
void append_layouts(system::Bytes& bytes, const Layout& first, const Layout& last) {
  const auto append = [&](int low, int high) { bytes.push_back(static_cast<std::uint8_t>(low | (high << 4))); };
  append(first.leaders_place, last.leaders_place);
  if (first.pawns_place && last.pawns_place) append(*first.pawns_place, *last.pawns_place);
  for (int man = 0; man < first.size; ++man) append(number_of(first.men[man]), number_of(last.men[man]));
}

// Readers take the value of a constant dtz stream to be 1. So it gets a map, which for each of the four results turns
// that into the real value.
void append_maps(system::Bytes& bytes, std::span<const Stream> parts) {
  for (const Stream& stream : parts) {
    const std::optional<Value> constant = stream.constant();
    for (int result = 0; constant && result < 4; ++result)
      bytes.insert(bytes.end(), {2, 0, static_cast<std::uint8_t>(*constant)});
  }
}

void append_description(system::Bytes& bytes, const FileContent& content, Color turn, const Stream& stream) {
  const std::optional<Value> constant = stream.constant();
  unsigned flags = constant ? kConstant : 0;
  if (content.id.metric == probe::Metric::kDtz)
    flags |=
        (turn == kBlack ? kBlackToMove : 0) | (content.has_exact_plies ? kExactPlies : 0) | (constant ? kHasMap : 0);
  bytes.push_back(static_cast<std::uint8_t>(flags));
  if (constant) {
    bytes.push_back(static_cast<std::uint8_t>(content.id.metric == probe::Metric::kDtz ? 1 : *constant));
  } else {
    stream.append_description(bytes);
  }
}

system::Bytes header_of(const FileContent& content) {
  const probe::TableId& table = content.id.table;
  const int parts = parts_of(table.material);
  system::Bytes bytes;
  system::append_number(bytes, magic_of(content.id));
  bytes.push_back(
      static_cast<std::uint8_t>((table.material.men() << 4) | (parts > 1 ? 2 : 0) | (table.one_sided() ? 0 : 1)));
  for (int part = 0; part < parts; ++part)
    append_layouts(bytes, content.sides.front().layout, content.sides.back().layout);
  bytes.resize(bytes.size() + (bytes.size() % 2));
  for (int part = 0; part < parts; ++part) {
    for (const Side& side : content.sides) append_description(bytes, content, side.turn, side.parts[part]);
  }
  if (content.id.metric == probe::Metric::kDtz) append_maps(bytes, content.sides.front().parts);
  return bytes;
}

// Whether the first list of men in a file's header is the table's, with the colours either way round.
bool lists_men_of(system::ByteSpan header, Material material) {
  const bool has_both_pawns = material.count({kWhite, kPawn}) > 0 && material.count({kBlack, kPawn}) > 0;
  Material listed;
  for (const std::uint8_t byte : header.subspan(has_both_pawns ? 7 : 6, material.men())) {
    for (const Color color : kColors) {
      for (const Kind kind : kKinds) listed = listed.with({color, kind}, number_of({color, kind}) == byte % 16 ? 1 : 0);
    }
  }
  return header[4] / 16 == material.men() && (listed == material || listed.colors_swapped() == material);
}

std::uint64_t aligned(std::uint64_t offset) { return (offset + kAlignment - 1) / kAlignment * kAlignment; }

}  // namespace

std::string file_name(const probe::FileId& file) {
  return file.table.material.name() + (is_suicide(file) ? ".stb" : ".gtb") +
         (file.metric == probe::Metric::kWdl ? 'w' : 'z');
}

// The gaps between the sections are never written, and so read as zeros.
void write_file(const system::AtomicFile& file, const FileContent& content, system::Team& team,
                const std::function<void(double)>& progress) {
  const system::Bytes header = header_of(content);
  file.write_at(0, header);
  std::vector<std::pair<const Stream*, Stream::BySection>> streams;
  for (int part = 0; part < parts_of(content.id.table.material); ++part) {
    for (const Side& side : content.sides) streams.push_back({&side.parts[part], {}});
  }
  std::uint64_t size = header.size();
  for (const Stream::Section section : {Stream::kSparseIndex, Stream::kBlockSizes, Stream::kBlocks}) {
    for (auto& [stream, offsets] : streams) {
      offsets[section] = section == Stream::kBlocks ? aligned(size) : size;
      size = offsets[section] + stream->section_bytes()[section];
    }
  }
  size = aligned(size);
  team.for_each(streams.size(),
                [&](std::size_t number) { streams[number].first->write(file, streams[number].second, progress); });

  // A gap at the end can be read back only once something is written after it.
  system::Bytes checksum(sizeof(Checksum));
  file.write_at(size, checksum);
  checksum.clear();
  system::append_number(checksum, checksum_of(size, [&](std::uint64_t offset, std::span<std::uint8_t> bytes) {
                          progress(0);
                          file.read_back(offset, bytes);
                        }));
  file.write_at(size, checksum);
  file.start_sync();
}

bool has_sound_file(const std::filesystem::path& folder, const probe::FileId& file) {
  const std::filesystem::path path = folder / file_name(file);
  if (std::error_code absent; !std::filesystem::exists(path, absent)) return false;
  const probe::InputFile input = probe::open_to_read(path);
  const std::uint64_t size = probe::size_of(input, path);
  if (size < kAlignment || size % kAlignment != sizeof(Checksum)) return false;
  const std::uint64_t end = size - sizeof(Checksum);
  system::Bytes buffer;
  const system::ByteSpan header = probe::read_exactly(input, 0, kAlignment, buffer, path);
  if (system::number_at<std::uint32_t>(header.data()) != magic_of(file) || !lists_men_of(header, file.table.material))
    return false;
  return system::number_at<Checksum>(probe::read_exactly(input, end, sizeof(Checksum), buffer, path).data()) ==
         checksum_of(end, [&](std::uint64_t offset, std::span<std::uint8_t> bytes) {
           probe::read_at(input, offset, bytes, path);
         });
}

}  // namespace antibase::generator::syzygy
