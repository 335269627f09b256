#include "engine/engine.h"

#include "core/input_error.h"
#include "system/machine.h"

namespace antibase {
namespace {

constexpr std::size_t kTableCacheBytes = std::size_t{256} << 20;

std::shared_ptr<HashTable> make_hash_table(int mebibytes) try {
  const std::size_t bytes = static_cast<std::size_t>(mebibytes) << 20;
  // The system might promise that much, and then end the process for using it.
  if (bytes > process_memory_bytes() / 4 * 3) throw std::bad_alloc();
  return std::make_shared<HashTable>(bytes);
} catch (const std::bad_alloc&) {
  throw InputError("this machine has no room for a hash table of " + std::to_string(mebibytes) + " MiB");
}

}  // namespace

Engine::Engine(EngineOptions options, TableSupplier supplier) : supplier_(std::move(supplier)) {
  // The weights are read on first use, which must not be on the clock.
  standard_weights(kAntichess);
  memory_.histories = std::make_shared<ScratchPool<MoveHistory>>();
  configure(std::move(options));
}

void Engine::configure(EngineOptions options) {
  if (!memory_.hash || options.hash_mebibytes != options_.hash_mebibytes) {
    memory_.hash = make_hash_table(options.hash_mebibytes);
  }
  if (options.table_folders != options_.table_folders) {
    memory_.tables =
        options.table_folders.empty() ? nullptr : std::make_shared<Tables>(options.table_folders, kTableCacheBytes);
    memory_.hash->clear();
  } else if (memory_.tables) {
    memory_.tables->rescan();
  }
  options_ = std::move(options);
}

void Engine::new_game() {
  stop();
  memory_.hash->clear();
  memory_.histories = std::make_shared<ScratchPool<MoveHistory>>();
  if (memory_.tables) memory_.tables->rescan();
}

void Engine::prepare_for(const Position& position) {
  TableRequest request;
  if (memory_.tables && options_.men_to_build > 0) {
    request = {memory_.tables, &position.rules(), position.board(), options_.men_to_build};
  }
  if (supplier_ && request != last_request_) supplier_(request);
  last_request_ = request;
}

void Engine::start(std::vector<Position> game, SearchLimits limits, SearchListener listener) {
  stop();
  std::erase_if(runs_, [](const std::unique_ptr<SearchRun>& run) { return run->threads_have_ended(); });
  // A guessed move may take a power-up that the real one leaves.
  if (!limits.ponder) prepare_for(game.back());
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

void Engine::finish() {
  if (!runs_.empty() && !runs_.back()->ends_by_itself()) runs_.back()->stop();
  wait();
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

}  // namespace antibase
