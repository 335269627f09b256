#include "generator/verify/proof_check.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "core/dead_position.h"
#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "probe/prober.h"
#include "system/parallel.h"

namespace antibase::generator {
namespace {

// What a claim needs of the position after a move, for the side that is then to move.
struct Need {
  Result least = Result::kLoss;
  Result most = Result::kWin;
  int dtz = kFiftyMovePlies;  // if it is decisive

  bool is_decisive() const { return least == most; }
  bool admits(Result from, Result to) const { return from >= least && to <= most; }
  bool is_met_by(const std::optional<probe::Claim>& claim) const {
    return claim && admits(claim->least, claim->most) && (!is_decisive() || std::cmp_less_equal(claim->dtz, dtz));
  }
};

class ProofChecker {
 public:
  ProofChecker(const probe::ProofFile& file, probe::ProofStore& proofs, probe::TableStore& tables)
      : file_(file), root_(file.index().root), proofs_(proofs), tables_(tables) {}

  void check_root() const {
    const probe::Claim& stated = file_.index().claim;
    if (proofs_.find_in(file_, probe::PackedPosition::of(root_)) != stated)
      refuse(root_, "the index has another claim for it");
    if (!stated.result_at(root_.halfmove_clock())) {
      refuse(root_, fmt::format("a dtz of {} overruns the halfmove clock", stated.dtz));
    }
  }

  void check(const probe::ProofEntry& entry) {
    const Position position = file_.position_of(entry);
    const probe::Claim& claim = entry.claim;
    const MoveList moves = legal_moves(position);
    if (moves.empty()) refuse(position, "the game is over");
    if (claim.has_move()) {
      if (!moves.contains(claim.move)) refuse(position, "its move is not legal");
      check_move(position, claim.move, {.most = reversed(claim.least), .dtz = claim.dtz - 1});
    }
    if (claim.most == Result::kWin) return;
    for (const Move move : moves) check_move(position, move, {.least = reversed(claim.most), .dtz = claim.dtz - 1});
  }

  const ProofReplay& replay() const { return replay_; }

 private:
  void check_move(const Position& position, Move move, Need need) {
    const Position after = position.after(move);
    if (position.is_zeroing(move)) need.dtz = kFiftyMovePlies;
    if (const std::string fault = fault_of(after, need); !fault.empty()) {
      refuse(position, to_san(position, move) + ' ' + fault);
    }
  }

  // Says how the position fails to meet the need. It is empty if the need is met, or if what would tell is missing.
  std::string fault_of(const Position& position, const Need& need) {
    if (const std::optional<GameEnd> end = game_end(position); end || is_dead(position)) {
      const Result result = end.value_or(GameEnd{}).result;
      return need.admits(result, result) ? "" : "ends the game with another result";
    }
    const std::optional<probe::Claim> own = proofs_.find_in(file_, probe::PackedPosition::of(position));
    if (need.is_met_by(own)) return "";
    // If the position has more men than any table that the proof used, other proofs are asked before the tables.
    // Otherwise the proof would seem to depend on tables that were built after it.
    const bool may_be_leaf = count(position.men()) <= file_.index().most_table_men;
    if (!may_be_leaf && is_met_by_another_proof(position, need)) return "";
    const probe::Expected<probe::Wdl> wdl = probe::probe_wdl(tables_, position);
    if (wdl) return fault_in_tables(position, *wdl, need);
    if (may_be_leaf && is_met_by_another_proof(position, need)) return "";
    if (own && need.admits(own->least, own->most)) return "does not lower the dtz, so the play may go in a cycle";
    if (own && (own->most < need.least || own->least > need.most))
      return "leads to a position that has another result in this proof";
    note_gap(position, may_be_leaf ? wdl.failure() : probe::Failure{});
    return "";
  }

  std::string fault_in_tables(const Position& position, probe::Wdl wdl, const Need& need) {
    constexpr const char* kTooLate = "leads to a position whose dtz in the tables overruns the halfmove clock";
    if (!need.admits(probe::result_of(wdl), probe::result_of(wdl)))
      return "leads to a position that has another result in the tables";
    if (!need.is_decisive()) return "";
    if (need.dtz == kFiftyMovePlies) return wdl == probe::wdl_of(need.least) ? "" : kTooLate;
    const probe::Expected<probe::Dtz> bound = probe::probe_dtz_at_most(tables_, position);
    if ((bound && bound->plies <= need.dtz) || is_met_by_another_proof(position, need)) return "";
    // An upper bound that is too great proves nothing either way, so the exact dtz is needed.
    const probe::Expected<probe::Dtz> dtz = probe::probe_dtz(tables_, position);
    if (dtz) return kTooLate;
    note_gap(position, dtz.failure());
    return "";
  }

  bool is_met_by_another_proof(const Position& position, const Need& need) {
    const probe::PackedPosition packed = probe::PackedPosition::of(position);
    for (const auto& other : proofs_.files_with(position)) {
      try {
        if (!need.is_met_by(proofs_.find_in(*other, packed))) continue;
      } catch (const probe::FileError& error) {
        proofs_.pass_over(*other, error);
        continue;
      }
      const std::scoped_lock lock(mutex_);
      replay_.earlier_proofs.insert(other->path());
      return true;
    }
    return false;
  }

  void note_gap(const Position& position, probe::Failure failure) {
    const bool is_partial = failure.fault == probe::Fault::kUndecided || failure.fault == probe::Fault::kOnlyBound;
    if (is_partial) failure.file = {probe::table_of(position)};
    const std::scoped_lock lock(mutex_);
    if (is_partial || failure.fault == probe::Fault::kMissingTable || probe::is_file_fault(failure.fault)) {
      replay_.lacking_tables.emplace(failure.file, failure.fault);
      return;
    }
    ++replay_.unanswered_moves;
    // The least position is reported, so that the report does not depend on the threads.
    if (!replay_.unanswered || probe::PackedPosition::of(position) < probe::PackedPosition::of(*replay_.unanswered))
      replay_.unanswered = position;
  }

  [[noreturn]] void refuse(const Position& position, const std::string& fault) const {
    throw probe::FileError::damaged(file_.path(), fmt::format("at {}, {}", to_fen(position), fault));
  }

  const probe::ProofFile& file_;
  const Position& root_;
  probe::ProofStore& proofs_;
  probe::TableStore& tables_;
  std::mutex mutex_;
  ProofReplay replay_;
};

// Calls `visit` with the entries of each block, and then with the share that is done. Returns how many there are.
template <class Visit>
std::uint64_t for_each_block(const probe::ProofFile& file, int threads, const Visit& visit) {
  const probe::ProofIndex& index = file.index();
  system::ScratchPool<probe::BlockReader> readers;
  std::atomic<std::uint64_t> done = 0;
  for (const probe::ProofSegment& segment : index.segments) {
    system::parallel_for(segment.size(), threads, [&](std::size_t block, int /*thread*/) {
      const std::vector<probe::ProofEntry> entries = file.read(segment[block], *readers.borrow());
      if (block + 1 < segment.size() && !(entries.back().position < segment[block + 1].first)) {
        throw probe::FileError::damaged(file.path(), "its blocks are out of order");
      }
      visit(entries, std::min(1.0, static_cast<double>(done += entries.size()) / static_cast<double>(index.positions)));
    });
  }
  if (done != index.positions) throw probe::FileError::damaged(file.path(), "its index miscounts its positions");
  return done;
}

}  // namespace

void check_proof_bytes(const probe::ProofFile& file) {
  for_each_block(file, 1, [](const std::vector<probe::ProofEntry>& /*entries*/, double /*share_done*/) {});
}

ProofReplay check_proof(const probe::ProofFile& file, probe::ProofStore& proofs, probe::TableStore& tables, int threads,
                        const std::function<void(double)>& report_share_done) {
  ProofChecker checker(file, proofs, tables);
  if (!file.index().is_part()) checker.check_root();
  const std::uint64_t positions =
      for_each_block(file, threads, [&](const std::vector<probe::ProofEntry>& entries, double share_done) {
        for (const probe::ProofEntry& entry : entries) checker.check(entry);
        if (report_share_done) report_share_done(share_done);
      });
  ProofReplay replay = checker.replay();
  replay.positions = positions;
  return replay;
}

}  // namespace antibase::generator
