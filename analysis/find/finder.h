// Searches stored tables for the positions that meet some conditions.
#pragma once

#include <limits>

#include "analysis/find/sampler.h"
#include "analysis/find/scan.h"
#include "generator/folder/table_choice.h"

namespace antibase::analysis {

struct FindRequest {
  enum class Order : std::uint8_t {
    kAsStored,      // the smaller tables first
    kLongestFirst,  // wins and losses, sorted by length
    kRecords,       // only each table's longest win for each side, which its statistics name, the longest first
  };

  // A table that is named by its material must exist. A pattern chooses only those of its tables that exist.
  generator::TableChoice choice;

  Conditions conditions;
  Order order = Order::kAsStored;

  // The metric that measures length. The default is dtw, or dtz if some table has no dtw file.
  std::optional<probe::Metric> length_by{};

  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();

  // A sample has its own order and size, so `order` and `limit` must then be left as they are.
  std::optional<SampleRequest> sample{};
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
  // Chooses the tables. A damaged table that was not named by its material is reported to the job's `on_error` and left
  // out. Throws InputError if the conditions contradict each other. Also throws NoTablesToSearch, NoTableHasTheMen and
  // MissingAnswer.
  Finder(const generator::FolderScope& scope, FindRequest request, generator::JobContext job);

  // The number of tables that match the choice but are not built.
  std::size_t missing_tables() const { return missing_tables_; }

  std::size_t tables_without_dtw() const;

  // Calls `take` with batches of the positions found. Of positions that differ only by a symmetry, it gives just one,
  // except in a sample. The order does not depend on the number of threads. Returns the number of positions. Throws
  // MissingAnswer, TooManyToSort and SampleTooLarge. Call it only once.
  std::uint64_t run(const std::function<void(std::span<const Position>)>& take);

  // The finder's own store, in which the caller can probe the positions found.
  probe::TableStore& store() { return store_; }

 private:
  void choose_views(const generator::FolderScope& scope);
  std::vector<TableRecord> all_records(probe::Metric metric);
  bool matches(const TableRecord& record);
  std::vector<Position> find_records(probe::Metric metric);
  std::vector<Position> find_longest(probe::Metric metric);
  std::uint64_t draw_sample(const SampleRequest& request, const std::function<void(std::span<const Position>)>& take);

  // Scans the tables in order, and stops when `take` returns false.
  void scan(const std::function<bool(const TableView&, const std::vector<Position>&)>& take);
  double placements_from(std::vector<TableView>::const_iterator view);

  FindRequest request_;
  Conditions& conditions_ = request_.conditions;
  const generator::JobContext job_;
  probe::TableStore store_;
  std::vector<TableView> views_;
  std::size_t missing_tables_ = 0;
};

}  // namespace antibase::analysis
