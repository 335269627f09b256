// Searches stored tables for the positions that meet some conditions.
#pragma once

#include <limits>

#include "analysis/find/scan.h"
#include "generator/folder/table_choice.h"

namespace antibase::analysis {

struct FindRequest {
  enum class Order : std::uint8_t {
    kAsStored,      // the smaller tables first
    kLongestFirst,  // wins and losses, sorted by length
    kRecords,       // only each table's longest win for each side, which its statistics name, the longest first
  };

  // A table that a material names must be there. A pattern takes the tables that are.
  generator::TableChoice choice;

  Conditions conditions;
  Order order = Order::kAsStored;

  // What length means. By default it is the dtw, unless some table has none.
  std::optional<probe::Metric> length_by{};

  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
};

struct NoTablesToSearch : std::runtime_error {
  NoTablesToSearch() : std::runtime_error("none of the chosen tables is built") {}
};

struct NoTableHasTheMen : InputError {
  NoTableHasTheMen() : InputError("no table that was chosen has the men") {}
};

struct TooManyToSort : std::runtime_error {
  TooManyToSort() : std::runtime_error("too many positions match to be sorted") {}
};

class Finder {
 public:
  // Chooses the tables. A damaged one that no material names goes to the job's `on_error`, and is left out. Throws
  // InputError if the conditions contradict each other, NoTablesToSearch, NoTableHasTheMen and MissingAnswer.
  Finder(const generator::FolderScope& scope, FindRequest request, generator::JobContext job);

  // Those that the choice matches, and that are not built.
  std::size_t missing_tables() const { return missing_tables_; }

  std::size_t tables_without_dtw() const;

  // Gives `take` the positions in batches, one of each class that differs only by symmetry. Their order is the same on
  // any number of threads. Returns how many there were. Throws MissingAnswer and TooManyToSort. Call it once.
  std::uint64_t run(const std::function<void(std::span<const Position>)>& take);

  // For the values of the positions that it gives.
  probe::TableStore& store() { return store_; }

 private:
  void choose_views(const generator::FolderScope& scope);
  std::vector<TableRecord> all_records(probe::Metric metric);
  bool matches(const TableRecord& record);
  std::vector<Position> find_records(probe::Metric metric);
  std::vector<Position> find_longest(probe::Metric metric);

  // It goes on while `take` returns true.
  void scan(const std::function<bool(const std::vector<Position>&)>& take);
  double placements_from(std::vector<TableView>::const_iterator view);

  FindRequest request_;
  Conditions& conditions_ = request_.conditions;
  const generator::JobContext job_;
  probe::TableStore store_;
  std::vector<TableView> views_;
  std::size_t missing_tables_ = 0;
};

}  // namespace antibase::analysis
