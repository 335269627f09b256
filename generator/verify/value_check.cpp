#include "generator/verify/value_check.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "generator/verify/table_check.h"

namespace antibase {
namespace {

bool has_file(TableStore& store, const FileId& file) {
  Failure failure;
  if (store.file_of(file, failure) != nullptr) return true;
  if (failure.fault == Fault::kMissingTable && file.metric != Metric::kWdl) return false;
  throw std::runtime_error(store.describe(failure));
}

std::string text_of(Distance distance) {
  return fmt::format("{} in {}", wdl_name(wdl_of(distance.result)), distance.plies);
}

}  // namespace

ValueCheck::ValueCheck(TableStore& store, const TableId& table)
    : store_(store),
      prober_(store),
      table_(table),
      has_dtz_(has_file(store, {table, Metric::kWdl}) && has_file(store, {table, Metric::kDtz})),
      has_dtw_(has_file(store, {table, Metric::kDtw})) {}

Values ValueCheck::checked(const Values& values) const {
  if (prober_.failure()) throw std::runtime_error(store_.describe(prober_.failure()));
  return values;
}

Values ValueCheck::stored(const Position& position) {
  const Wdl wdl = prober_.wdl(position);
  if (wdl == Wdl::kDraw) return checked({});
  Values values{dtz_of_zeroing(-wdl), has_dtw_ ? prober_.dtw(position) : Distance{}};
  if (has_dtz_ && wdl < Wdl::kDraw) {
    const Distance dtz = prober_.dtz(position);
    if (!prober_.failure() && category(dtz, 0) != wdl) {
      throw WrongValue(fmt::format("{} is wrong at {}: wdl has {}, but dtz has {}", table_.description(),
                                   to_fen(position), wdl_name(wdl), text_of(dtz)));
    }
    values.dtz = dtz;
  }
  return checked(values);
}

Values ValueCheck::probed(const Position& position) {
  Values values = stored(position);
  if (has_dtz_ && values.dtz.result == Result::kWin) values.dtz = prober_.dtz(position);
  return checked(values);
}

Values ValueCheck::of_zeroing_move(const Position& after) {
  const Wdl wdl = prober_.wdl(after);
  return checked(
      {dtz_of_zeroing(wdl), has_dtw_ && wdl != Wdl::kDraw ? prober_.dtw(after).one_ply_earlier() : Distance{}});
}

void ValueCheck::compare(const Position& position, const Values& stored, const Values& proved) const {
  const auto refuse = [&](Metric metric, std::string_view has, std::string_view should_have) {
    return WrongValue(fmt::format("{} is wrong at {}: {} has {}, but the moves give {}", table_.description(),
                                  to_fen(position), metric_name(metric), has, should_have));
  };
  const Wdl has = category(stored.dtz, 0);
  const Wdl should_have = category(proved.dtz, 0);
  if (has_dtz_ ? has != should_have : stored.dtz.result != proved.dtz.result)
    throw refuse(Metric::kWdl, wdl_name(has), wdl_name(should_have));
  if (has_dtz_ && has < Wdl::kDraw && stored.dtz != proved.dtz)
    throw refuse(Metric::kDtz, text_of(stored.dtz), text_of(proved.dtz));
  if (has_dtw_ && stored.dtw != proved.dtw) throw refuse(Metric::kDtw, text_of(stored.dtw), text_of(proved.dtw));
}

}  // namespace antibase
