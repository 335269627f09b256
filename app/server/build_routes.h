// The routes that build a position's tables or replace its damaged ones, one build at a time. Thread-safe.
#pragma once

#include <atomic>
#include <mutex>

#include "app/server/api.h"
#include "app/server/serve.h"
#include "generator/generate.h"
#include "probe/table_store.h"
#include "system/thread_pool.h"

namespace antibase::app {

class BuildRoutes {
 public:
  enum class Extent : std::uint8_t { kFull, kPartial };

  BuildRoutes(const Settings& settings, const ServeOptions& options, probe::TableStore& store);

  ~BuildRoutes() { cancelled_ = true; }
  BuildRoutes(const BuildRoutes&) = delete;
  BuildRoutes& operator=(const BuildRoutes&) = delete;

  // What it would cost, or why it is refused; and what partial tables would cost where they help.
  Json cost(const Position& position);

  // All three give the state of the latest build.
  Json start(const Position& position, Extent extent);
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

  // Throws OutOfReach.
  generator::Plan plan_for(const Position& position, Extent extent);

  Json partial_cost(const Position& position);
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

  // Last, so that it ends before anything that it uses.
  system::WorkerThread builder_;
};

}  // namespace antibase::app
