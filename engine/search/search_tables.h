// The tables and proofs that a search consults, and how far the tables reach on each board. Thread-safe.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "probe/prober.h"
#include "probe/proofs/proof_store.h"

namespace antibase {

class Tables {
 public:
  Tables(std::vector<std::filesystem::path> folders, std::size_t cache_bytes)
      : store_(folders, cache_bytes),
        proofs_(std::move(folders), std::min(cache_bytes / 16, ProofStore::kUsualCacheBytes)) {}

  TableStore& store() { return store_; }
  ProofStore& proofs() { return proofs_; }

  // The men in the largest table of this board, or 0 if it has none.
  int most_men(const Rules& rules, const Board& board);

  // Looks again for files that were not there.
  void rescan();

  // Keeps a message for the user, unless the same was kept before.
  void add_notice(const std::string& notice);

  // What has been built, in place of any news that the user has not had yet.
  void set_news(std::string news);

  // These two never wait for another thread, and then have nothing.
  std::vector<std::string> take_notices();
  std::string take_news();

  // The tables that searches have lacked, with how much each would have helped.
  using Wishes = std::map<TableId, double>;
  void add_wishes(const Wishes& wishes);
  Wishes take_wishes();

 private:
  TableStore store_;
  ProofStore proofs_;
  std::mutex mutex_;
  std::map<std::pair<const Rules*, Board>, int> most_men_;
  std::set<std::string> past_notices_;
  std::vector<std::string> notices_;
  std::string news_;
  Wishes wishes_;
};

}  // namespace antibase
