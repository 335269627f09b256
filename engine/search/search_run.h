// One search from its start to its answer: the worker threads, and a timer thread that watches the clock.
//
// The first worker tries the tables, the stored proofs and the book, in that order. If none of them settles the move,
// it starts the helpers, and all of them run iterative deepening on a shared hash table (Lazy SMP). A search of under 5
// ms gets no helpers.
//
// The timer gives the answer without waiting for the workers, so a worker that is held up by a slow disk costs no time.
// If there is no result yet, it waits for the budget's grace period, and then answers with any legal move.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "engine/book/book.h"
#include "engine/search/game_prover.h"
#include "engine/search/iterative_deepening.h"
#include "engine/search/time_budget.h"
#include "system/scratch_pool.h"
#include "system/thread.h"

namespace antibase::engine {

struct SearchOptions {
  int threads = 1;
  int lines = 1;                           // MultiPV
  system::Milliseconds move_overhead{10};  // as in MoveCosts
  system::Milliseconds least_charge{0};
  Score contempt = 0;
  bool power_up_evaluation = true;
};

// What lasts from one search to the next. Ownership is shared, so that the engine can replace a part while a worker of
// an earlier search is still using it.
struct SearchMemory {
  std::shared_ptr<HashTable> hash;
  std::shared_ptr<SearchTables> tables;  // may be null
  std::shared_ptr<const Book> book;      // may be null
  std::shared_ptr<system::ScratchPool<MoveHistory>> histories;
  std::shared_ptr<GameProver> prover;
  int most_men_to_request = 0;
};

// The constructor starts the search, and the methods are thread-safe. An exception in a worker ends the search early,
// and goes to the listener as a notice.
class SearchRun {
 public:
  SearchRun(std::vector<Position> game, SearchLimits limits, SearchOptions options, SearchMemory memory,
            SearchListener listener);

  // Stops the search, and waits for its threads.
  ~SearchRun();
  SearchRun(const SearchRun&) = delete;
  SearchRun& operator=(const SearchRun&) = delete;

  // Asks for the answer, and does not wait for it.
  void stop();

  // Ends pondering, and starts the clock. `limits` replaces the time limits that the search was given.
  void ponder_hit(const std::optional<SearchLimits>& limits);

  void wait_for_answer();
  bool answers_within(system::Milliseconds time);
  bool ends_by_itself();
  bool threads_have_ended() const { return threads_have_ended_; }

 private:
  // kPartial is for an iteration that was cut short, and for a choice that needed no search.
  enum class Iteration : std::uint8_t { kPartial, kComplete };

  void set_budget(const SearchLimits& limits);
  int threads_worth_starting();
  void run_timer();
  void wait_until_answer_is_due(std::unique_lock<std::mutex>& lock);
  void answer();
  void work(int thread);
  bool choose_by_tables();
  bool follow_proofs();
  bool follow_book();
  void deepen(int thread);
  bool adopt_proof(const std::optional<ScoredLine>& proved, IterativeDeepening& deepening, int depth);
  std::vector<ScoredLine> proved_lines();
  bool is_disproved(const ScoredLine& best) const;
  int publish(int depth, std::vector<ScoredLine> lines, Iteration iteration, int percent_on_best = 0);
  bool has_gone_far_enough(Score earlier_score, int percent_on_best) const;
  void update_counts();
  void show_progress();
  void report_file_failure(const probe::Failure& failure) const;

  const system::SteadyClock::time_point start_ = system::SteadyClock::now();
  const std::vector<Position> game_;
  const SearchOptions options_;
  const SearchMemory memory_;
  const SearchListener listener_;
  const SearchLimits first_limits_;
  std::deque<SearchCounters> counters_;
  std::atomic<bool> stop_workers_ = false;
  std::atomic<bool> threads_have_ended_ = false;

  // The first worker narrows these by the tables and the proofs. They do not change once it has started the helpers.
  std::vector<Move> root_moves_;

  // Guards all the members below, and the calls to the listener.
  std::mutex mutex_;
  std::condition_variable changed_;
  SearchLimits limits_;
  std::optional<TimeBudget> budget_;
  system::SteadyClock::time_point clock_start_ = start_;
  SearchReport report_;
  std::vector<ScoredLine> proved_lines_;
  bool forced_ = false;
  int stable_iterations_ = 0;
  int proven_iterations_ = 0;
  bool work_is_over_ = false;
  bool stop_asked_ = false;
  bool answered_ = false;

  // Declared last, so that the thread is joined before any member that it uses is destroyed.
  system::Thread timer_;
};

}  // namespace antibase::engine
