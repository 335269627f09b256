#include "engine/prover/prover.h"

#include <mutex>

#include "core/legal_moves.h"
#include "engine/prover/progress.h"
#include "engine/prover/safe_region.h"
#include "engine/prover/saved_work.h"
#include "probe/proofs/proved_analysis.h"
#include "system/thread.h"

namespace antibase {
namespace {

// The search runs in slices, between which the table grows and the attackers take turns. They start short.
constexpr std::uint64_t kLeastSliceNodes = 256;
constexpr std::uint64_t kMostSliceNodes = 50'000;
constexpr std::uint64_t kNodesBeforeThreads = 4000;
constexpr std::chrono::nanoseconds kUsualNodeTime{2000};

constexpr int kProofsReadInASlice = 8;
constexpr std::chrono::minutes kTimeBetweenSaves{5};

// One attacker has at most this many times the other's nodes.
constexpr double kLongestOdds = 24;

// Past this proof number for both sides, a draw is worth looking for.
constexpr float kDrawishProof = 1e5F;

// A proof's claims, a safe region and the experience each have this share of the memory, and the node table has the
// rest.
constexpr std::uint64_t share_of(std::uint64_t memory_bytes) { return memory_bytes / 8; }

}  // namespace

// The search for one side's win.
struct Prover::Attack {
  ProofGoal goal;
  NodeState root{};
  double nodes = 0;

  bool is_stuck() const { return root.proof >= NodeState::kHopeless; }

  // The side whose win looks cheaper gets most of the search, and the other never less than a small share.
  static Attack& next_of(std::array<Attack, 2>& attacks) {
    auto& [first, second] = attacks;
    if (first.is_stuck() || second.is_stuck()) return first.is_stuck() ? second : first;
    const double odds = std::pow(static_cast<double>(second.root.proof) / first.root.proof, 1.5);
    return first.nodes <= second.nodes * std::clamp(odds, 1 / kLongestOdds, kLongestOdds) ? first : second;
  }
};

// One call of `prove`.
struct Prover::Attempt {
  std::span<const Position> game;
  const ProofRequest& request;
  const Position& root;
  bool has_history;

  // The side to move's comes first.
  std::array<Attack, 2> attacks;

  std::uint64_t earlier_nodes;
  std::uint64_t region_positions = 0;  // that the last try at a draw was allowed
  ProofAnswer answer{};
  std::unique_ptr<ProofWriter> writer{};
  SteadyClock::time_point start = SteadyClock::now();
};

Prover::Prover(Tables& tables, int threads, std::uint64_t memory_bytes)
    : tables_(tables),
      threads_(threads),
      memory_bytes_(memory_bytes),
      table_(memory_bytes - (3 * share_of(memory_bytes))),
      experience_(share_of(memory_bytes)),
      busy_(threads > 1 ? std::make_unique<BusyNodes>() : nullptr),
      claims_(share_of(memory_bytes)) {
  while (std::ssize(searches_) < threads)
    searches_.emplace_back(table_, ProofSearch::Aids{&tables, &experience_, busy_.get()});
}

std::uint64_t Prover::nodes() const {
  std::uint64_t nodes = 0;
  for (const ProofSearch& search : searches_) nodes += search.nodes();
  return nodes;
}

ClaimFinder Prover::claims_for(std::span<const Position> game) {
  return [this, stored = claims_clear_of(game, tables_.store(), tables_.proofs().finder())](const Position& position) {
    const std::optional<Claim> own = claims_.find(position);
    return own && own->result_at(position.halfmove_clock()) ? own : stored(position);
  };
}

ProofAnswer Prover::prove(std::span<const Position> game, const ProofRequest& request) {
  const Position& root = game.back();
  const std::vector<Position> repeated = repeated_positions(game);
  const auto attack_by = [&](Color attacker) {
    const auto no_claim = [](const Position& /*position*/) { return std::nullopt; };
    return Attack{{root, attacker, repeated, dtz_clear_of(repeated, attacker, tables_.store(), no_claim)}};
  };
  Attempt attempt{game,   request, root, !repeated.empty(), {attack_by(root.turn()), attack_by(opponent(root.turn()))},
                  nodes()};
  if (look_up(attempt)) return attempt.answer;

  ProofAnswer& answer = attempt.answer;
  if (request.save) {
    // A folder that cannot be written is better found out before the search.
    start_proof(attempt);
    resume(attempt);
  }
  search(attempt);
  answer.nodes = nodes() - attempt.earlier_nodes;
  if (!request.save) return answer;
  const std::filesystem::path& folder = tables_.store().folders().front();
  if (answer.result) {
    std::error_code absent;
    std::filesystem::remove(folder / work_file(root), absent);
  } else {
    save_work(folder, root, table_);
    answer.saved = folder / work_file(root);
  }
  return answer;
}

void Prover::resume(Attempt& attempt) try {
  const std::uint64_t entries = load_work(tables_.store().folders().front(), attempt.root, table_);
  added_entries_ += entries;
  attempt.answer.resumed = entries > 0;
} catch (const FileError& error) {
  attempt.answer.warning = std::string(error.what()) + ", so the search started afresh";
}

// Returns whether the result is known without a search.
bool Prover::look_up(Attempt& attempt) {
  const Position& root = attempt.root;
  ProofAnswer& answer = attempt.answer;
  TableStore& store = tables_.store();
  if (const std::optional<Outcome> outcome = outcome_of(attempt.game)) {
    const Result decided = outcome->winner == root.turn() ? Result::kWin : Result::kLoss;
    answer = {outcome->winner ? decided : Result::kDraw, ProofAnswer::Basis::kRules};
    return true;
  }
  const std::optional<Leaf> own = searches_[0].leaves().find(attempt.attacks[0].goal, root);
  const std::optional<Leaf> other = searches_[0].leaves().find(attempt.attacks[1].goal, root);
  if (own && other && !own->wins && !other->wins) {
    answer = {Result::kDraw, ProofAnswer::Basis::kTables, {analyse(store, root).moves.front().move}};
    return true;
  }
  if (attempt.has_history) return false;
  if (own && other) {
    answer = {own->wins ? Result::kWin : Result::kLoss, ProofAnswer::Basis::kTables, best_line(store, root).moves};
    // Without distances the tables have no line, and the search finds a move that makes progress.
    if (!answer.line.empty()) return true;
  }
  const std::optional<Claim> claim = tables_.proofs().find(root);
  answer = {claim ? claim->result_at(root.halfmove_clock()) : std::nullopt};
  if (!claim || !answer.result) return false;
  answer.basis = ProofAnswer::Basis::kStoredProof;
  answer.line = proved_line(store, tables_.proofs().finder(), root).moves;
  if (answer.line.empty()) answer.line = {claim->has_move() ? claim->move : legal_moves(root)[0]};
  return true;
}

void Prover::search(Attempt& attempt) {
  const ProofSearchLimits& limits = attempt.request.limits;
  auto& [first, second] = attempt.attacks;
  const std::uint64_t earlier_nodes = attempt.earlier_nodes;
  Deadline next_save = attempt.start + kTimeBetweenSaves;
  for (std::uint64_t spent = 0; spent < limits.nodes && !limits.is_out_of_time(); spent = nodes() - earlier_nodes) {
    add_landmarks(attempt);
    const std::optional<Color> attacker = attempt.request.attacker;
    if (!attacker && try_for_draw(attempt, spent)) return;

    Attack& attack =
        attacker ? attempt.attacks[attacker == attempt.root.turn() ? 0 : 1] : Attack::next_of(attempt.attacks);
    if (attack.is_stuck()) return;
    ProofSearchLimits slice = limits;
    slice.nodes = std::min(std::clamp(spent / 8, kLeastSliceNodes, kMostSliceNodes), limits.nodes - spent);
    const std::uint64_t before = nodes();
    attack.root = search_slice(attack.goal, slice);
    attack.nodes += static_cast<double>(nodes() - before);
    if (attack.root.wins_at(attempt.root.halfmove_clock()) && make_proof(attempt, attack.goal)) return;

    if (attempt.request.on_progress && spent >= kNodesBeforeThreads) {
      ProofProgress progress = progress_of((first.nodes >= second.nodes ? first : second).goal, searches_[0]);
      progress.nodes = nodes() - earlier_nodes;
      attempt.request.on_progress(progress);
    }
    if (attempt.request.save && SteadyClock::now() > next_save) {
      save_work(tables_.store().folders().front(), attempt.root, table_);
      next_save = SteadyClock::now() + kTimeBetweenSaves;
    }
  }
}

// A try costs a small share of the search so far, unless nothing else is left to do. Returns whether it is proved.
bool Prover::try_for_draw(Attempt& attempt, std::uint64_t nodes_spent) {
  auto& [first, second] = attempt.attacks;
  std::uint64_t& positions = attempt.region_positions;
  const bool is_stuck = first.is_stuck() && second.is_stuck();
  const bool is_drawish = std::min(first.root.proof, second.root.proof) >= kDrawishProof;
  if (!is_stuck && (!is_drawish || nodes_spent <= 32 * positions)) return false;
  const std::uint64_t most_positions = share_of(memory_bytes_) / SafeRegion::kBytesForAPosition;
  positions = std::max(kLeastSliceNodes, 2 * positions);
  if (prove_draw(attempt, std::min(positions, most_positions))) return true;
  if (!is_stuck) return false;
  if (positions >= most_positions) {
    table_.clear();
    read_proofs_.clear();
    positions = most_positions;
  }
  first.root = second.root = {};
  return false;
}

// A stored proof is too slow to ask at every node, so the table is told of its largest parts, a few files at a time.
void Prover::add_landmarks(const Attempt& attempt) {
  const Position& root = attempt.root;
  const auto add = [&](const Position& position, const std::optional<Claim>& claim) {
    if (!claim || !claim->is_decisive()) return;
    const ProofGoal& goal =
        attempt.attacks[(claim->least == Result::kWin) == (position.turn() == root.turn()) ? 0 : 1].goal;
    table_.store(goal.lasting_key_of(position), {.work = kWorkOfStoredWin, .dtz = claim->dtz});
  };
  const std::shared_ptr<const ProofStore::Files> files = tables_.proofs().files_for(root);
  if (files->empty()) return;
  if (attempt.attacks[0].nodes == 0) {
    for (const Move move : legal_moves(root)) {
      const Position after = Expander::position_after(root, move);
      add(after, tables_.proofs().find(after));
    }
  }
  int read = 0;
  for (const auto& file : *files) {
    const bool is_related = file->may_hold(root) || may_lead_to(root, file->index().root);
    if (!is_related || read == kProofsReadInASlice || !read_proofs_.insert(file->path()).second) continue;
    ++read;
    BlockReader reader;
    for (const ProofBlock& block : file->index().segments.back()) {
      table_.grow_to_hold(added_entries_ += kProofBlockEntries);
      for (const ProofEntry& entry : file->read(block, reader)) add(file->position_of(entry), entry.claim);
    }
  }
}

NodeState Prover::search_slice(const ProofGoal& goal, const ProofSearchLimits& limits) {
  std::uint64_t entries = added_entries_;
  for (const ProofSearch& search : searches_) entries += search.new_nodes();
  table_.grow_to_hold(entries + (threads_ * limits.nodes));
  if (threads_ == 1 || nodes() < kNodesBeforeThreads) return searches_[0].search(goal, goal.root(), limits).state;

  // The threads end together, so that none waits.
  ProofSearchLimits shared = limits;
  shared.deadline = std::min(limits.deadline, SteadyClock::now() + (kUsualNodeTime * static_cast<int>(limits.nodes)));
  shared.nodes = 4 * limits.nodes;
  std::vector<NodeState> states(threads_);
  std::vector<std::exception_ptr> failures(threads_);
  const auto work = [&](int thread) {
    try {
      states[thread] = searches_[thread].search(goal, goal.root(), shared).state;
    } catch (...) {
      failures[thread] = std::current_exception();
    }
  };
  {
    std::vector<Thread> helpers;
    for (int thread = 1; thread < threads_; ++thread) helpers.emplace_back([&work, thread] { work(thread); });
    work(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  return *std::ranges::min_element(states, {},
                                   [](const NodeState& state) { return std::pair(state.dtz, state.proof); });
}

// The claims of earlier calls are a start, unless the proof must stand alone, or keep clear of a history.
void Prover::start_proof(Attempt& attempt) {
  if (attempt.request.save || attempt.has_history) claims_ = ClaimTable(share_of(memory_bytes_));
  if (attempt.request.save)
    attempt.writer = std::make_unique<ProofWriter>(tables_.store().folders().front(), attempt.root);
  claims_.send_to(attempt.writer.get());
}

void Prover::finish_proof(Attempt& attempt, const Claim& claim) {
  const Position& root = attempt.root;
  ProofAnswer& answer = attempt.answer;
  answer.result = claim.least;
  answer.dtz = claim.dtz;
  answer.positions = claims_.positions();
  if (!attempt.has_history) {
    const ClaimFinder find = claims_for(attempt.game);
    // The claims may have let go of the next one, so they cannot be asked for a win's first move.
    answer.line = claim.least == Result::kWin ? proved_moves(tables_.store(), find, root, claim.move)
                                              : proved_line(tables_.store(), find, root).moves;
  }
  if (answer.line.empty()) answer.line = {claim.has_move() ? claim.move : legal_moves(root)[0]};
  if (!attempt.writer) return;
  claims_.write_rest();
  int table_men = 0;
  for (ProofSearch& search : searches_) table_men = std::max(table_men, search.leaves().most_men_seen());
  answer.saved = attempt.writer->finish(claim, table_men);
  tables_.proofs().rescan();
}

bool Prover::make_proof(Attempt& attempt, const ProofGoal& goal) {
  // A win that is found at the last moment is given a little longer, and all that it needs if it is to be kept.
  ProofSearchLimits limits = attempt.request.limits;
  if (attempt.request.save) limits.deadline = Deadline::max();
  if (limits.deadline != Deadline::max()) {
    limits.deadline += ((limits.deadline - attempt.start) / 10) + Milliseconds(20);
  }
  start_proof(attempt);
  const std::uint64_t nodes_for_a_search = kMostSliceNodes + nodes() - attempt.earlier_nodes;
  const std::optional<Claim> claim =
      ProofBuilder(goal, searches_[0], table_, tables_.proofs(), claims_, limits, nodes_for_a_search).build();
  if (claim) finish_proof(attempt, *claim);
  return claim.has_value();
}

bool Prover::prove_draw(Attempt& attempt, std::uint64_t most_positions) {
  const Position& root = attempt.root;
  ProofSearchLimits limits = attempt.request.limits;
  limits.nodes = most_positions;
  // Returns the finding for the first side that is not shown to have no win.
  const auto explore = [&](SafeRegion::Clock clock, const auto& on_safe) {
    for (const Attack& attack : attempt.attacks) {
      const ProofGoal goal =
          clock == SafeRegion::Clock::kCounted ? attack.goal : ProofGoal(root, attack.goal.attacker());
      SafeRegion region(goal, clock, searches_[0], table_);
      if (const auto finding = region.explore(limits); finding != SafeRegion::Finding::kSafe) return finding;
      on_safe(region);
    }
    return SafeRegion::Finding::kSafe;
  };
  Claim claim{Result::kDraw, Result::kDraw};
  start_proof(attempt);
  const SafeRegion::Finding finding = explore(SafeRegion::Clock::kLeftAside, [&](SafeRegion& region) {
    region.add_claims(claims_);
    claim.move = region.safe_move();
  });
  if (finding == SafeRegion::Finding::kSafe) {
    finish_proof(attempt, claim);
    return true;
  }
  // With far to go on the clock, counting it only makes a region that was too large no smaller.
  if (finding == SafeRegion::Finding::kOpen && !attempt.has_history && root.halfmove_clock() < kFiftyMovePlies / 2)
    return false;
  ProofAnswer answer{.result = Result::kDraw, .resumed = attempt.answer.resumed, .warning = attempt.answer.warning};
  const auto count_in = [&](const SafeRegion& region) {
    answer.positions += region.positions();
    answer.line = {region.safe_move()};
  };
  if (explore(SafeRegion::Clock::kCounted, count_in) != SafeRegion::Finding::kSafe) return false;
  attempt.answer = answer;
  return true;
}

}  // namespace antibase
