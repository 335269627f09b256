#include "generator/stream/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "generator/stream/orders.h"
#include "probe/format/reading.h"

namespace antibase {
namespace {

// It must change with the layout of the state, or with its meaning.
constexpr std::uint64_t kStateVersion = 1;

// The file is chunks of this size but for the last, each followed by a checksum that is seeded with the one before.
constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

std::uint64_t seed_for(const TableId& table, const StreamState& state) {
  std::string name = table.file(Metric::kWdl).generic_string();
  for (const Numbering order = order_for_plies(table); const Piece piece : order.pieces())
    name += fmt::format(" {}{}", static_cast<int>(piece.color), static_cast<int>(piece.kind));
  name += fmt::format(" {} {} {}", state.sides[kWhite].states.grid.cube_bits(), kOpenings, sizeof(state));
  return checksum({reinterpret_cast<const std::uint8_t*>(name.data()), name.size()}, kStateVersion);
}

class StateWriter {
 public:
  StateWriter(const AtomicFile& file, std::uint64_t seed) : file_(file), seed_(seed) {}

  template <class Item>
  void items(std::span<const Item> items) {
    for (std::span bytes = std::as_bytes(items); !bytes.empty();) {
      const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
      const std::size_t size = std::min(bytes.size(), kChunkBytes - chunk_.size());
      chunk_.insert(chunk_.end(), first, first + size);
      bytes = bytes.subspan(size);
      if (chunk_.size() == kChunkBytes) flush();
    }
  }

  template <class Item>
  void operator()(const Item& item) {
    items(std::span(&item, 1));
  }
  template <class Item>
  void operator()(const PageArray<Item>& array) {
    items(array.items());
  }
  void operator()(const std::vector<std::uint64_t>& counts) {
    (*this)(counts.size());
    items(std::span(counts));
  }
  void operator()(const SlabList& list) {
    (*this)(list.size());
    list.for_each_run([this](ByteSpan run) { items(run); });
  }
  void operator()(const std::unique_ptr<Spillable>& page) {
    (*this)(page ? page->size() : 0);
    if (page) Pin(*page).for_each_piece<std::byte>([this](std::span<const std::byte> piece) { items(piece); });
  }

  void flush() {
    seed_ = checksum(chunk_, seed_);
    append_number(chunk_, seed_);
    file_.write_at(offset_, chunk_);
    offset_ += chunk_.size();
    chunk_.clear();
  }

 private:
  const AtomicFile& file_;
  std::uint64_t seed_;
  std::uint64_t offset_ = 0;
  Bytes chunk_;
};

// Throws FileError.
class StateReader {
 public:
  StateReader(const std::filesystem::path& path, std::uint64_t seed, SpillStore& store)
      : path_(path), file_(open_to_read(path)), seed_(seed), store_(store), chunk_(kChunkBytes + sizeof(seed)) {}

  template <class Item>
  void operator()(Item& item) {
    fill(std::span(&item, 1));
  }
  template <class Item>
  void operator()(PageArray<Item>& array) {
    fill(array.items());
  }
  void operator()(std::vector<std::uint64_t>& counts) {
    counts.resize(size());
    fill(std::span(counts));
  }
  void operator()(SlabList& list) {
    Bytes run;
    for (std::size_t left = size(); left > 0; left -= run.size()) {
      run.resize(std::min(left, kChunkBytes));
      fill(std::span(run));
      list.append(store_, run);
    }
  }
  void operator()(std::unique_ptr<Spillable>& page) {
    const std::size_t bytes = size();
    if (bytes == 0) return;
    page = std::make_unique<Spillable>(store_);
    Pin pin(*page);
    for (std::size_t offset = pin.grow(bytes); offset < bytes; offset += Pin::kPieceBytes)
      fill(std::span(pin.at<std::byte>(offset), std::min(Pin::kPieceBytes, bytes - offset)));
  }

 private:
  std::size_t size() {
    std::size_t items = 0;
    (*this)(items);
    return items;
  }

  template <class Item>
  void fill(std::span<Item> items) {
    for (std::span bytes = std::as_writable_bytes(items); !bytes.empty();) {
      if (unread_.empty()) read_chunk();
      const std::size_t size = std::min(bytes.size(), unread_.size());
      std::memcpy(bytes.data(), unread_.data(), size);
      bytes = bytes.subspan(size);
      unread_ = unread_.subspan(size);
    }
  }

  void read_chunk() {
    const ByteSpan bytes = read_at(file_, offset_, chunk_, path_);
    if (bytes.size() <= sizeof(seed_)) throw FileError::damaged(path_, "it is cut short");
    offset_ += bytes.size();
    unread_ = bytes.first(bytes.size() - sizeof(seed_));
    seed_ = checksum(unread_, seed_);
    if (seed_ != number_at<std::uint64_t>(&bytes[unread_.size()]))
      throw FileError::damaged(path_, "it fails its checksum");
  }

  const std::filesystem::path& path_;
  File file_;
  std::uint64_t seed_;
  SpillStore& store_;
  std::uint64_t offset_ = 0;
  Bytes chunk_;
  ByteSpan unread_;
};

// Between two steps no position is arriving, and the distances are still in the history.
template <class State, class Visit>
void for_each_member(State& state, Visit& visit) {
  visit(state.counters);
  for (auto& side : state.statistics) {
    visit(side.draws);
    visit(side.wins);
    visit(side.losses);
    visit(side.longest_win);
    visit(side.longest_loss);
  }
  for (auto& side : state.sides) {
    visit(side.live);
    visit(side.wake);
    for (auto* set : {&side.states, &side.passing, &side.new_wins, &side.new_losses.front(), &side.new_losses.back()}) {
      visit(set->cubes);
      for (auto& page : set->pages) visit(page);
    }
    for (auto& lists : side.lists) {
      for (auto& list : lists.listed) visit(list);
      visit(lists.history);
    }
  }
}

}  // namespace

std::string Checkpoint::name_for(const TableId& table) {
  const std::string board = table.folder();
  return fmt::format("{}-{:016x}.antibase-resume", table.material.name(),
                     checksum({reinterpret_cast<const std::uint8_t*>(board.data()), board.size()}));
}

void Checkpoint::save_if_due(const StreamState& state) {
  const Clock::time_point start = Clock::now();
  if (start < due_) return;
  try {
    AtomicFile file(path_, disk_);
    StateWriter writer(file, seed_for(table_, state));
    for_each_member(state, writer);
    writer.flush();
    file.commit();
    disk_.sync_names(path_.parent_path());
  } catch (const WriteError& error) {
    if (!is_lack_of_room(error.cause())) throw;
  }
  // On a slow disk, saving still takes only a twentieth of the time.
  const Clock::time_point end = Clock::now();
  due_ = pause_ == Clock::duration::zero() ? end : end + std::max(pause_, 20 * (end - start));
}

bool Checkpoint::load(StreamState& state) const try {
  StateReader reader(path_, seed_for(table_, state), state.sides[kWhite].states.store);
  for_each_member(state, reader);
  return true;
} catch (const FileError&) {
  return false;
}

bool Checkpoint::exists() const {
  std::error_code unreachable;
  return std::filesystem::exists(path_, unreachable);
}

void Checkpoint::remove() const {
  std::error_code absent;
  std::filesystem::remove(path_, absent);
}

}  // namespace antibase
