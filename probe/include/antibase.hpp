// Antibase for C++17 and later: antibase.h with ownership, containers and exceptions. That header defines the values.
#pragma once

#include <antibase.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace antibase {

class ProbeError : public std::runtime_error {
 public:
  ProbeError(antibase_status status, const antibase_error& error)
      : std::runtime_error(error.message), status_(status), error_(error) {}

  antibase_status status() const { return status_; }

  // Relative to a folder of tables, or empty if no file is at fault.
  const char* file() const { return error_.file; }

 private:
  antibase_status status_;
  antibase_error error_;
};

// Any number of threads may share one. All but try_wdl and rescan throw ProbeError.
class Tablebase {
 public:
  struct Value {
    antibase_wdl category = ANTIBASE_DRAW;
    int plies = 0;
  };

  struct File {
    std::string path;
    std::string material;
    std::string board;
    antibase_rules rules;
    antibase_metric metric;
    bool loaded;
    antibase_status status;
  };

  explicit Tablebase(const std::string& folders, std::size_t cache_bytes = 0) {
    antibase_tables* tables = nullptr;
    call(antibase_open, folders.c_str(), cache_bytes, &tables);
    tables_.reset(tables);
  }

  static antibase_position parse_fen(const std::string& fen, antibase_rules rules = ANTIBASE_ANTICHESS) {
    antibase_position position{};
    call(antibase_parse_fen, fen.c_str(), rules, &position);
    return position;
  }

  // For search: empty if the tables cannot answer, for any reason.
  std::optional<antibase_wdl> try_wdl(const antibase_position& position) const noexcept {
    antibase_wdl value = ANTIBASE_DRAW;
    if (antibase_probe_wdl(tables_.get(), &position, &value, nullptr) != ANTIBASE_OK) return std::nullopt;
    return value;
  }

  antibase_wdl wdl(const antibase_position& position) const {
    antibase_wdl value = ANTIBASE_DRAW;
    call(antibase_probe_wdl, tables_.get(), &position, &value);
    return value;
  }

  Value dtz(const antibase_position& position) const {
    Value value;
    call(antibase_probe_dtz, tables_.get(), &position, &value.category, &value.plies);
    return value;
  }

  Value dtw(const antibase_position& position) const {
    Value value;
    call(antibase_probe_dtw, tables_.get(), &position, &value.category, &value.plies);
    return value;
  }

  Value dtz_at_most(const antibase_position& position) const {
    Value value;
    call(antibase_probe_dtz_at_most, tables_.get(), &position, &value.category, &value.plies);
    return value;
  }

  Value dtw_at_most(const antibase_position& position) const {
    Value value;
    call(antibase_probe_dtw_at_most, tables_.get(), &position, &value.category, &value.plies);
    return value;
  }

  antibase_answer probe(const antibase_position& position, const std::vector<antibase_position>& history = {}) const {
    antibase_answer answer{};
    call(antibase_probe, tables_.get(), &position, history.data(), history.size(), &answer);
    return answer;
  }

  std::vector<antibase_move> ranked_moves(const antibase_position& position,
                                          const std::vector<antibase_position>& history = {}) const {
    std::vector<antibase_move> moves(ANTIBASE_MAX_MOVES);
    std::size_t size = 0;
    call(antibase_rank_moves, tables_.get(), &position, history.data(), history.size(), moves.data(), &size);
    moves.resize(size);
    return moves;
  }

  std::vector<File> files() const {
    std::vector<File> found;
    call(antibase_list_files, tables_.get(), &collect, &found);
    return found;
  }

  std::vector<File> missing_files(const antibase_position& position, antibase_metric metric = ANTIBASE_WDL) const {
    std::vector<File> found;
    call(antibase_list_missing, tables_.get(), &position, metric, &collect, &found);
    return found;
  }

  int most_men(const antibase_position& game) const { return antibase_most_men(tables_.get(), &game); }

  void rescan() const noexcept { antibase_rescan(tables_.get()); }

 private:
  template <class Function, class... Arguments>
  static void call(Function function, Arguments... arguments) {
    antibase_error error;
    const antibase_status status = function(arguments..., &error);
    if (status != ANTIBASE_OK) throw ProbeError(status, error);
  }

  static void collect(const antibase_file* file, void* found) {
    static_cast<std::vector<File>*>(found)->push_back(
        {file->path, file->material, file->board, static_cast<antibase_rules>(file->rules),
         static_cast<antibase_metric>(file->metric), file->loaded != 0, static_cast<antibase_status>(file->status)});
  }

  std::unique_ptr<antibase_tables, void (*)(antibase_tables*)> tables_{nullptr, antibase_close};
};

}  // namespace antibase
