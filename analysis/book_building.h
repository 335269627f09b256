// Grows an opening book by the engine's searches, and stores proofs of the wins that it finds.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/book/book.h"
#include "engine/prover/prover.h"
#include "engine/prover/proving_memory.h"

namespace antibase::analysis {

struct BookBuilding {
  std::vector<std::filesystem::path> folders;
  int threads = 1;
  engine::ProvingMemory memory;

  // The time limit for each search.
  double seconds = 1;

  // Once this flag is set, both functions below return what they have so far. It must not be null.
  const std::atomic<bool>* stop;

  std::function<void(const std::string&)> on_engine_notice;
  std::function<void(std::size_t positions)> on_book_progress;
  std::function<void(const Position&, const engine::ProofProgress&)> on_proof_progress;
};

using BookEntries = std::vector<std::pair<Position, engine::BookMove>>;

// Grows a book from `start` until it has `positions` positions or cannot grow. The game must not be over at `start`.
BookEntries grow_book(const Position& start, std::size_t positions, const BookBuilding& building);

struct BookProofs {
  std::size_t wins = 0;

  // How many of those wins the tables or the stored proofs now hold.
  std::size_t stored = 0;
};

// Tries to prove each of the book's wins, and stores the proofs. Throws WriteError, and MissingAnswer for a table that
// cannot be used.
BookProofs store_book_proofs(const BookEntries& entries, const BookBuilding& building);

}  // namespace antibase::analysis
