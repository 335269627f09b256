#include "app/engine/table_supply.h"

#include <sys/resource.h>

#include "generator/builder.h"
#include "system/background_work.h"
#include "system/machine.h"

namespace antibase {
namespace {

struct Superseded {};

void build_requested(const TableRequest& request, const std::stop_token& token) try {
#ifdef __linux__
  // Only Linux gives each thread its own priority.
  setpriority(PRIO_PROCESS, 0, 19);
#endif
  for (int men = 2; men <= request.men && !token.stop_requested(); ++men) {
    const Plan plan = make_plan({request.tables->store().folders().front(),
                                 tables_up_to(men, *request.rules, request.board),
                                 {true, true, false},
                                 1,
                                 usable_memory_bytes() / 4});
    check_fit(plan);
    std::size_t announced = 0;
    build(plan, *supported_kernels().front(), [&](const BuildProgress& progress) {
      if (std::exchange(announced, progress.tables_done) != progress.tables_done) request.tables->rescan();
      if (token.stop_requested()) throw Superseded();
    });
    request.tables->rescan();
  }
} catch (const Superseded&) {
  request.tables->rescan();
} catch (const std::exception& error) {
  request.tables->add_notice(std::string("tables are not being built: ") + error.what());
}

}  // namespace

TableSupplier background_table_supplier() {
  return [work = std::make_shared<BackgroundWork>()](const TableRequest& request) {
    BackgroundWork::Task task;
    if (request.men > 0) task = [request](const std::stop_token& token) { build_requested(request, token); };
    work->replace(task);
  };
}

}  // namespace antibase
