#include "engine/prover/prover.h"

#include "core/legal_moves.h"
#include "engine/prover/progress.h"
#include "engine/prover/safe_region.h"
#include "engine/prover/saved_work.h"
#include "generator/storage/catalogue_writer.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase::engine {
namespace {

// The search runs in slices. Between slices, the node table may grow and the other side may become the attacker. The
// slices start short, and lengthen as the search goes on.
constexpr std::uint64_t kLeastSliceNodes = 256;
constexpr std::uint64_t kMostSliceNodes = 50'000;

constexpr std::chrono::minutes kTimeBetweenSaves{5};

// The search for one side's win gets at most this many times the nodes of the other's. A guide's odds are
// trusted further.
constexpr double kMostNodeRatio = 24;
constexpr double kMostGuidedNodeRatio = 64;

// Past this proof number for both sides, a draw is worth looking for.
constexpr float kDrawishProof = 1e5F;

// The claims, a safe region and the cost corrections each get this much of the memory. The node table gets the rest.
constexpr std::uint64_t share_of(std::uint64_t memory_bytes) { return memory_bytes / 8; }

// Returns the first move that the tables show not to lose, if there is one. The first move in the ranking will not
// always do, since its table may be missing.
std::vector<Move> line_that_holds(probe::TableStore& store, const Position& position) {
  for (const probe::RankedMove& move : probe::analyse(store, position).moves) {
    if (move.outcome().value_or(-move.after.wdl.value_or(probe::Wdl::kWin)) != probe::Wdl::kLoss) return {move.move};
  }
  return {};
}

}  // namespace

// The search for one side's win.
struct Prover::Attack {
  ProofGoal goal;
  NodeState root{};
  double nodes = 0;

  bool is_stuck() const { return root.proof_number >= NodeState::kMaxProofNumber; }

  // The side whose win looks cheaper gets most of the search, and the other never less than a small share.
  static Attack& next_of(std::array<Attack, 2>& attacks, SearchGuide* guide) {
    auto& [first, second] = attacks;
    if (first.is_stuck() || second.is_stuck()) return first.is_stuck() ? second : first;
    double odds = std::pow(static_cast<double>(second.root.proof_number) / first.root.proof_number, 1.5);
    if (guide != nullptr) odds = guide->odds_of_mover(odds);
    const double most = guide != nullptr ? kMostGuidedNodeRatio : kMostNodeRatio;
    return first.nodes <= second.nodes * std::clamp(odds, 1 / most, most) ? first : second;
  }
};

// The state of one call of `prove`.
struct Prover::Attempt {
  std::span<const Position> game;
  const ProofRequest& request;
  const Position& root;
  bool has_history;

  // The first is for the side to move.
  std::array<Attack, 2> attacks;

  std::uint64_t earlier_nodes;
  std::uint64_t region_positions = 0;  // the limit on positions in the last attempt to prove a draw
  ProofAnswer answer{};
  bool writes_proof = request.writes_proof();
  bool has_started_afresh = false;
  std::unique_ptr<ProofWriter> writer{};
  system::SteadyClock::time_point start = system::SteadyClock::now();

  Attack& attack_by(Color attacker) { return attacks[attacker == root.turn() ? 0 : 1]; }
};

Prover::Prover(probe::Tablebase& tables, int threads, std::uint64_t memory_bytes)
    : tables_(tables),
      memory_bytes_(memory_bytes),
      team_(tables, threads, memory_bytes - (3 * share_of(memory_bytes)), share_of(memory_bytes)),
      landmarks_(tables.proofs(), team_),
      claims_(share_of(memory_bytes)) {}

// A safe region is never in use during a search.
std::uint64_t Prover::spare_bytes() const { return share_of(memory_bytes_); }

probe::ClaimFinder Prover::claims_for(std::span<const Position> game) {
  return [this, stored = tables_.stored_claims(game)](const Position& position) {
    const std::optional<probe::Claim> own = claims_.find(position);
    return own && own->result_at(position.halfmove_clock()) ? own : stored(position);
  };
}

ProofAnswer Prover::prove(std::span<const Position> game, const ProofRequest& request) {
  const Position& root = game.back();
  const std::vector<Position> repeated = probe::repeated_positions(game);
  const auto attack_by = [&](Color attacker) {
    const auto no_claim = [](const Position& /*position*/) { return std::nullopt; };
    return Attack{{root, attacker, repeated, probe::dtz_clear_of(repeated, attacker, tables_.store(), no_claim)}};
  };
  Attempt attempt{.game = game,
                  .request = request,
                  .root = root,
                  .has_history = !repeated.empty(),
                  .attacks = {attack_by(root.turn()), attack_by(opponent(root.turn()))},
                  .earlier_nodes = team_.nodes()};
  ProofAnswer& answer = attempt.answer;
  if (!look_up(attempt)) {
    if (request.save) resume(attempt);
    search(attempt);
    answer.nodes = team_.nodes() - attempt.earlier_nodes;
    if (request.save && answer.result && !answer.saved.empty()) {
      std::error_code absent;
      std::filesystem::remove(tables_.folders().front() / work_file(root), absent);
    }
    const bool has_company = request.guide != nullptr && request.guide->has_company();
    if (request.save && !answer.result && !has_company) save_progress(attempt);
  }
  std::ranges::copy(tables_.proofs().faults_for(root), std::back_inserter(answer.passed_over));
  return answer;
}

void Prover::resume(Attempt& attempt) {
  for (const std::filesystem::path& folder : tables_.folders()) {
    try {
      const std::uint64_t entries = load_work(folder, attempt.root, team_.table());
      team_.make_room_for(entries);
      attempt.answer.resumed |= entries > 0;
    } catch (const probe::FileError& error) {
      attempt.answer.passed_over.push_back(error);
    }
  }
  // Try the folder now, so that the user hears before a long search if it cannot be written.
  try {
    const ProofWriter trial(tables_.folders().front(), attempt.root);
  } catch (const system::WriteError& error) {
    attempt.answer.save_error = error;
  }
}

void Prover::save_progress(Attempt& attempt) {
  const std::filesystem::path& folder = tables_.folders().front();
  ProofAnswer& answer = attempt.answer;
  answer.saved.clear();
  try {
    save_work(folder, attempt.root, team_.table());
    answer.saved = folder / work_file(attempt.root);
    answer.save_error.reset();
  } catch (const system::WriteError& error) {
    answer.save_error = error;
  } catch (const probe::FileError& error) {
    answer.save_error.emplace(std::string("cannot add to the saved work, since ") + error.what(),
                              std::make_error_code(std::errc::io_error));
  }
}

// Calls `make_proof`. If the proof cannot be written, it records the error and makes the proof again without saving it,
// so that the result is still known.
bool Prover::retry_without_saving(Attempt& attempt, const std::function<bool()>& make_proof) {
  attempt.writes_proof = attempt.request.writes_proof();
  try {
    return make_proof();
  } catch (const system::WriteError& error) {
    attempt.answer.save_error = error;
    attempt.answer.result.reset();
    attempt.writes_proof = false;
    return make_proof();
  }
}

// Returns whether the result is known without a search.
bool Prover::look_up(Attempt& attempt) {
  const Position& root = attempt.root;
  ProofAnswer& answer = attempt.answer;
  probe::TableStore& store = tables_.store();
  if (const std::optional<Outcome> outcome = outcome_of(attempt.game)) {
    const Result decided = outcome->winner == root.turn() ? Result::kWin : Result::kLoss;
    answer = {outcome->winner ? decided : Result::kDraw, ProofAnswer::Basis::kRules};
    return true;
  }
  const std::optional<Leaf> own = team_.first().leaves().find(attempt.attacks[0].goal, root);
  const std::optional<Leaf> other = team_.first().leaves().find(attempt.attacks[1].goal, root);
  if (own && other && !own->wins && !other->wins) {
    answer = {Result::kDraw, ProofAnswer::Basis::kTables, line_that_holds(store, root)};
    return true;
  }
  if (attempt.has_history) return false;
  if (own && other) {
    answer = {own->wins ? Result::kWin : Result::kLoss, ProofAnswer::Basis::kTables,
              probe::best_line(store, root).moves};
    // Without distances the tables have no line, and the search finds a move that makes progress.
    if (!answer.line.empty()) return true;
  }
  std::optional<probe::StoredProof> stored = tables_.stored_proof(root);
  answer =
      stored ? ProofAnswer{stored->result, ProofAnswer::Basis::kStoredProof, std::move(stored->line)} : ProofAnswer{};
  return stored.has_value();
}

void Prover::search(Attempt& attempt) {
  const ProofSearchLimits& limits = attempt.request.limits;
  const std::uint64_t earlier_nodes = attempt.earlier_nodes;
  system::Deadline next_save = attempt.start + kTimeBetweenSaves;
  SearchGuide* const guide = attempt.request.guide;
  landmarks_.look_for(attempt.root);
  for (std::uint64_t spent = 0; spent < limits.nodes && !limits.is_out_of_time();
       spent = team_.nodes() - earlier_nodes) {
    if (is_proved_elsewhere(attempt)) return;
    landmarks_.read_some();
    const std::optional<Color> attacker = attempt.request.attacker;
    if (!attacker && try_for_draw(attempt, spent)) return;

    Attack& attack = attacker ? attempt.attack_by(*attacker) : Attack::next_of(attempt.attacks, guide);
    if (attack.is_stuck() && !may_start_afresh(attempt)) return;
    ProofSearchLimits slice = limits;
    slice.nodes = std::min(std::clamp(spent / 8, kLeastSliceNodes, kMostSliceNodes), limits.nodes - spent);
    const std::uint64_t before = team_.nodes();
    attack.root = guide != nullptr ? guide->search(attack.goal, slice) : team_.search(attack.goal, slice);
    attack.nodes += static_cast<double>(team_.nodes() - before);
    if (attack.root.wins_at(attempt.root.halfmove_clock()) &&
        retry_without_saving(attempt, [&] { return make_proof(attempt, attack.goal); }))
      return;

    if (attempt.request.on_progress && spent >= SearchTeam::kNodesBeforeThreads) report_progress(attempt);
    if (attempt.request.save && guide == nullptr && system::SteadyClock::now() > next_save) {
      save_progress(attempt);
      next_save = system::SteadyClock::now() + kTimeBetweenSaves;
    }
  }
}

void Prover::report_progress(const Attempt& attempt) {
  const auto& [first, second] = attempt.attacks;
  ProofProgress progress = progress_of((first.nodes >= second.nodes ? first : second).goal, team_.first());
  progress.nodes = team_.nodes() - attempt.earlier_nodes;
  progress.save_error = attempt.answer.save_error;
  attempt.request.on_progress(progress);
}

// Returns whether it has proved a draw. Its attempts are limited to a small share of the nodes so far, unless the
// searches for both wins are stuck.
bool Prover::try_for_draw(Attempt& attempt, std::uint64_t nodes_spent) {
  auto& [first, second] = attempt.attacks;
  std::uint64_t& positions = attempt.region_positions;
  const bool is_stuck = first.is_stuck() && second.is_stuck();
  const bool is_drawish = std::min(first.root.proof_number, second.root.proof_number) >= kDrawishProof;
  if (!is_stuck && (!is_drawish || nodes_spent <= 32 * positions)) return false;
  const std::uint64_t most_positions = share_of(memory_bytes_) / SafeRegion::kBytesForAPosition;
  positions = std::max(kLeastSliceNodes, 2 * positions);
  if (retry_without_saving(attempt, [&] { return prove_draw(attempt, std::min(positions, most_positions)); }))
    return true;
  if (!is_stuck) return false;
  if (positions >= most_positions) {
    forget_everything(attempt);
    positions = most_positions;
  }
  first.root = second.root = {};
  return false;
}

void Prover::forget_everything(const Attempt& attempt) {
  team_.table().clear();
  landmarks_.forget_all();
  landmarks_.look_for(attempt.root);
}

// Call it when the search for one side's win is stuck. Saved or shared work may have given up on lines for reasons that
// do not hold on this search's paths, so a search that may have had such work starts once more without it.
bool Prover::may_start_afresh(Attempt& attempt) {
  const bool may_be_misled = attempt.request.save || attempt.request.guide != nullptr;
  attempt.answer.is_exhausted = !may_be_misled || std::exchange(attempt.has_started_afresh, true);
  if (!attempt.answer.is_exhausted) forget_everything(attempt);
  return !attempt.answer.is_exhausted;
}

// Returns whether another process has stored a proof of the root.
bool Prover::is_proved_elsewhere(Attempt& attempt) {
  if (attempt.request.guide == nullptr || !attempt.request.guide->take_news_of_proofs()) return false;
  landmarks_.look_for(attempt.root);
  std::optional<probe::StoredProof> stored = attempt.has_history ? std::nullopt : tables_.stored_proof(attempt.root);
  if (stored) attempt.answer = {stored->result, ProofAnswer::Basis::kStoredProof, std::move(stored->line)};
  return stored.has_value();
}

// The claims of earlier calls are reused, unless this proof is to be saved, and so must be complete, or must avoid
// repeated positions.
void Prover::start_proof(Attempt& attempt) {
  if (attempt.request.writes_proof() || attempt.has_history) claims_ = ClaimTable(share_of(memory_bytes_));
  attempt.writer.reset();
  claims_.set_writer(nullptr);
  if (attempt.writes_proof) {
    attempt.writer = std::make_unique<ProofWriter>(
        attempt.request.save ? tables_.folders().front() : attempt.request.proof_folder, attempt.root);
  }
  claims_.set_writer(attempt.writer.get());
}

void Prover::finish_proof(Attempt& attempt, const probe::Claim& claim) {
  const Position& root = attempt.root;
  ProofAnswer& answer = attempt.answer;
  answer.result = claim.least;
  answer.dtz = claim.dtz;
  answer.positions = claims_.positions();
  answer.saved.clear();
  if (!attempt.has_history) {
    const probe::ClaimFinder find = claims_for(attempt.game);
    // The next position's claim may have been evicted, so a win's first move is taken from the root's own claim.
    answer.line = claim.least == Result::kWin ? probe::proved_moves(tables_.store(), find, root, claim.move)
                                              : probe::proved_line(tables_.store(), find, root).moves;
  }
  if (answer.line.empty()) answer.line = {claim.has_move() ? claim.move : legal_moves(root)[0]};
  if (!attempt.writer) return;
  claims_.write_rest();
  answer.saved = attempt.writer->finish(claim, team_.most_table_men());
  answer.save_error.reset();
  std::ranges::copy(tables_.proofs().faults_for(root), std::back_inserter(answer.passed_over));
  generator::try_to_update_catalogues(answer.saved.parent_path(), spare_bytes());
  tables_.proofs().rescan();
}

bool Prover::make_proof(Attempt& attempt, const ProofGoal& goal) {
  // A win that is found at the last moment gets a little extra time to build its proof. If the proof is to be saved, it
  // gets all the time that it needs.
  ProofSearchLimits limits = attempt.request.limits;
  if (attempt.request.save) limits.deadline = system::Deadline::max();
  if (limits.deadline != system::Deadline::max()) {
    limits.deadline += ((limits.deadline - attempt.start) / 10) + system::Milliseconds(20);
  }
  start_proof(attempt);
  const std::uint64_t nodes_for_a_search = kMostSliceNodes + team_.nodes() - attempt.earlier_nodes;
  const std::optional<probe::Claim> claim =
      ProofBuilder(goal, team_.first(), team_.table(), tables_.proofs(), claims_, limits, nodes_for_a_search).build();
  if (claim) finish_proof(attempt, *claim);
  return claim.has_value();
}

bool Prover::prove_draw(Attempt& attempt, std::uint64_t most_positions) {
  const Position& root = attempt.root;
  ProofSearchLimits limits = attempt.request.limits;
  limits.nodes = most_positions;
  // Looks for a safe region against each attacker in turn, and returns the first finding that is not kSafe.
  const auto explore = [&](SafeRegion::Clock clock, const auto& on_safe) {
    for (const Attack& attack : attempt.attacks) {
      const ProofGoal goal =
          clock == SafeRegion::Clock::kCounted ? attack.goal : ProofGoal(root, attack.goal.attacker());
      SafeRegion region(goal, clock, team_.first(), team_.table());
      if (const auto finding = region.explore(limits); finding != SafeRegion::Finding::kSafe) return finding;
      on_safe(region);
    }
    return SafeRegion::Finding::kSafe;
  };
  probe::Claim claim{Result::kDraw, Result::kDraw};
  start_proof(attempt);
  const SafeRegion::Finding finding = explore(SafeRegion::Clock::kLeftAside, [&](SafeRegion& region) {
    region.add_claims(claims_);
    claim.move = region.safe_move();
  });
  if (finding == SafeRegion::Finding::kSafe) {
    finish_proof(attempt, claim);
    return true;
  }
  // If the region was too large, counting the clock helps only when the clock is well advanced or there is a history.
  if (finding == SafeRegion::Finding::kOpen && !attempt.has_history && root.halfmove_clock() < kFiftyMovePlies / 2)
    return false;
  ProofAnswer answer{
      .result = Result::kDraw, .resumed = attempt.answer.resumed, .passed_over = attempt.answer.passed_over};
  const auto count_in = [&](const SafeRegion& region) {
    answer.positions += region.positions();
    answer.line = {region.safe_move()};
  };
  if (explore(SafeRegion::Clock::kCounted, count_in) != SafeRegion::Finding::kSafe) return false;
  attempt.answer = answer;
  return true;
}

}  // namespace antibase::engine
