#include "generator/stream/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "probe/format/reading.h"

namespace antibase::generator {
namespace {

// Raise this whenever the layout or the meaning of the saved state changes.
constexpr std::uint64_t kStateVersion = 2;

// The file is a sequence of frames, all of this size except the last. Each is followed by its checksum, which is seeded
// with the previous checksum.
constexpr std::size_t kFrameBytes = std::size_t{1} << 20;

// Calls visit(offset, buffer) for each frame-sized range of `part`. The buffer has the size of that range.
template <class Visit>
void for_each_frame(const FileBytes& part, const Visit& visit) {
  system::Bytes room;
  for (std::uint64_t offset = part.begin; offset < part.end; offset += room.size()) {
    room.resize(std::min<std::uint64_t>(part.end - offset, kFrameBytes));
    visit(offset, std::span(room));
  }
}

class StateWriter {
 public:
  StateWriter(const system::AtomicFile& file, std::uint64_t seed) : file_(file), seed_(seed) {}

  template <class Item>
  void items(std::span<const Item> items) {
    for (std::span bytes = std::as_bytes(items); !bytes.empty();) {
      const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
      const std::size_t size = std::min(bytes.size(), kFrameBytes - frame_.size());
      frame_.insert(frame_.end(), first, first + size);
      bytes = bytes.subspan(size);
      if (frame_.size() == kFrameBytes) flush();
    }
  }

  template <class Item>
  void operator()(const Item& item) {
    items(std::span(&item, 1));
  }
  template <class Item>
  void operator()(const system::PageArray<Item>& array) {
    items(array.items());
  }
  template <class Item>
  void operator()(const std::vector<Item>& list) {
    (*this)(list.size());
    items(std::span(list));
  }

  void operator()(const FileBytes& part) {
    for_each_frame(part, [&](std::uint64_t offset, std::span<std::uint8_t> bytes) {
      part.file.read_back(offset, bytes);
      items<std::uint8_t>(bytes);
    });
  }
  void operator()(const RecordList& list) {
    (*this)(list.size());
    list.for_each_run([this](system::ByteSpan run) { items(run); });
  }
  void operator()(const std::unique_ptr<SpillBuffer>& page) {
    (*this)(page ? page->size() : 0);
    if (page) Pin(*page).for_each_chunk<std::byte>([this](std::span<const std::byte> chunk) { items(chunk); });
  }

  void flush() {
    seed_ = system::checksum(frame_, seed_);
    system::append_number(frame_, seed_);
    file_.write_at(offset_, frame_);
    offset_ += frame_.size();
    frame_.clear();
  }

 private:
  const system::AtomicFile& file_;
  std::uint64_t seed_;
  std::uint64_t offset_ = 0;
  system::Bytes frame_;
};

// Throws FileError.
class StateReader {
 public:
  StateReader(const std::filesystem::path& path, std::uint64_t seed, SpillStore& store)
      : path_(path), file_(probe::open_to_read(path)), seed_(seed), store_(store), frame_(kFrameBytes + sizeof(seed)) {}

  template <class Item>
  void operator()(Item& item) {
    fill(std::span(&item, 1));
  }
  template <class Item>
  void operator()(system::PageArray<Item>& array) {
    fill(array.items());
  }
  template <class Item>
  void operator()(std::vector<Item>& list) {
    list.resize(size());
    fill(std::span(list));
  }

  void operator()(const FileBytes& part) {
    for_each_frame(part, [&](std::uint64_t offset, std::span<std::uint8_t> bytes) {
      fill(bytes);
      part.file.write_at(offset, bytes);
    });
  }
  void operator()(RecordList& list) {
    system::Bytes run;
    for (std::size_t left = size(); left > 0; left -= run.size()) {
      run.resize(std::min(left, kFrameBytes));
      fill(std::span(run));
      list.append(store_, run);
    }
  }
  void operator()(std::unique_ptr<SpillBuffer>& page) {
    const std::size_t bytes = size();
    if (bytes == 0) return;
    page = std::make_unique<SpillBuffer>(store_);
    Pin pin(*page);
    for (std::size_t offset = pin.grow(bytes); offset < bytes; offset += Pin::kChunkBytes)
      fill(std::span(pin.at<std::byte>(offset), std::min(Pin::kChunkBytes, bytes - offset)));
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
      if (unread_.empty()) read_frame();
      const std::size_t size = std::min(bytes.size(), unread_.size());
      std::memcpy(bytes.data(), unread_.data(), size);
      bytes = bytes.subspan(size);
      unread_ = unread_.subspan(size);
    }
  }

  void read_frame() {
    const system::ByteSpan bytes = probe::read_at(file_, offset_, frame_, path_);
    if (bytes.size() <= sizeof(seed_)) throw probe::FileError::damaged(path_, "it is cut short");
    offset_ += bytes.size();
    unread_ = bytes.first(bytes.size() - sizeof(seed_));
    seed_ = system::checksum(unread_, seed_);
    if (seed_ != system::number_at<std::uint64_t>(&bytes[unread_.size()]))
      throw probe::FileError::damaged(path_, "it fails its checksum");
  }

  const std::filesystem::path& path_;
  probe::InputFile file_;
  std::uint64_t seed_;
  SpillStore& store_;
  std::uint64_t offset_ = 0;
  system::Bytes frame_;
  system::ByteSpan unread_;
};

// The lists of arrivals are not saved, since they are empty between two steps.
// NOLINTBEGIN(misc-const-correctness): the reader changes what the writer only looks at
template <class Visit>
void for_each_member(WaveState& wave, Visit& visit) {
  for (OpenPositions& side : wave.sides) {
    visit(side.live);
    visit(side.wake);
    for (PackedSet* const set : {&side.states, &side.exits, &side.stored_losses, &side.passing, &side.first_wins,
                                 &side.new_wins, &side.new_losses.front(), &side.new_losses.back(), &side.results}) {
      visit(set->cubes);
      for (auto& page : set->pages) visit(page);
    }
    for (PageLists& lists : side.lists) {
      for (RecordList* const list : {&lists.scheduled, &lists.passes, &lists.history}) visit(*list);
      visit(lists.agenda.runs);
      visit(lists.agenda.records);
    }
  }
}

template <class Visit>
void for_each_member(StreamState& state, Visit& visit) {
  visit(state.counters);
  state.fit_to_wave();
  for (probe::SideStatistics& side : state.statistics) {
    visit(side.draws);
    visit(side.wins);
    visit(side.losses);
    visit(side.longest_win);
    visit(side.longest_loss);
  }
  if (state.promoters) for_each_member(*state.promoters, visit);
  for (WaveState& wave : state.waves) for_each_member(wave, visit);
  if (state.writer) state.writer->for_each_member(visit);
}
// NOLINTEND(misc-const-correctness)

std::uint64_t checksum_of(std::string_view text, std::uint64_t seed = 0) {
  return system::checksum({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, seed);
}

}  // namespace

std::string Checkpoint::name_for(const probe::FileId& solved) {
  return fmt::format("{}-{}-{:016x}.antibase-resume", solved.table.material.name(), probe::metric_name(solved.metric),
                     checksum_of(solved.table.folder()));
}

std::uint64_t Checkpoint::seed_for(const StreamState& state) const {
  std::string name = solved_.path().generic_string();
  for (const probe::Metric metric : probe::kMetrics) name += written_.files.contains(metric) ? '+' : '-';
  for (const Piece piece : state.order.pieces()) name += piece.letter();
  name += fmt::format(" {} {} {} {}", written_.spawn_limit, state.plan.size(), sizeof(StreamState), sizeof(WaveState));
  return checksum_of(name, kStateVersion);
}

void Checkpoint::save_if_due(StreamState& state) {
  const Clock::time_point start = Clock::now();
  if (start < due_ || written_.spawn_limit != probe::kNoSpawnLimit) return;
  try {
    system::AtomicFile file(path_, disk_);
    StateWriter writer(file, seed_for(state));
    for_each_member(state, writer);
    writer.flush();
    file.commit();
    disk_.sync_names(path_.parent_path());
  } catch (const system::WriteError& error) {
    if (!system::is_out_of_space(error.cause())) throw;
  }
  // Even on a slow disk, saving then takes only about a twentieth of the time.
  const Clock::time_point end = Clock::now();
  due_ = pause_ == Clock::duration::zero() ? end : end + std::max(pause_, 20 * (end - start));
}

bool Checkpoint::load(StreamState& state) const try {
  StateReader reader(path_, seed_for(state), state.store);
  for_each_member(state, reader);
  return true;
} catch (const probe::FileError&) {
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

}  // namespace antibase::generator
