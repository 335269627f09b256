// The top of a long proof: the positions that have had much work, and where each worker is now. Workers share it
// through their logs (tree_log.h). It only guides the search. What is won is known from the stored proofs alone.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "analysis/proving/tree_log.h"
#include "probe/format/table_id.h"
#include "system/deadline.h"

namespace antibase::analysis {

struct TreeNode {
  // The nodes that all the workers have searched below it. Of two reports, the one with more work is the newer.
  double work = 0;
  float proof_number = 1;

  // Jobs are given out below an inner node, and not at it.
  bool is_inner = false;

  // A worker has found a win here, and will soon store its proof.
  bool is_won = false;

  // The attacker's move that the engine prefers, and the node's work when the engine was last asked.
  Move advice = Move::of_code(0);
  double work_when_advised = 0;
};

// Nodes are known by their keys in the node table. Not thread-safe.
class SharedTree {
 public:
  using OnNode = std::function<void(std::uint64_t key, const TreeNode& node)>;

  // It reads the logs in all these folders of tables, and writes only in the first.
  SharedTree(const Position& root, std::vector<std::filesystem::path> folders);

  const TreeNode* find(std::uint64_t key) const;

  // Adds work to a node, which need not exist yet, and returns it for further changes. They go into the next write.
  TreeNode& add_work(std::uint64_t key, double work);

  // The keys from the root to this worker's job, in the search for one side's win.
  void set_own_line(Color attacker, std::vector<std::uint64_t> keys) { own_lines_[attacker] = std::move(keys); }

  // The number of other workers at or below the node. Where two have met, only one of them counts the other.
  int crowd_at(std::uint64_t key) const;

  // Whether another worker has this very node as its job, or is about to store its win.
  bool is_taken(std::uint64_t key) const;

  // Whether another worker, which is still running, was the last to work here, and so knows the lines below.
  bool is_anothers(std::uint64_t key) const;

  // The other workers that are running, on this root and on any.
  int companions() const;
  int other_workers() const;

  // How many positions of each table the searches have expanded.
  void add_reached(const probe::TableId& table, std::uint64_t positions);
  std::vector<std::pair<probe::TableId, std::uint64_t>> reached() const;

  // Reads what is new in the logs of every root, since the trees of related roots overlap. A worker whose log has not
  // grown for `patience` is taken to have stalled. It returns whether the folder's proof files have changed.
  bool read(system::Milliseconds patience, const OnNode& on_node);

  // Reads the logs once, for a caller that is no worker.
  void look() {
    read(std::chrono::hours(1), [](std::uint64_t /*key*/, const TreeNode& /*node*/) {});
  }

  // Both throw WriteError. `leave` is the last write, and tells the others that this worker has stopped.
  void write();
  void leave();

  // Removes the logs of this root, which is proved.
  void remove_logs() const;

 private:
  // A place in `logs_`, or kSelf.
  using Author = std::uint32_t;
  static constexpr Author kSelf = UINT32_MAX;

  struct Entry {
    TreeNode node;
    double unwritten_work = 0;
    Author author = kSelf;
    bool is_changed = false;
  };

  struct Reach {
    std::uint64_t positions = 0;
    std::uint64_t unwritten = 0;
  };

  struct Log {
    enum State : std::uint8_t { kRunning, kStalled, kEnded, kGone };

    TreeLogReader reader;
    bool is_of_root = false;
    State state = kRunning;
    system::SteadyClock::time_point last_growth = system::SteadyClock::now();
    std::array<std::vector<std::uint64_t>, 2> lines{};
  };

  bool list_logs();
  void take_line(Author author, Words words, const OnNode& on_node);
  void take_node(Author author, std::uint64_t key, const TreeNode& node, const OnNode& on_node);
  void take_reach(Words words);
  void count_crowds();
  bool is_running(Author author) const { return author != kSelf && logs_[author].state == Log::kRunning; }
  void write_lines(bool is_last);
  void rewrite_log(const std::string& ending);
  std::string reach_lines(bool only_changed);

  const Position root_;
  std::vector<std::filesystem::path> folders_;  // those that hold the logs
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::vector<std::uint64_t> changed_;
  std::map<probe::TableId, Reach> reached_;

  std::deque<Log> logs_;
  std::map<std::filesystem::path, Author> authors_by_path_;
  std::size_t hash_of_proof_names_ = 0;
  std::unordered_map<std::uint64_t, int> crowds_;
  std::set<std::uint64_t> taken_;

  std::filesystem::path own_log_;
  std::array<std::vector<std::uint64_t>, 2> own_lines_;
  std::uint64_t writes_ = 0;

  // The log is written afresh when this runs out, so that it does not grow for ever.
  std::int64_t lines_before_rewrite_ = 0;
};

}  // namespace antibase::analysis
