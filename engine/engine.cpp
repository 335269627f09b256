#include "engine/engine.h"

#include <utility>

#include "core/input_error.h"

namespace antibase::engine {
namespace {

InputError no_room_for(int mebibytes) {
  return InputError{"this machine has no room for a hash table of " + std::to_string(mebibytes) + " MiB"};
}

std::size_t bytes_in(int mebibytes) { return static_cast<std::size_t>(mebibytes) << 20; }

}  // namespace

Engine::Engine(EngineOptions options, std::shared_ptr<TableSupplier> supplier, std::uint64_t memory_bytes)
    : memory_bytes_(memory_bytes), supplier_(std::move(supplier)) {
  memory_.histories = std::make_shared<system::ScratchPool<MoveHistory>>();
  configure(std::move(options));
  // Unpacking the weights takes some milliseconds, which the first search would otherwise lose on its clock.
  for (const std::string_view family : kFamilies) standard_weights(rules_named(family));
}

std::size_t Engine::table_cache_bytes() const {
  return std::min<std::uint64_t>(bytes_in(options_.table_cache_mebibytes), memory_bytes_ / 8);
}

void Engine::make_hash_table(int mebibytes) {
  runs_.clear();
  memory_.hash = nullptr;
  try {
    memory_.hash = std::make_shared<HashTable>(bytes_in(mebibytes));
  } catch (const std::bad_alloc&) {
    memory_.hash = std::make_shared<HashTable>(bytes_in(options_.hash_mebibytes));
    throw no_room_for(mebibytes);
  }
}

void Engine::open_tables() {
  std::vector<std::filesystem::path> folders = options_.table_folders;
  if (layout_ && !supplier_->scratch_folder().empty()) folders.push_back(supplier_->scratch_folder());
  memory_.tables = folders.empty() && !layout_ ? nullptr : std::make_shared<SearchTables>(folders, table_cache_bytes());
}

void Engine::configure(EngineOptions options) {
  if (!memory_.hash || options.hash_mebibytes != options_.hash_mebibytes) {
    // The system may grant more memory than it has, and then kill the process for using it.
    if (bytes_in(options.hash_mebibytes) > memory_bytes_ / 4 * 3) throw no_room_for(options.hash_mebibytes);
    stop();
    make_hash_table(options.hash_mebibytes);
  }
  const EngineOptions old = std::exchange(options_, std::move(options));
  memory_.book = options_.book;
  if (supplier_ && options_.men_to_build == 0) supplier_->submit(std::nullopt);
  if (options_.table_folders != old.table_folders || options_.table_cache_mebibytes != old.table_cache_mebibytes) {
    open_tables();
    memory_.hash->clear();
  } else if (memory_.tables) {
    memory_.tables->rescan();
  }
}

void Engine::new_game() {
  stop();
  memory_.hash->clear();
  memory_.histories = std::make_shared<system::ScratchPool<MoveHistory>>();
  memory_.prover = nullptr;
  if (std::exchange(layout_, std::nullopt)) {
    supplier_->submit(std::nullopt);
    open_tables();
  }
  if (memory_.tables) memory_.tables->rescan();
}

void Engine::prepare_for(std::span<const Position> game) {
  if (!supplier_) return;
  const Position& position = game.back();
  // Some programs send only the latest position, whose power-ups may all have been taken. So a game is recognised by
  // whether its earlier board can have become this one.
  const bool is_same_game = options_.men_to_build > 0 && layout_ && layout_->may_become(position.board());
  const bool is_for_one_game = is_same_game || (options_.men_to_build > 0 && game.front().board().all_power_ups() != 0);
  const bool had_layout = layout_.has_value();
  layout_ = is_for_one_game ? std::optional(position.board()) : std::nullopt;
  // A TableStore keeps a little memory for every table that it has met, so each new layout gets a new store.
  if (!is_same_game && (had_layout || layout_)) open_tables();
  memory_.most_men_to_request = is_for_one_game ? options_.men_to_build : 0;
  if (!memory_.tables || options_.men_to_build == 0) {
    supplier_->submit(std::nullopt);
    return;
  }
  supplier_->submit(TableRequest{.tables = memory_.tables,
                                 .position = position,
                                 .men = options_.men_to_build,
                                 .is_for_one_game = is_for_one_game,
                                 .memory_bytes = bytes_in(options_.build_memory_mebibytes),
                                 .disk_bytes = bytes_in(options_.build_disk_mebibytes)});
}

void Engine::start(std::vector<Position> game, SearchLimits limits, SearchListener listener) {
  stop();
  std::erase_if(runs_, [](const std::unique_ptr<SearchRun>& run) { return run->threads_have_ended(); });
  // When pondering, the last move is only a guess, and may take a power-up that the real move leaves. So the tables are
  // chosen for the position before it.
  prepare_for(std::span(game).first(game.size() - (limits.ponder && game.size() > 1 ? 1 : 0)));
  const std::uint64_t prover_bytes = bytes_in(options_.hash_mebibytes) / 4;
  if (!memory_.prover || !memory_.prover->is_made_for(memory_.tables, prover_bytes))
    memory_.prover = std::make_shared<GameProver>(memory_.tables, prover_bytes);
  runs_.push_back(
      std::make_unique<SearchRun>(std::move(game), std::move(limits), options_.search, memory_, std::move(listener)));
}

void Engine::stop() {
  if (!runs_.empty()) runs_.back()->stop();
  wait();
}

void Engine::wait() {
  if (!runs_.empty()) runs_.back()->wait_for_answer();
}

void Engine::finish(const std::function<bool()>& may_go_on) {
  if (runs_.empty()) return;
  SearchRun& run = *runs_.back();
  while (run.ends_by_itself() && !run.answers_within(system::Milliseconds(2))) {
    if (may_go_on && !may_go_on()) break;
  }
  stop();
}

void Engine::ponder_hit(const std::optional<SearchLimits>& limits) {
  if (!runs_.empty()) runs_.back()->ponder_hit(limits);
}

SearchReport Engine::think(std::vector<Position> game, SearchLimits limits) {
  SearchReport answer;
  start(std::move(game), std::move(limits), {.on_answer = [&answer](const SearchReport& report) { answer = report; }});
  wait();
  return answer;
}

}  // namespace antibase::engine
