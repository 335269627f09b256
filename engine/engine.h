// The engine, as the protocols and the games use it. It knows no protocol. One thread at a time may call it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <tuple>
#include <vector>

#include "engine/search/search_run.h"
#include "system/machine.h"

namespace antibase {

struct EngineOptions {
  SearchOptions search{};
  int hash_mebibytes = 32;
  int table_cache_mebibytes = 256;
  std::vector<std::filesystem::path> table_folders{};

  // It has the tables of the game's board built, to this many men, in the first folder.
  int men_to_build = 0;
};

struct TableRequest {
  std::shared_ptr<Tables> tables;  // to be told of what is built, or goes wrong
  const Rules* rules = nullptr;
  Board board{};
  int men = 0;

  bool operator==(const TableRequest&) const = default;
};

// Starts building in the background, in place of any earlier request. A request for no men just ends that.
using TableSupplier = std::function<void(const TableRequest&)>;

class Engine {
 public:
  // The hash table may take three quarters of `memory_bytes`, and the tables' cache takes at most an eighth.
  explicit Engine(EngineOptions options = {}, TableSupplier supplier = {},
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
  // Has the tables of this position's board built, if the options ask for that.
  void prepare_for(const Position& position);

  // Frees the old one first, so that the two never take memory together.
  void make_hash_table(int mebibytes);

  std::uint64_t memory_bytes_;
  EngineOptions options_;
  TableSupplier supplier_;
  TableRequest last_request_;
  SearchMemory memory_;

  // All but the last have answered.
  std::vector<std::unique_ptr<SearchRun>> runs_;
};

}  // namespace antibase
