// The C API's probes, of one position and of many.
#include <fmt/format.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "probe/c_api/boundary.h"
#include "probe/folder.h"
#include "python/native/positions.h"

namespace antibase::python {
namespace {

using PackedBytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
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

  // `first` is the index of this chunk's first position in the whole batch, for error messages.
  void probe_batch(int metric, const PackedBytes& positions, const Values& values, std::optional<std::int16_t> missing,
                   std::size_t first, nb::handle usual_rules) {
    probe::require(positions.size() == values.size() * sizeof(antibase_position),
                   "there must be a value for each position");
    const int own_rules = number_of_rules(usual_rules);
    antibase_position asked{};
    antibase_error error;
    antibase_status status = ANTIBASE_OK;
    std::size_t place = 0;
    for (const WithoutGil released; place < values.size(); ++place) {
      std::memcpy(&asked, positions.data() + (place * sizeof(asked)), sizeof(asked));
      if (asked.rules == kRulesOfTheTables) asked.rules = own_rules;
      int value = missing.value_or(0);
      // Probe without an error buffer first, because formatting a message takes longer than a probe.
      status = ask(metric, asked, value, nullptr);
      if (missing && is_beyond_the_tables(status)) status = ANTIBASE_OK;
      if (status != ANTIBASE_OK) status = ask(metric, asked, value, &error);
      if (status != ANTIBASE_OK) break;
      values.data()[place] = static_cast<std::int16_t>(value);
    }
    if (status != ANTIBASE_OK) raise_with_advice(status, error, asked, fmt::format("position {}: ", first + place));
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
      .def("probe_batch", &OpenTables::probe_batch, given, given, nb::arg().noconvert(), or_none, given, given)
      .def("answer", &OpenTables::answer)
      .def("rank_moves", &OpenTables::rank_moves);
}

}  // namespace antibase::python
