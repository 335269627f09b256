#include "engine/search/search_run.h"

#include <algorithm>

#include "engine/search/proof_choice.h"
#include "engine/search/table_move_choice.h"

namespace antibase::engine {

SearchRun::SearchRun(std::vector<Position> game, SearchLimits limits, SearchOptions options, SearchMemory memory,
                     SearchListener listener)
    : game_(std::move(game)),
      options_(options),
      memory_(std::move(memory)),
      listener_(std::move(listener)),
      first_limits_(limits),
      counters_(options.threads),
      limits_(std::move(limits)) {
  const MoveList legal = legal_moves(game_.back());
  std::ranges::copy_if(legal, std::back_inserter(root_moves_),
                       [this](Move move) { return std::ranges::find(limits_.moves, move) != limits_.moves.end(); });
  if (root_moves_.empty()) root_moves_.assign(legal.begin(), legal.end());
  if (!root_moves_.empty()) report_.lines = {{0, {root_moves_.front()}}};
  forced_ = root_moves_.size() == 1;
  set_budget(limits_);
  work_is_over_ = root_moves_.empty();
  memory_.hash->start_search();
  timer_ = system::Thread([this] { run_timer(); });
}

SearchRun::~SearchRun() { stop(); }

// A forced move needs no search. But if the clock is charged a minimum anyway, that time is used to fill the hash table
// for the next move.
void SearchRun::set_budget(const SearchLimits& limits) {
  budget_ = time_budget(limits, game_.back().rules(), {options_.move_overhead, options_.least_charge});
  if (forced_ && budget_ && budget_->paid_for > system::Milliseconds(0)) budget_->hard_limit = budget_->paid_for;
}

// A very short search gets one thread, since on a busy machine each extra thread may delay the answer.
int SearchRun::threads_worth_starting() {
  constexpr system::Milliseconds kLeastTimeForHelpers{5};
  const std::scoped_lock lock(mutex_);
  const bool is_short = budget_ && !limits_.ponder && !limits_.infinite && budget_->hard_limit < kLeastTimeForHelpers;
  return is_short ? 1 : options_.threads;
}

void SearchRun::stop() {
  const std::scoped_lock lock(mutex_);
  stop_asked_ = true;
  changed_.notify_all();
}

void SearchRun::ponder_hit(const std::optional<SearchLimits>& limits) {
  const std::scoped_lock lock(mutex_);
  if (!limits_.ponder) return;
  limits_.ponder = false;
  clock_start_ = system::SteadyClock::now();
  if (limits) set_budget(*limits);
  if (budget_ && report_.depth > 0 && clock_start_ - start_ >= 2 * budget_->soft_limit)
    budget_->hard_limit = budget_->paid_for;
  changed_.notify_all();
}

void SearchRun::wait_for_answer() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return answered_; });
}

bool SearchRun::answers_within(system::Milliseconds time) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, time, [this] { return answered_; });
}

bool SearchRun::ends_by_itself() {
  const std::scoped_lock lock(mutex_);
  return limits_.ends_by_itself();
}

void SearchRun::run_timer() {
  system::Thread worker;
  std::unique_lock lock(mutex_);
  try {
    if (!work_is_over_) worker = system::Thread([this] { work(0); });
  } catch (const std::system_error&) {
    work_is_over_ = true;
  }
  wait_until_answer_is_due(lock);
  stop_workers_ = true;
  // Give the workers a moment. They stop at their next node, and may then report a better move than their last.
  changed_.wait_for(lock, system::Milliseconds(1), [this] { return work_is_over_; });
  answer();
  lock.unlock();
  worker = {};
  threads_have_ended_ = true;
}

void SearchRun::wait_until_answer_is_due(std::unique_lock<std::mutex>& lock) {
  changed_.wait(lock, [this] { return stop_asked_ || (!limits_.ponder && !limits_.infinite); });
  const auto is_due = [this] { return stop_asked_ || work_is_over_; };
  if (budget_) {
    changed_.wait_until(lock, clock_start_ + budget_->hard_limit, is_due);
  } else {
    changed_.wait(lock, is_due);
  }
  changed_.wait_for(lock, budget_ ? budget_->grace : kLongestGrace,
                    [this] { return report_.depth > 0 || work_is_over_; });
}

void SearchRun::answer() {
  if (memory_.tables && listener_.on_notice) std::ranges::for_each(memory_.tables->take_notices(), listener_.on_notice);
  if (memory_.tables && listener_.on_info) {
    if (const std::string status = memory_.tables->take_build_status(); !status.empty()) listener_.on_info(status);
  }
  update_counts();
  if (listener_.on_answer) listener_.on_answer(report_);
  answered_ = true;
  changed_.notify_all();
}

void SearchRun::update_counts() {
  report_.nodes = report_.table_hits = 0;
  for (const SearchCounters& counters : counters_) {
    report_.nodes += counters.nodes;
    report_.table_hits += counters.table_hits;
    report_.selective_depth = std::max<int>(report_.selective_depth, counters.selective_depth);
  }
  report_.hash_thousandths = memory_.hash->thousandths_full();
  report_.elapsed = std::chrono::duration_cast<system::Milliseconds>(system::SteadyClock::now() - start_);
}

void SearchRun::show_progress() {
  update_counts();
  if (listener_.on_progress) listener_.on_progress(report_);
}

void SearchRun::work(int thread) {
  std::vector<system::Thread> helpers;
  try {
    if (thread != 0 || (!choose_by_tables() && !follow_proofs() && !follow_book())) {
      if (thread == 0)
        helpers = system::start_threads(1, threads_worth_starting(), [this](int number) { work(number); });
      deepen(thread);
    }
  } catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    if (!answered_ && listener_.on_notice)
      listener_.on_notice(std::string("the search was cut short: ") + error.what());
  }
  stop_workers_ = true;
  const std::scoped_lock lock(mutex_);
  work_is_over_ = true;
  changed_.notify_all();
}

void SearchRun::report_file_failure(const probe::Failure& failure) const {
  if (probe::is_file_fault(failure.fault)) memory_.tables->add_notice(memory_.tables->store().describe(failure));
}

// Returns true if the tables settle the choice. Otherwise it narrows `root_moves_` to those worth searching.
bool SearchRun::choose_by_tables() {
  const Position& root = game_.back();
  const int men = count(root.men());
  if (!memory_.tables || men > probe::kMostMen || men > memory_.tables->most_men(root.rules(), root.board()))
    return false;
  using Length = TableMoveChoice::LineLength;
  TableMoveChoice choice(memory_.tables->store(), game_, root_moves_, options_.contempt);
  report_file_failure(choice.failure());
  counters_[0].table_hits = choice.hits();
  if (!choice.is_settled()) {
    root_moves_ = choice.candidates();
    const std::scoped_lock lock(mutex_);
    if (!answered_) report_.lines = choice.lines(1, Length::kOneMove);
    return false;
  }
  publish(/*depth=*/1, choice.lines(options_.lines, Length::kOneMove), Iteration::kPartial);
  choice.refine(stop_workers_);
  counters_[0].table_hits = choice.hits();
  publish(/*depth=*/1, choice.lines(options_.lines, Length::kOneMove), Iteration::kPartial);
  if (!first_limits_.remaining)
    publish(/*depth=*/1, choice.lines(options_.lines, Length::kToTheEnd), Iteration::kPartial);
  const std::scoped_lock lock(mutex_);
  if (!answered_) show_progress();
  return true;
}

// Returns true if no search is needed. Otherwise it removes from `root_moves_` those that are proved to lose.
bool SearchRun::follow_proofs() {
  if (!memory_.tables) return false;
  ProofChoice choice = choose_by_proofs(*memory_.tables, game_, root_moves_);
  for (const probe::FileError& fault : memory_.tables->proofs().faults_for(game_.back()))
    memory_.tables->add_notice(fault.what());
  root_moves_ = std::move(choice.candidates);
  // A proof gives only one line, so with MultiPV the search must still run.
  const bool settles = choice.line && options_.lines == 1;
  if (settles) publish(/*depth=*/1, {*choice.line}, Iteration::kPartial);
  const std::scoped_lock lock(mutex_);
  if (answered_) return true;
  if (settles) {
    show_progress();
  } else if (std::ranges::find(root_moves_, report_.lines.front().moves.front()) == root_moves_.end()) {
    report_.lines = {{0, {root_moves_.front()}}};
  }
  return settles;
}

// Returns true if it plays a book move. The book is not used for analysis, nor in a position that has already occurred,
// where it could lead to a repetition.
bool SearchRun::follow_book() {
  const Position& root = game_.back();
  if (!memory_.book || !first_limits_.is_timed() || first_limits_.infinite || options_.lines > 1) return false;
  const std::optional<BookMove> entry = memory_.book->find(root);
  if (!entry || std::ranges::find(root_moves_, entry->move) == root_moves_.end() ||
      std::ranges::count_if(since_zeroing(game_), [&](const Position& other) { return other.repeats(root); }) > 1)
    return false;
  if (memory_.prover->known_win(game_)) return false;
  publish(/*depth=*/1, {{entry->score, {entry->move}}}, Iteration::kPartial);
  const std::scoped_lock lock(mutex_);
  if (!answered_ && listener_.on_info) listener_.on_info("the move is from the book");
  return true;
}

void SearchRun::deepen(int thread) {
  SearchSetup setup{game_, &standard_weights(game_.back().rules()), memory_.hash.get(), memory_.tables.get(),
                    &stop_workers_};
  setup.most_men_to_request = memory_.most_men_to_request;
  setup.contempt = options_.contempt;
  setup.power_up_evaluation = options_.power_up_evaluation;
  if (first_limits_.nodes) setup.most_nodes = *first_limits_.nodes / options_.threads;
  const auto history = memory_.histories->borrow();
  Searcher searcher(setup, *history, counters_[thread]);
  IterativeDeepening deepening(searcher, root_moves_, options_.lines);
  // The prover's nodes are not counted, so it would make limits on depth, nodes or mate meaningless.
  const bool proves = thread == 0 && !first_limits_.depth && !first_limits_.nodes && !first_limits_.mate_in;
  if (proves) adopt_proof(memory_.prover->known_win(game_), deepening, /*depth=*/0);
  // A mate may lie behind reduced moves, so the search for one goes well past its length.
  const int depth_for_mate = first_limits_.mate_in ? (4 * *first_limits_.mate_in) + 8 : kMaxDepth;
  const int deepest = std::clamp(first_limits_.depth.value_or(depth_for_mate), 1, kMaxDepth);
  int own_depth = 0;
  std::uint64_t examined_nodes = 0;
  for (int done = 0; done < deepest && !stop_workers_;) {
    for (const ScoredLine& line : proved_lines()) deepening.take_proof(line);
    // Every second helper stays a ply ahead, so that the threads fill the hash table for each other.
    const int depth = std::min(done + 1 + (thread % 2), deepest);
    const bool complete = deepening.search_to(depth);
    report_file_failure(searcher.file_failure());
    if (memory_.tables) memory_.tables->add_demand(searcher.take_demand());
    if (!complete) {
      if (own_depth > 0 && options_.lines == 1) publish(own_depth, deepening.lines(), Iteration::kPartial);
      break;
    }
    if (const std::uint64_t nodes = searcher.nodes() - examined_nodes; proves && nodes >= tuning::kNodesBeforeProof) {
      examined_nodes += nodes;
      if (adopt_proof(memory_.prover->try_to_prove(game_, deepening.best(), nodes, &stop_workers_), deepening, done))
        continue;
    }
    own_depth = depth;
    done = publish(depth, deepening.lines(), Iteration::kComplete, deepening.percent_on_best());
  }
}

// Passes a proved line to this thread's root moves, and keeps it for the other threads. Returns false if it is not new.
// If it contradicts the current report, the report is replaced, and its depth is cut back to `depth`.
bool SearchRun::adopt_proof(const std::optional<ScoredLine>& proved, IterativeDeepening& deepening, int depth) {
  if (!proved || !deepening.take_proof(*proved)) return false;
  const std::scoped_lock lock(mutex_);
  proved_lines_.push_back(*proved);
  if (answered_ || !is_disproved(report_.lines.front())) return true;
  report_.depth = std::min(report_.depth, depth);
  report_.lines = deepening.lines();
  stable_iterations_ = 0;
  return true;
}

std::vector<ScoredLine> SearchRun::proved_lines() {
  const std::scoped_lock lock(mutex_);
  return proved_lines_;
}

// Whether a proof contradicts this line. Helpers learn of proofs only between iterations, so they may still report one
// that does.
bool SearchRun::is_disproved(const ScoredLine& best) const {
  return std::ranges::any_of(proved_lines_, [&best](const ScoredLine& proved) {
    return is_win(proved.score) ? !is_win(best.score)
                                : !is_loss(best.score) && best.moves.front() == proved.moves.front();
  });
}

// Makes these lines the current report, unless a deeper one exists. A complete iteration must be deeper than the
// report, and a partial one may replace a report of its own depth. Returns the depth of the report afterwards.
int SearchRun::publish(int depth, std::vector<ScoredLine> lines, Iteration iteration, int percent_on_best) {
  const bool complete = iteration == Iteration::kComplete;
  const std::scoped_lock lock(mutex_);
  if (answered_ || depth < report_.depth + (complete ? 1 : 0) || is_disproved(lines.front())) return report_.depth;
  const ScoredLine earlier = report_.lines.front();
  report_.depth = depth;
  report_.lines = std::move(lines);
  changed_.notify_all();
  if (!complete) return depth;
  const ScoredLine& best = report_.lines.front();
  stable_iterations_ = best.moves.front() == earlier.moves.front() ? stable_iterations_ + 1 : 0;
  proven_iterations_ = is_proven(best.score) ? proven_iterations_ + 1 : 0;
  show_progress();
  if (has_gone_far_enough(earlier.score, percent_on_best)) stop_workers_ = true;
  return depth;
}

bool SearchRun::has_gone_far_enough(Score earlier_score, int percent_on_best) const {
  const Score score = report_.lines.front().score;
  if (limits_.mate_in && (is_loss(score) || (is_mate(score) && moves_to_mate(score) <= *limits_.mate_in))) return true;
  if (!budget_ || limits_.ponder || limits_.infinite) return false;
  // A few more iterations may shorten a proved win or loss, but cannot overturn it.
  if (proven_iterations_ > (limits_.remaining ? 2 : plies_to_proof(score))) return true;
  if (system::SteadyClock::now() - clock_start_ < budget_->paid_for) return false;
  if (forced_ && limits_.remaining) return true;
  if (budget_->soft_limit == budget_->hard_limit) return false;
  const int percent = percent_of_soft_limit(stable_iterations_, earlier_score - score, percent_on_best);
  return system::SteadyClock::now() - start_ >= std::chrono::microseconds(budget_->soft_limit) * percent / 100;
}

}  // namespace antibase::engine
