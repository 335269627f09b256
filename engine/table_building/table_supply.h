// Builds the tables that an engine asks for, on one background thread at the lowest priority. Thread-safe.
//
// A failed build does not throw. It leaves a notice with the request's tables, and nothing more is built until
// different work is requested.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "engine/table_building/game_tables.h"
#include "system/thread.h"

namespace antibase::engine {

class BackgroundSupplier : public TableSupplier {
 public:
  BackgroundSupplier() = default;
  ~BackgroundSupplier() override { end(); }
  BackgroundSupplier(const BackgroundSupplier&) = delete;
  BackgroundSupplier& operator=(const BackgroundSupplier&) = delete;

  const std::filesystem::path& scratch_folder() const override { return scratch_folder_; }
  void submit(std::optional<TableRequest> request) override;

  // Stops building for good, waits for the thread, and removes the scratch folder.
  void end();

 private:
  void serve();
  bool take_latest_request();
  bool try_to_build(TableRequest request);
  bool build_for_game(const TableRequest& request);
  bool build_for_board(const TableRequest& request);
  generator::ProgressObserver observer_for(const TableRequest& request);

  const std::filesystem::path scratch_folder_ = system::ScratchFolder::new_path();

  // Guards `latest_`. The building thread has a low priority and may wait long for a core, so it holds this lock only
  // while it takes a request.
  std::mutex mutex_;
  std::condition_variable submitted_;
  std::optional<TableRequest> latest_;
  std::atomic<bool> has_new_request_ = false;
  std::atomic<bool> is_ending_ = false;

  // Used only by the building thread and by the observer of its build.
  std::optional<TableRequest> request_;
  bool has_updated_tables_ = false;
  bool has_failed_ = false;
  int men_done_ = 1;
  std::size_t tables_done_ = 0;
  std::optional<GameTables> game_tables_;

  // Guards the two members below. The thread starts with the first request.
  std::mutex ending_;
  bool has_thread_ = false;
  system::Thread thread_;
};

}  // namespace antibase::engine
