#include "generator/verify/proof_check.h"

#include <fmt/format.h>

#include <atomic>

#include "core/dead_position.h"
#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "probe/prober.h"
#include "system/parallel.h"

namespace antibase {
namespace {

// What a claim needs of the position after a move, for the side that is then to move.
struct Need {
  Result least = Result::kLoss;
  Result most = Result::kWin;
  int dtz = kFiftyMovePlies;  // if it is decisive

  bool is_decisive() const { return least == most; }
  bool admits(Result from, Result to) const { return from >= least && to <= most; }
  bool is_met_by(const std::optional<Claim>& claim) const {
    return claim && admits(claim->least, claim->most) && (!is_decisive() || std::cmp_less_equal(claim->dtz, dtz));
  }
};

class ProofChecker {
 public:
  ProofChecker(const ProofFile& file, ProofStore& proofs, TableStore& tables)
      : file_(file), root_(file.index().root), proofs_(proofs), tables_(tables) {}

  void check_root() const {
    const Claim& stated = file_.index().claim;
    if (proofs_.find_in(file_, PackedPosition::of(root_)) != stated)
      refuse(root_, "the index has another claim for it");
    if (!stated.result_at(root_.halfmove_clock())) {
      refuse(root_, fmt::format("a dtz of {} overruns the halfmove clock", stated.dtz));
    }
  }

  void check(const ProofEntry& entry) const {
    const Position position = file_.position_of(entry);
    const Claim& claim = entry.claim;
    const MoveList moves = legal_moves(position);
    if (moves.empty()) refuse(position, "the game is over");
    if (claim.has_move()) {
      if (!moves.contains(claim.move)) refuse(position, "its move is not legal");
      check_move(position, claim.move, {.most = reversed(claim.least), .dtz = claim.dtz - 1});
    }
    if (claim.most == Result::kWin) return;
    for (const Move move : moves) check_move(position, move, {.least = reversed(claim.most), .dtz = claim.dtz - 1});
  }

 private:
  void check_move(const Position& position, Move move, Need need) const {
    const Position after = position.after(move);
    if (position.is_zeroing(move)) need.dtz = kFiftyMovePlies;
    if (const std::string fault = fault_of(after, need); !fault.empty()) {
      refuse(position, to_san(position, move) + ' ' + fault);
    }
  }

  // Empty if the need is met.
  std::string fault_of(const Position& position, const Need& need) const {
    if (const std::optional<GameEnd> end = game_end(position); end || is_dead(position)) {
      const Result result = end.value_or(GameEnd{}).result;
      return need.admits(result, result) ? "" : "ends the game with another result";
    }
    if (need.is_met_by(proofs_.find_in(file_, PackedPosition::of(position)))) return "";
    const Expected<Wdl> wdl = probe_wdl(tables_, position);
    if (wdl) return fault_in_tables(position, *wdl, need);
    const std::optional<Claim> claim = proofs_.find(position);
    if (need.is_met_by(claim)) return "";
    if (claim && need.admits(claim->least, claim->most)) return "does not lower the dtz, so the play may go in a cycle";
    const Failure failure = wdl.failure();
    const bool may_be_leaf = count(position.men()) <= file_.index().most_table_men;
    const bool lacks_table = failure.fault == Fault::kMissingTable || failure.fault == Fault::kUndecided;
    if (is_file_fault(failure.fault) || (lacks_table && may_be_leaf)) {
      throw MissingAnswer(failure, path_text(file_.path()) + " cannot be checked: " + tables_.describe(failure));
    }
    return "has no answer, here or in the folder's other proofs";
  }

  std::string fault_in_tables(const Position& position, Wdl wdl, const Need& need) const {
    if (!need.admits(result_of(wdl), result_of(wdl)))
      return "leads to a position that has another result in the tables";
    if (!need.is_decisive()) return "";
    const bool is_in_time = need.dtz == kFiftyMovePlies
                                ? wdl == wdl_of(need.least)
                                : need.is_met_by(proofs_.find(position)) || has_dtz_within(position, need.dtz);
    return is_in_time ? "" : "leads to a position whose dtz in the tables overruns the halfmove clock";
  }

  // A bound that is too great does not tell, and the search for the dtz itself then throws.
  bool has_dtz_within(const Position& position, int plies) const {
    return tables_.require(probe_dtz_at_most(tables_, position)).plies <= plies ||
           tables_.require(probe_dtz(tables_, position)).plies <= plies;
  }

  [[noreturn]] void refuse(const Position& position, const std::string& fault) const {
    throw FileError::damaged(file_.path(), fmt::format("at {}, {}", to_fen(position), fault));
  }

  const ProofFile& file_;
  const Position& root_;
  ProofStore& proofs_;
  TableStore& tables_;
};

// Calls `visit` with the entries of each block, and then with the share that is done. Returns how many there are.
template <class Visit>
std::uint64_t for_each_block(const ProofFile& file, int threads, const Visit& visit) {
  const ProofIndex& index = file.index();
  ScratchPool<BlockReader> readers;
  std::atomic<std::uint64_t> done = 0;
  for (const ProofSegment& segment : index.segments) {
    parallel_for(segment.size(), threads, [&](std::size_t block, int /*thread*/) {
      const std::vector<ProofEntry> entries = file.read(segment[block], *readers.borrow());
      if (block + 1 < segment.size() && !(entries.back().position < segment[block + 1].first)) {
        throw FileError::damaged(file.path(), "its blocks are out of order");
      }
      visit(entries, std::min(1.0, static_cast<double>(done += entries.size()) / static_cast<double>(index.positions)));
    });
  }
  if (done != index.positions) throw FileError::damaged(file.path(), "its index miscounts its positions");
  return done;
}

}  // namespace

void check_proof_bytes(const ProofFile& file) {
  for_each_block(file, 1, [](const std::vector<ProofEntry>& /*entries*/, double /*share_done*/) {});
}

std::uint64_t check_proof(const ProofFile& file, ProofStore& proofs, TableStore& tables, int threads,
                          const std::function<void(double)>& report_share_done) {
  const ProofChecker checker(file, proofs, tables);
  checker.check_root();
  return for_each_block(file, threads, [&](const std::vector<ProofEntry>& entries, double share_done) {
    for (const ProofEntry& entry : entries) checker.check(entry);
    if (report_share_done) report_share_done(share_done);
  });
}

}  // namespace antibase
