// The engine, as the protocols and the games use it. It knows no protocol. One thread at a time may call it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <tuple>
#include <vector>

#include "engine/search/search_run.h"

namespace antibase {

struct EngineOptions {
  SearchOptions search{};
  int hash_mebibytes = 32;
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
  explicit Engine(EngineOptions options = {}, TableSupplier supplier = {});

  const EngineOptions& options() const { return options_; }

  // For the searches from now on. Throws InputError, and changes nothing, if the hash table does not fit.
  void configure(EngineOptions options);

  // Forgets what earlier searches found, and looks for new tables.
  void new_game();

  // Stops any search, and starts one of the game's last position. It does not wait.
  void start(std::vector<Position> game, SearchLimits limits, SearchListener listener);

  // Both return once the answer is given.
  void stop();
  void wait();

  // Waits for a search that has a limit, and stops any other.
  void finish();

  void ponder_hit(const std::optional<SearchLimits>& limits = {});

  // Starts a search, and waits for its answer.
  SearchReport think(std::vector<Position> game, SearchLimits limits);

 private:
  // Has the tables of this position's board built, if the options ask for that.
  void prepare_for(const Position& position);

  EngineOptions options_;
  TableSupplier supplier_;
  TableRequest last_request_;
  SearchMemory memory_;

  // All but the last have answered.
  std::vector<std::unique_ptr<SearchRun>> runs_;
};

}  // namespace antibase
