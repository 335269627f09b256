#include "app/engine/table_supply.h"

#include <sys/resource.h>

#include "system/background_work.h"
#include "generator/builder.h"
#include "system/machine.h"

namespace antibase {
namespace {

struct Superseded {};

void build_order(const TableOrder& order, const std::stop_token& token) try {
#ifdef __linux__
  // Only Linux gives each thread its own priority.
  setpriority(PRIO_PROCESS, 0, 19);
#endif
  for (int men = 2; men <= order.men && !token.stop_requested(); ++men) {
    const Plan plan = make_plan({order.tables->store().folders().front(),
                                 tables_up_to(men, *order.rules, order.board),
                                 {true, true, false},
                                 1,
                                 usable_memory_bytes() / 4});
    check_fit(plan);
    std::size_t announced = 0;
    build(plan, *supported_kernels().front(), [&](const BuildProgress& progress) {
      if (std::exchange(announced, progress.tables_done) != progress.tables_done) order.tables->rescan();
      if (token.stop_requested()) throw Superseded();
    });
    order.tables->rescan();
  }
} catch (const Superseded&) {
  order.tables->rescan();
} catch (const std::exception& error) {
  order.tables->add_notice(std::string("tables are not being built: ") + error.what());
}

}  // namespace

TableSupplier background_table_supplier() {
  return [work = std::make_shared<BackgroundWork>()](const TableOrder& order) {
    BackgroundWork::Task task;
    if (order.men > 0) task = [order](const std::stop_token& token) { build_order(order, token); };
    work->replace(task);
  };
}

}  // namespace antibase
