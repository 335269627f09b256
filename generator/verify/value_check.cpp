#include "generator/verify/value_check.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "generator/verify/table_check.h"

namespace antibase {
namespace {

bool has_file(TableStore& store, const FileId& file) {
  const Expected<const TableFile*> found = store.file_of(file);
  const bool is_left_out = found.failure().fault == Fault::kMissingTable && file.metric != Metric::kWdl;
  return !is_left_out && store.require(found) != nullptr;
}

template <Metric Measure>
std::string text_of(Distance<Measure> distance) {
  return fmt::format("{} in {}", wdl_name(wdl_of(distance.result)), distance.plies);
}

}  // namespace

ValueCheck::ValueCheck(TableStore& store, const TableId& table)
    : store_(store),
      table_(table),
      has_dtz_(has_file(store, {table, Metric::kWdl}) && has_file(store, {table, Metric::kDtz})),
      has_dtw_(has_file(store, {table, Metric::kDtw})) {}

Values ValueCheck::stored(const Position& position) {
  const Wdl wdl = store_.require(probe_wdl(store_, position));
  if (wdl == Wdl::kDraw) return {};
  Values values{dtz_of_zeroing(-wdl), has_dtw_ ? store_.require(probe_dtw(store_, position)) : Dtw{}};
  if (has_dtz_ && wdl < Wdl::kDraw) {
    values.dtz = store_.require(probe_dtz(store_, position));
    if (category(values.dtz, 0) != wdl) {
      throw WrongValue(fmt::format("{} is wrong at {}: wdl has {}, but dtz has {}", table_.description(),
                                   to_fen(position), wdl_name(wdl), text_of(values.dtz)));
    }
  }
  return values;
}

Values ValueCheck::probed(const Position& position) {
  Values values = stored(position);
  if (has_dtz_ && values.dtz.result == Result::kWin) values.dtz = store_.require(probe_dtz(store_, position));
  return values;
}

Values ValueCheck::of_zeroing_move(const Position& after) {
  const Wdl wdl = store_.require(probe_wdl(store_, after));
  const bool has_length = has_dtw_ && wdl != Wdl::kDraw;
  return {dtz_of_zeroing(wdl), has_length ? store_.require(probe_dtw(store_, after)).one_ply_earlier() : Dtw{}};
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
