#include "engine/prover/saved_work.h"

#include <algorithm>
#include <cmath>

#include "engine/prover/proof_writer.h"
#include "probe/format/reading.h"

namespace antibase::engine {
namespace {

// Change the digit when the keys or the states come to mean something else.
constexpr std::string_view kWorkMagic = "ANTIWRK1";

// The magic, the number of entries, and a checksum of them all.
constexpr std::size_t kWorkHeaderBytes = 24;

constexpr int kPriorities = 64;
constexpr std::size_t kMostSavedEntries = std::size_t{16} << 20;
constexpr std::size_t kWorkChunkBytes = std::size_t{256} << 10;

using VisitEntry = std::function<void(const NodeTable::Entry&)>;

// An entry's priority is the logarithm of its work, and 0 means that it is not saved. A single expansion is as quick to
// repeat as to read, and the wins of a stored proof are already in that proof's file.
int priority_of(const NodeTable::Entry& entry) {
  const NodeState state = NodeTable::unpacked(entry.state);
  return state.work >= 1 && !state.is_stored ? std::min(std::ilogb(state.work), kPriorities - 1) : 0;
}

// Selects as many entries as a file may hold, by priority. Call `count` for every entry, then `close`, and then
// `admits` for every entry.
class Quota {
 public:
  void count(const NodeTable::Entry& entry) { ++room_[priority_of(entry)]; }

  void close() {
    std::size_t left = kMostSavedEntries;
    for (std::size_t priority = room_.size() - 1; priority > 0; --priority)
      left -= room_[priority] = std::min(room_[priority], left);
    room_[0] = 0;
  }

  bool admits(const NodeTable::Entry& entry) {
    std::size_t& room = room_[priority_of(entry)];
    if (room == 0) return false;
    --room;
    return true;
  }

 private:
  std::array<std::size_t, kPriorities> room_{};
};

// Reads a file of saved work. The constructor and `for_each_entry` throw FileError.
class WorkFile {
 public:
  // A file that does not exist, or that has another version of the format, has no entries.
  explicit WorkFile(std::filesystem::path path) : path_(std::move(path)) {
    if (std::error_code absent; !std::filesystem::exists(path_, absent)) return;
    file_ = probe::open_to_read(path_);
    system::Bytes buffer;
    system::ByteReader header(probe::read_exactly(file_, 0, kWorkHeaderBytes, buffer, path_));
    if (!std::ranges::equal(header.take(kWorkMagic.size()), kWorkMagic)) return;
    entries_ = header.number<std::uint64_t>();
    if (entries_ > kMostSavedEntries || probe::size_of(file_, path_) != kWorkHeaderBytes + bytes())
      throw probe::FileError::damaged(path_, "it has another size than its header says");
    std::uint64_t sum = 0;
    for_each_chunk([&sum](system::ByteSpan chunk) { sum = system::checksum(chunk, sum); });
    if (sum != header.number<std::uint64_t>()) throw probe::FileError::damaged(path_, "it fails its checksum");
  }

  std::uint64_t entries() const { return entries_; }

  void for_each_entry(const VisitEntry& visit) const {
    for_each_chunk([&visit](system::ByteSpan chunk) {
      for (system::ByteReader reader(chunk); reader.left() > 0;)
        visit({.key = reader.number<std::uint64_t>(), .state = reader.number<std::uint64_t>()});
    });
  }

 private:
  std::uint64_t bytes() const { return entries_ * sizeof(NodeTable::Entry); }

  void for_each_chunk(const std::function<void(system::ByteSpan)>& visit) const {
    system::Bytes buffer;
    for (std::uint64_t done = 0; done < bytes(); done += kWorkChunkBytes) {
      const std::size_t size = std::min<std::uint64_t>(kWorkChunkBytes, bytes() - done);
      visit(probe::read_exactly(file_, kWorkHeaderBytes + done, size, buffer, path_));
    }
  }

  std::filesystem::path path_;
  probe::InputFile file_;
  std::uint64_t entries_ = 0;
};

// Returns nothing for a damaged file, so that it is overwritten.
std::optional<WorkFile> work_to_keep(const std::filesystem::path& path) try {
  return WorkFile(path);
} catch (const probe::FileError& error) {
  if (error.fault() != probe::Fault::kDamagedFile) throw;
  return std::nullopt;
}

// If the table has the same position, it keeps the state that took more work, and any win or disproof from either.
void merge_into(NodeTable& table, const NodeTable::Entry& saved) {
  const std::optional<NodeState> own = table.find(saved.key);
  if (!own) return;
  const NodeState other = NodeTable::unpacked(saved.state);
  table.store(saved.key, other);
  if (own->work >= other.work) table.store(saved.key, *own);
}

// The union of two files' entries. Where both have a position, it keeps the entry that took more work.
class MergedWork {
 public:
  MergedWork(const std::filesystem::path& source, const std::filesystem::path& target) {
    const WorkFile more(source);
    if (const std::optional<WorkFile> own = work_to_keep(target))
      own->for_each_entry([this](const NodeTable::Entry& entry) { entries_.push_back(entry); });
    std::ranges::sort(entries_, {}, &NodeTable::Entry::key);
    more.for_each_entry([this, sorted = entries_.size()](const NodeTable::Entry& entry) {
      const std::span<NodeTable::Entry> own = std::span(entries_).first(sorted);
      const auto same = std::ranges::lower_bound(own, entry.key, {}, &NodeTable::Entry::key);
      if (same == own.end() || same->key != entry.key) {
        entries_.push_back(entry);
      } else if (NodeTable::unpacked(entry.state).work > NodeTable::unpacked(same->state).work) {
        *same = entry;
      } else {
        return;
      }
      has_new_work_ = true;
    });
  }

  const std::vector<NodeTable::Entry>& entries() const { return entries_; }
  bool has_new_work() const { return has_new_work_; }

 private:
  std::vector<NodeTable::Entry> entries_;
  bool has_new_work_ = false;
};

// Calls `for_each_entry` twice: once to count the entries, and once to write them.
void write_work(const system::AtomicFile& file, const std::function<void(const VisitEntry&)>& for_each_entry) {
  Quota quota;
  for_each_entry([&quota](const NodeTable::Entry& entry) { quota.count(entry); });
  quota.close();

  system::Bytes chunk;
  std::uint64_t written = 0;
  std::uint64_t sum = 0;
  const auto flush = [&] {
    file.write_at(kWorkHeaderBytes + written, chunk);
    sum = system::checksum(chunk, sum);
    written += std::exchange(chunk, {}).size();
  };
  for_each_entry([&](const NodeTable::Entry& entry) {
    if (!quota.admits(entry)) return;
    system::append_number(chunk, entry.key);
    system::append_number(chunk, entry.state);
    if (chunk.size() == kWorkChunkBytes) flush();
  });
  if (!chunk.empty()) flush();
  system::Bytes header(kWorkMagic.begin(), kWorkMagic.end());
  system::append_number(header, written / sizeof(NodeTable::Entry));
  system::append_number(header, sum);
  file.write_at(0, header);
}

}  // namespace

std::filesystem::path work_file(const Position& root) {
  return probe::proof_folder(root) / numbered_file_name(root.hash() + clock_of_work(root), probe::kWorkEnding);
}

void save_work(const std::filesystem::path& folder, const Position& root, NodeTable& table) {
  prepare_proof_folder(folder, root);
  const std::filesystem::path path = folder / work_file(root);
  const system::FileClaim claim(path, [] {});
  std::optional<WorkFile> earlier = work_to_keep(path);
  if (earlier) earlier->for_each_entry([&table](const NodeTable::Entry& entry) { merge_into(table, entry); });
  const auto for_each_entry = [&](const VisitEntry& visit) {
    table.for_each_entry(visit);
    if (!earlier) return;
    earlier->for_each_entry([&](const NodeTable::Entry& entry) {
      if (!table.find(entry.key)) visit(entry);
    });
  };
  system::AtomicFile file(path, system::real_disk());
  write_work(file, for_each_entry);
  // Windows cannot replace a file that is open.
  earlier.reset();
  file.commit();
}

bool adds_work(const std::filesystem::path& source, const std::filesystem::path& target) {
  return MergedWork(source, target).has_new_work();
}

void merge_work(const std::filesystem::path& source, const std::filesystem::path& target) {
  const system::FileClaim claim(target, [] {});
  const MergedWork merged(source, target);
  system::AtomicFile file(target, system::real_disk());
  write_work(file, [&merged](const VisitEntry& visit) { std::ranges::for_each(merged.entries(), visit); });
  file.commit();
}

std::uint64_t load_work(const std::filesystem::path& folder, const Position& root, NodeTable& table) {
  const WorkFile file(folder / work_file(root));
  table.grow_to_hold(file.entries());
  file.for_each_entry(
      [&table](const NodeTable::Entry& entry) { table.store(entry.key, NodeTable::unpacked(entry.state)); });
  return file.entries();
}

}  // namespace antibase::engine
