#include "engine/search/tables.h"

#include <algorithm>

namespace antibase {

int Tables::most_men(const Rules& rules, const Board& board) {
  const std::pair key(&rules, board);
  if (const std::scoped_lock lock(mutex_); most_men_.contains(key)) return most_men_[key];
  namespace fs = std::filesystem;
  const fs::path board_folder = table_of(rules, board, {}).file(Metric::kWdl).parent_path();
  int most = 0;
  for (const fs::path& folder : store_.folders()) {
    std::error_code error;
    for (fs::directory_iterator entry(folder / board_folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      // A name has a letter for each man, and a v.
      if (entry->path().extension() == ".wdl") {
        most = std::max(most, static_cast<int>(entry->path().stem().native().size()) - 1);
      }
    }
  }
  const std::scoped_lock lock(mutex_);
  return most_men_[key] = std::min(most, kMostMen);
}

void Tables::rescan() {
  store_.rescan();
  const std::scoped_lock lock(mutex_);
  most_men_.clear();
}

void Tables::add_notice(const std::string& notice) {
  const std::scoped_lock lock(mutex_);
  if (past_notices_.insert(notice).second) notices_.push_back(notice);
}

std::vector<std::string> Tables::take_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

}  // namespace antibase
