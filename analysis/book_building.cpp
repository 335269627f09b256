#include "analysis/book_building.h"

#include "engine/book/book_maker.h"
#include "engine/engine.h"

namespace antibase::analysis {

BookEntries grow_book(const Position& start, std::size_t positions, const BookBuilding& building) {
  // A search that was cut short must not go into the book.
  struct Stopped {};
  constexpr std::uint64_t kMostHashBytes = std::uint64_t{1} << 30;
  engine::Engine engine(
      {.search = {.threads = building.threads, .move_overhead = {}},
       .hash_mebibytes = static_cast<int>(std::min(building.memory.search_bytes, kMostHashBytes) >> 20),
       .table_folders = building.folders});
  engine::BookMaker maker(start, [&](const Position& position, const std::vector<Move>& moves) {
    engine::ScoredLine best;
    engine.start({position},
                 {.move_time = std::max(system::time_of(building.seconds), system::Milliseconds(1)), .moves = moves},
                 {.on_notice = building.on_engine_notice,
                  .on_answer = [&best](const engine::SearchReport& report) { best = report.lines.front(); }});
    engine.finish([&building] { return !*building.stop; });
    if (*building.stop) throw Stopped();
    return engine::BookMove{best.moves.front(), best.score};
  });
  try {
    while (maker.positions() < positions && maker.grow()) building.on_book_progress(maker.positions());
  } catch (const Stopped&) {
    return maker.entries();
  }
  return maker.entries();
}

// The entries are proved in reverse order, because the proofs of earlier positions rely on those of later ones.
BookProofs store_book_proofs(const BookEntries& entries, const BookBuilding& building) {
  constexpr int kSearchesForAProof = 10;
  probe::Tablebase tables(building.folders, building.memory.cache_bytes);
  engine::Prover prover(tables, building.threads, building.memory.search_bytes);
  BookProofs proofs;
  for (std::size_t place = entries.size(); place-- > 0 && !*building.stop;) {
    const Position& position = entries[place].first;
    if (!engine::is_win(entries[place].second.score)) continue;
    ++proofs.wins;
    engine::ProofRequest request{
        .limits = {.stop = building.stop},
        .on_progress = [&](const engine::ProofProgress& progress) { building.on_proof_progress(position, progress); }};
    // The first attempt does not save, because a search that ran out of time would leave its unfinished work in the
    // folder.
    request.limits.deadline = system::deadline_in(system::time_of(kSearchesForAProof * building.seconds));
    if (!prover.prove({&position, 1}, request).result) continue;
    request.limits.deadline = system::Deadline::max();
    request.save = true;
    const engine::ProofAnswer answer = prover.prove({&position, 1}, request);
    if (answer.save_error) throw system::WriteError(*answer.save_error);
    if (answer.result) ++proofs.stored;
  }
  return proofs;
}

}  // namespace antibase::analysis
