#include "engine/table_building/game_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "generator/generate.h"
#include "probe/folder.h"
#include "system/atomic_file.h"

namespace antibase::engine {
namespace {

// With more men, a table that followed its spawns would depend on hundreds of other tables of its own size.
constexpr int kMostMenWithSpawns = 4;

// How long each batch of tables should take to build. Longer batches share more subtables, and shorter ones follow the
// game more closely.
constexpr double kSecondsOfARun = 2;

// The searches' demand for tables counts this many times as much as the forecast from the position alone.
constexpr double kWeightOfDemand = 3;

// A disk that refuses writes beyond a quota. Scratch tables need not survive a crash, so it never syncs.
class ScratchDisk : public system::Disk {
 public:
  explicit ScratchDisk(std::uint64_t room) : room_(room) {}

  void write_at(const system::File& file, std::uint64_t offset, std::span<const std::uint8_t> bytes) const override {
    written_ += bytes.size();
    if (is_full()) throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
    file.write_at(offset, bytes);
  }
  void sync(const system::File& /*file*/) const override {}
  void sync_names(const std::filesystem::path& /*folder*/) const override {}

  bool is_full() const { return written_ > room_; }

 private:
  std::uint64_t room_;
  mutable std::atomic<std::uint64_t> written_ = 0;
};

int spawn_limit_of(const TableRequest& request) { return std::min(request.men, kMostMenWithSpawns); }

// Removes the tables that the user's own folders already have. Those are all the folders but the last, which is the
// scratch folder.
void leave_out_stored(generator::TableWeights& weights, const TableRequest& request) {
  const std::span<const std::filesystem::path> all = request.tables->folders();
  for (const std::filesystem::path& folder : all.first(all.size() - 1)) {
    const std::vector<Board> boards = probe::boards_in({&folder, 1}, request.position.rules());
    std::erase_if(weights, [&](const auto& weight) {
      std::error_code absent;
      return std::ranges::find(boards, weight.first.board) != boards.end() &&
             std::filesystem::exists(folder / weight.first.file(probe::Metric::kWdl), absent);
    });
  }
}

double sum_of(const generator::TableWeights& weights) {
  double sum = 0;
  for (const auto& [table, weight] : weights) sum += weight;
  return sum;
}

}  // namespace

void GameTables::update_for(const TableRequest& request) {
  const auto is_over = [&](const probe::TableId& table) { return !generator::may_arise(table, request.position); };
  std::vector<probe::TableId> tables(built_.begin(), built_.end());
  // Drop in the reverse of the order of building, so that a table goes before those that it depends on.
  std::ranges::sort(tables, std::greater(), probe::build_order);
  const std::size_t before = built_.size();
  const bool keeps_limit = std::exchange(spawn_limit_, spawn_limit_of(request)) == spawn_limit_of(request);
  for (const probe::TableId& table : tables) {
    if (is_over(table) || !keeps_limit) drop(table);
  }
  for (const probe::TableId& table : tables) {
    if (bytes_ > request.disk_bytes && built_.contains(table)) drop(table);
  }
  if (built_.size() < before) {
    is_full_ = false;
    request.tables->rescan();
    request.tables->set_build_status(build_status());
  }
  if (const Limits limits{request.memory_bytes, request.disk_bytes}; std::exchange(limits_, limits) != limits) {
    too_large_.clear();
    is_full_ = false;
  }
  likely_ = generator::likely_tables(request.position, spawn_limit_of(request));
  leave_out_stored(likely_, request);
  std::erase_if(demand_, [&](const auto& entry) { return is_over(entry.first); });
  for (auto& [table, weight] : demand_) weight /= 2;
}

generator::TableWeights GameTables::weights_for(const TableRequest& request) {
  for (const auto& [table, weight] : request.tables->take_demand()) {
    if (table.material.men() <= spawn_limit_of(request) || !table.may_spawn()) demand_[table] += weight;
  }
  // The last quarter of the disk is kept for the tables that the searches ask for.
  const bool builds_likely_tables = bytes_ < request.disk_bytes / 4 * 3 || count(request.position.men()) <= request.men;
  generator::TableWeights weights = builds_likely_tables ? likely_ : generator::TableWeights();
  // A small total demand comes from a few nodes far down a search, and should count for little.
  constexpr double kDemandDamping = 1000;
  const double scale = kWeightOfDemand / (sum_of(demand_) + kDemandDamping);
  for (const auto& [table, weight] : demand_) {
    if (generator::may_arise(table, request.position)) weights[table] += scale * weight;
  }
  std::erase_if(weights, [&](const auto& weight) { return is_too_large(weight.first, spawn_limit_of(request)); });
  return weights;
}

// Whether this table, or one that its spawns lead to, is at least as large as a table that did not fit in memory.
bool GameTables::is_too_large(const probe::TableId& table, int spawn_limit) const {
  const int men = table.material.men();
  const int most_men = std::max(men, std::min(men + count(table.board.power_ups[kSpawn]), spawn_limit));
  return std::ranges::any_of(too_large_, [&](const TableSize& size) {
    return most_men >= size.men && count(table.board.all_power_ups()) >= size.power_ups;
  });
}

bool GameTables::build_more(const TableRequest& request, const generator::ProgressObserver& observer) {
  const generator::TableWeights weights = weights_for(request);
  if (is_full_) return false;
  const std::vector<probe::TableId> tables =
      generator::next_tables(weights, built_, spawn_limit_of(request), kSecondsOfARun);
  if (tables.empty()) return false;
  const ScratchDisk disk(request.disk_bytes - std::min(bytes_, request.disk_bytes));
  generator::BuildRequest build =
      generator::request_for({.folders = {folder_.path()},
                              .metrics = probe::MetricSet{probe::Metric::kWdl, probe::Metric::kDtz},
                              .memory_bytes = request.memory_bytes,
                              .spawn_limit = spawn_limit_of(request)},
                             tables);
  build.disk = &disk;
  const generator::Plan plan = generator::make_plan(std::move(build));
  if (plan.least_memory_bytes() > request.memory_bytes) {
    const probe::TableId& largest =
        std::ranges::max_element(plan.jobs, {}, [](const generator::Job& job) { return job.memory.total(); })->table;
    too_large_.insert({.men = largest.material.men(), .power_ups = count(largest.board.all_power_ups())});
    request.tables->set_build_status(build_status());
    return true;
  }
  try {
    generator::generate(plan, {.on_progress = observer});
  } catch (...) {
    is_full_ = disk.is_full();
    record_built_tables(plan, *request.tables);
    if (!is_full_) throw;
    return false;
  }
  record_built_tables(plan, *request.tables);
  return true;
}

void GameTables::record_built_tables(const generator::Plan& plan, SearchTables& tables) {
  for (const generator::Job& job : plan.jobs) {
    if (job.is_done() || plan.request.has({job.table, probe::Metric::kDtz}, job.spawn_limit)) {
      if (built_.insert(job.table).second) bytes_ += bytes_of(job.table);
    }
  }
  tables.rescan();
  tables.set_build_status(build_status());
}

std::uint64_t GameTables::bytes_of(const probe::TableId& table) const {
  std::uint64_t bytes = 0;
  for (const probe::Metric metric : {probe::Metric::kWdl, probe::Metric::kDtz}) {
    std::error_code absent;
    const std::uint64_t size = std::filesystem::file_size(folder_.path() / table.file(metric), absent);
    bytes += absent ? 0 : size;
  }
  return bytes;
}

void GameTables::drop(const probe::TableId& table) {
  bytes_ -= std::min(bytes_, bytes_of(table));
  built_.erase(table);
  std::error_code absent_or_in_use;
  for (const probe::Metric metric : probe::kMetrics)
    std::filesystem::remove(folder_.path() / table.file(metric), absent_or_in_use);
  std::filesystem::remove(folder_.path() / table.folder(), absent_or_in_use);
}

std::string GameTables::build_status() const {
  std::map<Material, int> boards;
  for (const probe::TableId& table : built_) ++boards[table.material];
  struct MaterialCount {
    std::string material;
    int boards;
  };
  std::vector<MaterialCount> commonest;
  commonest.reserve(boards.size());
  for (const auto& [material, number] : boards) commonest.push_back({material.name(), number});
  std::ranges::sort(commonest, [](const MaterialCount& one, const MaterialCount& other) {
    return one.boards != other.boards ? one.boards > other.boards : one.material < other.material;
  });
  std::string text = fmt::format("built {} table{} for this game, in {}", built_.size(), built_.size() == 1 ? "" : "s",
                                 generator::size_text(bytes_));
  constexpr std::size_t kMostNamed = 20;
  for (std::size_t place = 0; place < std::min(commonest.size(), kMostNamed); ++place)
    text += fmt::format("{} {} x{}", place == 0 ? ":" : ",", commonest[place].material, commonest[place].boards);
  if (commonest.size() > kMostNamed) text += ", ...";
  if (is_full_) text += "; BuildDisk has room for no more";
  if (!too_large_.empty()) text += "; BuildMemory is too little for some";
  return text;
}

}  // namespace antibase::engine
