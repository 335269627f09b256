#include "engine/prover/saved_work.h"

#include <cmath>

#include "engine/prover/proof_builder.h"
#include "engine/prover/proof_writer.h"
#include "probe/format/reading.h"

namespace antibase {
namespace {

// Change the digit when the keys or the states come to mean something else.
constexpr std::string_view kWorkMagic = "ANTIWRK1";

// The magic, the number of entries, and a checksum of them all.
constexpr std::size_t kWorkHeaderBytes = 24;

constexpr std::size_t kMostSavedEntries = std::size_t{16} << 20;
constexpr std::size_t kWorkChunkBytes = std::size_t{256} << 10;

// In doublings. A single expansion is as quickly done again as read, and a stored proof's wins are in their own file.
int worth_of(const NodeTable::Entry& entry) {
  const float work = NodeTable::unpacked(entry.state).work;
  return work >= 1 && work < kWorkOfStoredWin ? std::ilogb(work) : 0;
}

int least_worth_saved(const NodeTable& table) {
  std::array<std::size_t, 64> entries{};
  table.for_each_entry([&entries](const NodeTable::Entry& entry) { ++entries[worth_of(entry)]; });
  int least = entries.size();
  for (std::size_t kept = 0; least > 1 && (kept += entries[least - 1]) <= kMostSavedEntries;) --least;
  return least;
}

}  // namespace

std::filesystem::path work_file(const Position& root) {
  return proof_folder(root) / numbered_file_name(root.hash(), kWorkEnding);
}

void save_work(const std::filesystem::path& folder, const Position& root, const NodeTable& table) {
  prepare_proof_folder(folder, root);
  AtomicFile file(folder / work_file(root), real_disk());
  Bytes chunk;
  std::uint64_t written = 0;
  std::uint64_t sum = 0;
  const auto flush = [&] {
    file.write_at(kWorkHeaderBytes + written, chunk);
    sum = checksum(chunk, sum);
    written += std::exchange(chunk, {}).size();
  };
  table.for_each_entry([&, least = least_worth_saved(table)](const NodeTable::Entry& entry) {
    if (worth_of(entry) < least) return;
    append_number(chunk, entry.key);
    append_number(chunk, entry.state);
    if (chunk.size() == kWorkChunkBytes) flush();
  });
  if (!chunk.empty()) flush();
  Bytes header(kWorkMagic.begin(), kWorkMagic.end());
  append_number(header, written / sizeof(NodeTable::Entry));
  append_number(header, sum);
  file.write_at(0, header);
  file.commit();
}

std::uint64_t load_work(const std::filesystem::path& folder, const Position& root, NodeTable& table) {
  const std::filesystem::path path = folder / work_file(root);
  if (std::error_code absent; !std::filesystem::exists(path, absent)) return 0;
  const File file = open_to_read(path);
  Bytes buffer;
  ByteReader header(read_exactly(file, 0, kWorkHeaderBytes, buffer, path));
  if (!std::ranges::equal(header.take(kWorkMagic.size()), kWorkMagic)) return 0;
  const auto entries = header.number<std::uint64_t>();
  const auto stated_sum = header.number<std::uint64_t>();
  const std::uint64_t bytes = size_of(file, path) - kWorkHeaderBytes;
  if (entries > kMostSavedEntries || bytes != entries * sizeof(NodeTable::Entry)) {
    throw FileError::damaged(path, "it has another size than its header says");
  }
  table.grow_to_hold(entries);
  std::uint64_t sum = 0;
  for (std::uint64_t done = 0; done < bytes; done += kWorkChunkBytes) {
    const ByteSpan chunk = read_exactly(file, kWorkHeaderBytes + done,
                                        std::min<std::uint64_t>(kWorkChunkBytes, bytes - done), buffer, path);
    sum = checksum(chunk, sum);
    for (ByteReader reader(chunk); reader.left() > 0;) {
      const auto key = reader.number<std::uint64_t>();
      table.store(key, NodeTable::unpacked(reader.number<std::uint64_t>()));
    }
  }
  if (sum == stated_sum) return entries;
  table.clear();
  throw FileError::damaged(path, "it fails its checksum");
}

}  // namespace antibase
