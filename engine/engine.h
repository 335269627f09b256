// The engine, as the protocols and the games use it. It knows no protocol. One thread at a time may call it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/search/search_run.h"
#include "system/machine.h"

namespace antibase {

struct EngineOptions {
  SearchOptions search{};
  int hash_mebibytes = 32;
  int table_cache_mebibytes = 256;
  std::vector<std::filesystem::path> table_folders{};

  // For searches on a clock. It may be null.
  std::shared_ptr<const Book> book{};

  // It has tables of up to this many men built: those of a board with no power-ups in the first folder, and for any
  // other board those that the game needs, in a scratch folder and within these limits.
  int men_to_build = 0;
  int build_memory_mebibytes = 256;
  int build_disk_mebibytes = 1024;
};

struct TableRequest {
  std::shared_ptr<SearchTables> tables;  // to be told of what is built, or goes wrong
  Position position;
  int men = 0;
  bool is_for_one_game = false;
  std::uint64_t memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
};

class TableSupplier {
 public:
  TableSupplier() = default;
  virtual ~TableSupplier() = default;
  TableSupplier(const TableSupplier&) = delete;
  TableSupplier& operator=(const TableSupplier&) = delete;

  // Where the tables for one game go. It need not be there yet, and is empty if there is no such place.
  virtual const std::filesystem::path& scratch_folder() const = 0;

  // Takes the place of any earlier request, and does not wait. With none, the building ends.
  virtual void submit(std::optional<TableRequest> request) = 0;
};

class Engine {
 public:
  // The hash table may take three quarters of `memory_bytes`, and the tables' cache takes at most an eighth.
  explicit Engine(EngineOptions options = {}, std::shared_ptr<TableSupplier> supplier = {},
                  std::uint64_t memory_bytes = memory_limit_bytes());

  const EngineOptions& options() const { return options_; }

  std::size_t table_cache_bytes() const;

  // For the searches from now on. A new size of hash table stops any search. Throws InputError, and changes nothing, if
  // the hash table does not fit.
  void configure(EngineOptions options);

  // Forgets what earlier searches found, and looks for new tables.
  void new_game();

  // Stops any search, and starts one of the game's last position. It does not wait.
  void start(std::vector<Position> game, SearchLimits limits, SearchListener listener);

  // Both return once the answer is given.
  void stop();
  void wait();

  // Waits for a search that has a limit, and stops any other. It also stops once `may_go_on` says no, which is asked
  // every few milliseconds.
  void finish(const std::function<bool()>& may_go_on = {});

  void ponder_hit(const std::optional<SearchLimits>& limits = {});

  // Starts a search, and waits for its answer.
  SearchReport think(std::vector<Position> game, SearchLimits limits);

 private:
  // Has the tables for this game built, if the options ask for that.
  void prepare_for(std::span<const Position> game);
  void open_tables();

  // Frees the old one first, so that the two never take memory together.
  void make_hash_table(int mebibytes);

  std::uint64_t memory_bytes_;
  EngineOptions options_;
  std::shared_ptr<TableSupplier> supplier_;

  // The latest board of a game whose tables go to the scratch folder.
  std::optional<Board> layout_;
  SearchMemory memory_;

  // All but the last have answered.
  std::vector<std::unique_ptr<SearchRun>> runs_;
};

}  // namespace antibase
