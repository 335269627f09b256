#include "engine/table_building/table_supply.h"

#include <fmt/format.h>

#include "generator/generate.h"
#include "generator/plan/choice.h"
#include "system/machine.h"

namespace antibase::engine {
namespace {

// Thrown by a build's observer to abandon the build, when its tables are no longer wanted.
struct Superseded {};

// The interval at which new tables are announced to the searches, and at which an idle builder checks their demand.
constexpr system::Milliseconds kPause{200};

bool is_same_work(const TableRequest& one, const TableRequest& other) {
  return one.tables == other.tables && one.men == other.men && one.is_for_one_game == other.is_for_one_game &&
         &one.position.rules() == &other.position.rules() &&
         (one.is_for_one_game || one.position.board() == other.position.board());
}

}  // namespace

void BackgroundSupplier::submit(std::optional<TableRequest> request) {
  const std::scoped_lock lock(ending_, mutex_);
  if (is_ending_ || (!request && !has_thread_)) return;
  latest_.swap(request);
  has_new_request_ = true;
  submitted_.notify_one();
  if (!has_thread_) thread_ = system::Thread([this] { serve(); });
  has_thread_ = true;
}

void BackgroundSupplier::end() {
  const std::scoped_lock ending(ending_);
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
    submitted_.notify_one();
  }
  // Remove the folder before joining the thread. On a busy machine the process may be killed before a thread of low
  // priority gets to run.
  std::error_code absent;
  std::filesystem::remove_all(scratch_folder_, absent);
  thread_ = {};
  game_tables_.reset();
}

void BackgroundSupplier::serve() {
  system::lower_thread_priority();
  while (!is_ending_) {
    take_latest_request();
    if (!request_ || !request_->is_for_one_game) game_tables_.reset();
    if (request_ && try_to_build(*request_)) continue;
    std::unique_lock lock(mutex_);
    const auto should_wake = [this] { return has_new_request_ || is_ending_; };
    if (game_tables_ && !has_failed_) {
      submitted_.wait_for(lock, kPause, should_wake);
    } else {
      submitted_.wait(lock, should_wake);
    }
  }
}

// Copies any new request to `request_`. Returns whether the work in hand is still wanted.
bool BackgroundSupplier::take_latest_request() {
  if (!has_new_request_) return true;
  std::unique_lock lock(mutex_);
  has_new_request_ = false;
  std::optional<TableRequest> latest = latest_;
  lock.unlock();
  const bool is_same = latest && request_ && is_same_work(*latest, *request_);
  request_ = std::move(latest);
  has_updated_tables_ = false;
  if (!is_same) {
    has_failed_ = false;
    men_done_ = 1;
    tables_done_ = 0;
  }
  return is_same;
}

// Returns whether there may be more to do. The request is a copy, since `request_` may be replaced during the build.
bool BackgroundSupplier::try_to_build(const TableRequest request) try {  // NOLINT(performance-unnecessary-value-param)
  return !has_failed_ && (request.is_for_one_game ? build_for_game(request) : build_for_board(request));
} catch (const Superseded&) {
  request.tables->rescan();
  return true;
} catch (const std::exception& error) {
  if (!is_ending_) request.tables->add_notice(std::string("tables are not being built: ") + error.what());
  has_failed_ = true;
  return false;
}

bool BackgroundSupplier::build_for_game(const TableRequest& request) {
  GameTables& tables = game_tables_ ? *game_tables_ : game_tables_.emplace(scratch_folder_);
  if (!std::exchange(has_updated_tables_, true)) tables.update_for(request);
  return tables.build_more(request, observer_for(request));
}

// Each call builds the board's tables with one more man than the last call did.
bool BackgroundSupplier::build_for_board(const TableRequest& request) {
  if (men_done_ >= request.men) return false;
  const generator::BuildSettings settings{.folders = request.tables->folders(),
                                          .metrics = probe::MetricSet{probe::Metric::kWdl, probe::Metric::kDtz},
                                          .memory_bytes = system::usable_memory_bytes() / 4};
  const generator::Plan plan = generator::make_plan(generator::request_for(
      settings, generator::tables_up_to(men_done_ + 1, request.position.rules(), request.position.board())));
  generator::generate(plan, {.on_progress = observer_for(request)});
  ++men_done_;
  if (plan.tables_to_build() == 0) return true;
  tables_done_ += plan.tables_to_build();
  request.tables->rescan();
  request.tables->set_build_status(fmt::format("built {} tables in {}, which now has all of this board to {} men",
                                               tables_done_, system::path_text(plan.request.folder), men_done_));
  return true;
}

generator::ProgressObserver BackgroundSupplier::observer_for(const TableRequest& request) {
  return [this, tables = request.tables, announced = std::size_t{0},
          next_scan = system::deadline_in(kPause)](const generator::BuildProgress& progress) mutable {
    if (is_ending_ || !take_latest_request()) throw Superseded();
    if (request_ && request_->is_for_one_game && !generator::may_arise(progress.table, request_->position))
      throw Superseded();
    if (progress.tables_done == announced || system::SteadyClock::now() < next_scan) return;
    announced = progress.tables_done;
    next_scan = system::deadline_in(kPause);
    tables->rescan();
  };
}

}  // namespace antibase::engine
