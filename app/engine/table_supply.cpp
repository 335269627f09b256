#include "app/engine/table_supply.h"

#include <atomic>

#include "generator/builder.h"
#include "generator/plan/choice.h"
#include "system/machine.h"
#include "system/worker_thread.h"

namespace antibase {
namespace {

class BackgroundBuilder {
 public:
  BackgroundBuilder() = default;
  ~BackgroundBuilder() { ++latest_; }
  BackgroundBuilder(const BackgroundBuilder&) = delete;
  BackgroundBuilder& operator=(const BackgroundBuilder&) = delete;

  void start(const TableRequest& request) {
    const int number = ++latest_;
    if (request.men > 0) thread_.post([this, request, number] { run(request, number); });
  }

 private:
  struct Superseded {};

  void run(const TableRequest& request, int number) const try {
    lower_thread_priority();
    for (int men = 2; men <= request.men && number == latest_; ++men) {
      const Plan plan = make_plan({.folder = request.tables->store().folders().front(),
                                   .tables = tables_up_to(men, *request.rules, request.board),
                                   .metrics = {Metric::kWdl, Metric::kDtz},
                                   .memory_bytes = usable_memory_bytes() / 4});
      check_fit(plan);
      std::size_t announced = 0;
      build(plan, *supported_kernels().front(), [&](const BuildProgress& progress) {
        if (std::exchange(announced, progress.tables_done) != progress.tables_done) request.tables->rescan();
        if (number != latest_) throw Superseded();
      });
      request.tables->rescan();
    }
  } catch (const Superseded&) {
    request.tables->rescan();
  } catch (const std::exception& error) {
    request.tables->add_notice(std::string("tables are not being built: ") + error.what());
  }

  // The number of the one request that is still wanted.
  std::atomic<int> latest_ = 0;
  WorkerThread thread_;
};

}  // namespace

TableSupplier background_table_supplier() {
  return [builder = std::make_shared<BackgroundBuilder>()](const TableRequest& request) { builder->start(request); };
}

}  // namespace antibase
