// The routes that build a position's tables or replace its damaged ones, one build at a time. Thread-safe.
#pragma once

#include <atomic>
#include <mutex>
#include <variant>

#include "app/server/api.h"
#include "app/server/serve.h"
#include "generator/generate.h"
#include "probe/table_store.h"
#include "system/thread_pool.h"

namespace antibase::app {

class BuildRoutes {
 public:
  // What is to be built: all that a position needs, or one table with its dependencies.
  using Target = std::variant<Position, probe::TableId>;

  enum class Extent : std::uint8_t { kFull, kPartial };

  BuildRoutes(const Settings& settings, const ServeOptions& options, probe::TableStore& store);

  ~BuildRoutes() { cancelled_ = true; }
  BuildRoutes(const BuildRoutes&) = delete;
  BuildRoutes& operator=(const BuildRoutes&) = delete;

  // Returns the cost of building the position's tables, or the reason why the build would be refused. If spawns make
  // partial tables an alternative, it adds their cost.
  Json cost(const Target& target);

  // All three return the state of the latest build. `start` does not wait for the build. It throws Refusal if another
  // build is running, or if this one is too large.
  Json start(const Target& target, Extent extent);
  Json cancel();
  Json state();

 private:
  struct State {
    std::string phase = "none";
    double share_done = 0;
    std::size_t tables_done = 0;
    std::size_t tables = 0;
    std::string table{};
    std::string error{};
    double seconds = 0;
  };

  // Throws OutOfReach if the build does not fit the machine, or would take more disk than the server allows.
  generator::Plan plan_for(const Target& target, Extent extent);

  Json partial_cost(const Target& target);
  void run(const generator::Plan& plan);

  const Settings& settings_;
  probe::TableStore& store_;
  generator::BuildSettings build_;
  std::uint64_t most_disk_bytes_;

  // A plan may take a second and much memory, so they are made one at a time.
  std::mutex planning_;

  std::mutex mutex_;
  State state_;
  std::atomic<bool> cancelled_ = false;

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  system::WorkerThread builder_;
};

}  // namespace antibase::app
