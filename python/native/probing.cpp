// The C API's probes, of one position and of many.
#include <fmt/format.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "probe/c_api/boundary.h"
#include "probe/folder.h"
#include "python/native/positions.h"

namespace antibase::python {
namespace {

using Values = nb::ndarray<std::int16_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

bool is_beyond_the_tables(antibase_status status) {
  return status == ANTIBASE_MISSING_TABLE || status == ANTIBASE_TOO_MANY_MEN || status == ANTIBASE_CASTLING_RIGHTS;
}

[[noreturn]] void raise_with_advice(antibase_status status, const antibase_error& error,
                                    const antibase_position& position, const std::string& place = {}) {
  std::string message = place + error.message;
  if (status == ANTIBASE_MISSING_TABLE && error.file[0] != '\0') {
    message += fmt::format(R"(; antibase.generate(position, rules="{}", folder=...) builds it)",
                           probe::rules_numbered(position.rules).name);
  }
  raise_error(status, message);
}

std::vector<antibase_position> c_game_of(const std::string& text, const std::string& rules) {
  std::vector<antibase_position> game;
  for (const Position& position : game_of_text(text, rules)) game.push_back(probe::c_position_from(position));
  return game;
}

std::optional<int> if_stored(std::int32_t plies) {
  return plies != ANTIBASE_NOT_STORED ? std::optional(plies) : std::nullopt;
}

// The value of best_move_batch for a game that is over.
constexpr int kNoMove = -1;

// Says why the tables cannot choose a move, as far as the position's own table shows. Without the dtz file, a move that
// keeps a win might make no progress.
probe::Failure failure_to_choose_move(probe::TableStore& store, const Position& position) {
  const probe::Expected<probe::Wdl> wdl = probe::probe_wdl(store, position);
  if (!wdl) return wdl.failure();
  const bool needs_dtz = *wdl != probe::Wdl::kDraw && has_legal_move(position) && legal_captures(position).empty();
  return needs_dtz ? store.file_of(position, probe::Metric::kDtz).failure() : probe::Failure{};
}

// The squares and the promotion are numbered as in python-chess, whose piece types run from 1 for a pawn to 6 for a
// king. A pass is 0.
probe::Expected<int> number_of_best_move(probe::TableStore& store, const Position& position) {
  const probe::Expected<probe::Wdl> wdl = probe::probe_wdl(store, position);
  if (!wdl) return wdl.failure();
  const probe::Expected<Move> move = probe::best_move(store, position, probe::result_of(*wdl));
  if (!move) return move.failure();
  const std::optional<Kind> promotion = move->promotion();
  return move->from() | (move->to() << 6) | (promotion ? (kPawn + 1 - *promotion) << 12 : 0);
}

// The positions of a batch, and the array for their values.
class Batch {
 public:
  // `missing` is the value of a position that is beyond the tables. Without it, such a position raises.
  Batch(const PackedBytes& positions, const Values& values, std::optional<std::int16_t> missing, nb::handle usual_rules)
      : positions_(positions), values_(values), missing_(missing), usual_rules_(number_of_rules(usual_rules)) {
    probe::require(positions.size() == values.size() * sizeof(antibase_position),
                   "there must be a value for each position");
  }

  // Fills in the values at `places`, in that order. Without the GIL, it calls ask(place, position, value, error), which
  // returns a status, and sets the value only if it succeeds. Ctrl-C is noticed between chunks.
  template <class Places, class Ask>
  void fill(const Places& places, const Ask& ask) const {
    constexpr std::size_t kChunkSize = 4096;
    antibase_error error;
    for (std::size_t step = 0; step < places.size();) {
      const std::size_t end = std::min<std::size_t>(step + kChunkSize, places.size());
      antibase_status status = ANTIBASE_OK;
      for (const WithoutGil released; step < end && status == ANTIBASE_OK; ++step)
        status = fill_one(places[step], ask, error);
      if (status != ANTIBASE_OK) {
        const std::size_t place = places[step - 1];
        raise_with_advice(status, error, packed_at(positions_, place, usual_rules_),
                          fmt::format("position {}: ", place));
      }
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  }

  auto all_places() const { return std::views::iota(std::size_t{0}, values_.size()); }

 private:
  template <class Ask>
  antibase_status fill_one(std::size_t place, const Ask& ask, antibase_error& error) const {
    const antibase_position asked = packed_at(positions_, place, usual_rules_);
    int value = missing_.value_or(0);
    // Probe without an error buffer first, because formatting a message takes longer than a probe.
    antibase_status status = ask(place, asked, value, nullptr);
    if (missing_ && is_beyond_the_tables(status)) status = ANTIBASE_OK;
    if (status != ANTIBASE_OK) status = ask(place, asked, value, &error);
    values_.data()[place] = static_cast<std::int16_t>(value);
    return status;
  }

  const PackedBytes& positions_;
  const Values& values_;
  std::optional<std::int16_t> missing_;
  int usual_rules_;
};

class OpenTables {
 public:
  // This does not call antibase_open, which would split a folder's name at a colon.
  OpenTables(std::vector<std::filesystem::path> folders, std::size_t cache_bytes)
      : tables_{{std::move(folders), cache_bytes}} {}

  void rescan() { antibase_rescan(&tables_); }

  // Without `must_answer`, it gives None for a position that is beyond the tables.
  std::optional<int> probe(int metric, nb::handle position, nb::handle rules, nb::handle usual_rules,
                           bool must_answer) {
    const antibase_position asked = c_position_of(position, rules, usual_rules);
    int value = 0;
    antibase_error error;
    const antibase_status status = ask(metric, asked, value, &error);
    if (status == ANTIBASE_OK) return value;
    if (must_answer || !is_beyond_the_tables(status)) raise_with_advice(status, error, asked);
    return std::nullopt;
  }

  void probe_batch(int metric, const PackedBytes& positions, const Values& values, std::optional<std::int16_t> missing,
                   nb::handle usual_rules) {
    const Batch batch(positions, values, missing, usual_rules);
    batch.fill(batch.all_places(), [&](std::size_t /*place*/, const antibase_position& asked, int& value,
                                       antibase_error* error) { return ask(metric, asked, value, error); });
  }

  // The first pass goes in order, so that an error names the first position that is bad or has no table. The second
  // goes table by table, because the distances of many tables would not fit in the cache together.
  void best_move_batch(const PackedBytes& positions, const Values& values, std::optional<std::int16_t> missing,
                       nb::handle usual_rules) {
    const Batch batch(positions, values, missing, usual_rules);
    std::map<probe::TableId, std::vector<std::size_t>> by_table;
    batch.fill(
        batch.all_places(), [&](std::size_t place, const antibase_position& asked, int& value, antibase_error* error) {
          return with_position(asked, error, [&](const Position& position) {
            const probe::Failure failure = failure_to_choose_move(tables_.store, position);
            if (failure) return failure;
            value = kNoMove;
            if (has_legal_move(position))
              by_table[probe::table_of(position.rules(), position.board(), position.material())].push_back(place);
            return failure;
          });
        });
    for (const auto& [table, places] : by_table) {
      batch.fill(places, [&](std::size_t /*place*/, const antibase_position& asked, int& value, antibase_error* error) {
        return with_position(asked, error, [&](const Position& position) {
          const probe::Expected<int> move = number_of_best_move(tables_.store, position);
          if (move) value = *move;
          return move.failure();
        });
      });
    }
  }

  nb::list rank_moves(const std::string& text, const std::string& rules) {
    const std::vector<antibase_position> game = c_game_of(text, rules);
    std::array<antibase_move, ANTIBASE_MAX_MOVES> moves{};
    std::size_t size = 0;
    antibase_error error;
    const antibase_status status = [&] {
      const WithoutGil release;
      return antibase_rank_moves(&tables_, &game.back(), game.data(), game.size() - 1, moves.data(), &size, &error);
    }();
    if (status != ANTIBASE_OK) raise_with_advice(status, error, game.back());
    nb::list ranked;
    for (const antibase_move& move : std::span(moves).first(size)) {
      ranked.append(nb::make_tuple(std::string(move.uci), move.outcome, move.dtz, if_stored(move.dtw),
                                   move.zeroing != 0, move.drawn_by_repetition != 0));
    }
    return ranked;
  }

  // Returns the fields of antibase.Answer. If the result is unknown, it raises with `must_answer`, and otherwise
  // returns None.
  nb::object answer(const std::string& text, const std::string& rules, bool must_answer) {
    const std::vector<antibase_position> game = c_game_of(text, rules);
    antibase_answer found{};
    antibase_error error;
    const antibase_status status = [&] {
      const WithoutGil release;
      return antibase_probe(&tables_, &game.back(), game.data(), game.size() - 1, &found, &error);
    }();
    if (!must_answer && is_beyond_the_tables(status)) return nb::none();
    if (status != ANTIBASE_OK) raise_with_advice(status, error, game.back());
    return nb::make_tuple(found.category, std::array{"rules", "table", "partial", "proof"}.at(found.source),
                          found.move[0] != '\0' ? std::optional<std::string>(found.move) : std::nullopt,
                          if_stored(found.dtz), if_stored(found.dtw), if_stored(found.dtz_at_most),
                          if_stored(found.dtw_at_most), found.may_repeat != 0);
  }

 private:
  // `work` takes the position, and returns a Failure.
  template <class Work>
  antibase_status with_position(const antibase_position& asked, antibase_error* error, const Work& work) {
    if (asked.rules == kOtherGame) return probe::report(error, ANTIBASE_MISSING_TABLE, kNoTablesOfGame);
    return probe::guarded(error, [&] {
      const probe::Failure failure = work(probe::position_from(&asked));
      return failure ? probe::report(error, tables_.store, failure) : ANTIBASE_OK;
    });
  }

  // It sets `value` only if it succeeds.
  antibase_status ask(int metric, const antibase_position& position, int& value, antibase_error* error) {
    if (position.rules == kOtherGame) return probe::report(error, ANTIBASE_MISSING_TABLE, kNoTablesOfGame);
    antibase_wdl wdl = ANTIBASE_DRAW;
    if (metric == ANTIBASE_DTW) return antibase_probe_dtw(&tables_, &position, &wdl, &value, error);
    const bool is_dtz = metric == ANTIBASE_DTZ;
    const antibase_status status = is_dtz ? antibase_probe_dtz(&tables_, &position, &wdl, &value, error)
                                          : antibase_probe_wdl(&tables_, &position, &wdl, error);
    if (status != ANTIBASE_OK) return status;
    // Programs written for chess.syzygy read a dtz of 0 as a draw, so a game that is already won or lost gets 1 or -1.
    if (!is_dtz || value == 0) value = is_dtz ? wdl / ANTIBASE_WIN : wdl;
    return status;
  }

  antibase_tables tables_;
};

std::size_t count_files(const std::filesystem::path& folder) {
  return probe::table_files_in(folder, [](const probe::FileError& error) { throw error; }).size();
}

}  // namespace

void bind_probing(nb::module_& module) {
  const nb::arg given;
  const auto or_none = nb::arg().none();
  module.def("count_files", count_files);
  module.def("note_on_syzygy_files", [](const std::vector<std::filesystem::path>& folders) {
    return nb::bytes(probe::note_on_syzygy_files(folders).c_str());
  });
  nb::class_<OpenTables>(module, "Tables")
      .def(nb::init<std::vector<std::filesystem::path>, std::size_t>())
      .def("rescan", &OpenTables::rescan)
      .def("probe", &OpenTables::probe, given, or_none, or_none, given, given)
      .def("probe_batch", &OpenTables::probe_batch, given, given, nb::arg().noconvert(), or_none, given)
      .def("best_move_batch", &OpenTables::best_move_batch, given, nb::arg().noconvert(), or_none, given)
      .def("answer", &OpenTables::answer)
      .def("rank_moves", &OpenTables::rank_moves);
}

}  // namespace antibase::python
