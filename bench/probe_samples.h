// Random positions for the benchmarks of probes, and Syzygy's own prober.
#pragma once

#include <dlfcn.h>

#include <random>
#include <stdexcept>
#include <vector>

#include "probe/format/numbering.h"

namespace antibase {

inline constexpr int kMostSampleMen = 5;
inline constexpr std::size_t kPositions = std::size_t{1} << 20;

// Each prober's own form is made from this inside the timed loop, as an engine would.
struct Sample {
  std::array<Piece, kMostSampleMen> pieces;
  std::array<Square, kMostSampleMen> squares;
  Color turn;
  int men;
};
using Samples = std::vector<Sample>;

inline Samples random_samples(const std::vector<probe::TableId>& tables) {
  const std::vector<probe::Numbering> numberings(tables.begin(), tables.end());
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): every run probes the same positions
  std::mt19937_64 random(kPositions);
  Samples samples(kPositions);
  for (Sample& sample : samples) {
    const probe::Numbering& numbering = numberings[random() % numberings.size()];
    Bitboard taken = 0;
    sample.men = numbering.men();
    for (int man = 0; man < sample.men; ++man) {
      const Bitboard free = numbering.domain(man) & ~taken;
      sample.pieces[man] = numbering.piece(man);
      sample.squares[man] = nth_square(free, static_cast<int>(random() % count(free)));
      taken |= bit(sample.squares[man]);
    }
    sample.turn = kColors[random() % 2];
  }
  return samples;
}

template <class Symbol>
Symbol* symbol_in(const std::string& library_path, const char* name) {
  void* const library = dlopen(library_path.c_str(), RTLD_NOW);
  void* const address = library != nullptr ? dlsym(library, name) : nullptr;
  if (address == nullptr) throw std::runtime_error(library_path + " does not load, or lacks " + name);
  return reinterpret_cast<Symbol*>(address);
}

class Syzygy {
 public:
  // It finds its tables by the GTBPATH variable.
  explicit Syzygy(const std::string& library)
      : men_(symbol_in<int>(library, "numpcs")), probe_(symbol_in<Probe>(library, "probe_tb")) {
    for (const char* const name : {"set_up_tables", "init_tablebases"}) symbol_in<void()>(library, name)();
  }

  int wdl(const Sample& sample) const {
    std::array<int, kMostSampleMen> codes{};
    std::array<int, kMostSampleMen> squares{};
    Bitboard occupied = 0;
    *men_ = sample.men;
    for (int man = 0; man < sample.men; ++man) {
      // From 1 for a pawn to 6 for a king, and 8 more for Black.
      codes[man] = (8 * sample.pieces[man].color) + 6 - sample.pieces[man].kind;
      squares[man] = sample.squares[man];
      occupied |= bit(sample.squares[man]);
    }
    return probe_(codes.data(), squares.data(), sample.turn == kWhite ? 1 : 0, occupied, -2, 2);
  }

 private:
  using Probe = int(int*, int*, int, Bitboard, int, int);

  int* men_;
  Probe* probe_;
};

}  // namespace antibase
