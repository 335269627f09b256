// The engine's interface, which the protocols and the built-in games use. It owns the searches and all that lasts from
// one search to the next, and knows nothing of UCI or XBoard.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/search/search_run.h"
#include "system/machine.h"

namespace antibase::engine {

struct EngineOptions {
  SearchOptions search{};
  int hash_mebibytes = 32;
  int table_cache_mebibytes = 256;
  std::vector<std::filesystem::path> table_folders{};

  // The opening book, which only searches with a time limit use. It may be null.
  std::shared_ptr<const Book> book{};

  // While it plays, the engine has tables of up to this many men built. On a board with no power-ups, it builds all of
  // the board's tables, in the first of `table_folders`. With power-ups, it builds only those that the game needs, in a
  // scratch folder, and within the two limits below.
  int men_to_build = 0;
  int build_memory_mebibytes = 256;
  int build_disk_mebibytes = 1024;
};

// Asks for the tables of up to `men` men that a game at `position` needs.
struct TableRequest {
  std::shared_ptr<SearchTables> tables;  // receives the new tables, and any error
  Position position;
  int men = 0;
  bool is_for_one_game = false;  // the board has power-ups, so the tables go to the scratch folder
  std::uint64_t memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
};

// Builds tables in the background for an engine.
class TableSupplier {
 public:
  TableSupplier() = default;
  virtual ~TableSupplier() = default;
  TableSupplier(const TableSupplier&) = delete;
  TableSupplier& operator=(const TableSupplier&) = delete;

  // The folder for the tables of one game. It may not exist yet. The path is empty if there is no such place.
  virtual const std::filesystem::path& scratch_folder() const = 0;

  // Replaces any earlier request, and returns at once. With no request, the building stops.
  virtual void submit(std::optional<TableRequest> request) = 0;
};

// Not thread-safe: only one thread at a time may call it. Each search runs on threads of its own, and the destructor
// stops it.
class Engine {
 public:
  // The hash table may take three quarters of `memory_bytes`, and the tables' cache takes at most an eighth. `supplier`
  // may be null, and no tables are built then. Throws InputError if the hash table does not fit.
  explicit Engine(EngineOptions options = {}, std::shared_ptr<TableSupplier> supplier = {},
                  std::uint64_t memory_bytes = system::memory_limit_bytes());

  const EngineOptions& options() const { return options_; }

  std::size_t table_cache_bytes() const;

  // Sets the options for later searches. Changing the size of the hash table stops any search. Throws InputError, and
  // keeps the old options, if the hash table does not fit.
  void configure(EngineOptions options);

  // Forgets what earlier searches found, and looks for new tables.
  void new_game();

  // Stops any search, starts a search of the last position of `game`, and returns at once. The earlier positions are
  // needed to detect repetitions. The answer goes to `listener`.
  void start(std::vector<Position> game, SearchLimits limits, SearchListener listener);

  // `stop` ends the search early, and `wait` lets it run. Both return once the listener has had the answer.
  void stop();
  void wait();

  // Waits for a search that has a limit, and stops any other. While it waits it calls `may_go_on` every few
  // milliseconds, and stops the search if that returns false.
  void finish(const std::function<bool()>& may_go_on = {});

  // Turns a pondering search into a normal one, whose clock starts now. `limits` replaces its time limits.
  void ponder_hit(const std::optional<SearchLimits>& limits = {});

  // Starts a search, and waits for its answer. `limits` must let the search end by itself.
  SearchReport think(std::vector<Position> game, SearchLimits limits);

 private:
  // Asks the supplier for the tables of this game, if the options say so.
  void prepare_for(std::span<const Position> game);
  void open_tables();

  // Frees the old hash table first, so that the two never take memory together.
  void make_hash_table(int mebibytes);

  std::uint64_t memory_bytes_;
  EngineOptions options_;
  std::shared_ptr<TableSupplier> supplier_;

  // The latest board of the game. It is set only while the game's tables are built in the scratch folder.
  std::optional<Board> layout_;
  SearchMemory memory_;

  // Only the last may still be searching. The others have answered, and are kept until their threads have ended.
  std::vector<std::unique_ptr<SearchRun>> runs_;
};

}  // namespace antibase::engine
