#include "engine/bench.h"

#include "core/fen.h"
#include "engine/engine.h"

namespace antibase::engine {

BenchResult run_bench(int depth, const std::function<bool()>& may_go_on) {
  struct BenchPosition {
    std::string_view rules;
    std::string_view fen;
  };
  static constexpr std::array<BenchPosition, 9> kPositions{{
      {"antichess", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"},
      {"antichess", "rn1qk1nr/p1pp1ppp/4p3/8/8/4P3/P1PP1P1P/RNB1K1NR w"},
      {"antichess", "4k2r/5p2/2n3p1/8/8/1P6/P4P2/R3K3 b"},
      {"suicide", "8/1p3k2/8/7r/8/2N5/1K4P1/8 w"},
      {"losers", "r1bqk2r/pp3ppp/2n1p3/8/8/2P2N2/PP3PPP/R1B1KB1R w KQkq"},
      {"mit2002", "*1bqkb1*/3pp3/2n4n/2*2*2/2*2*2/8/3PP3/*1BQKBN* w"},
      {"mit2007", "rnbqkbnr/pppppppp/2U5/5S1D/D1S5/5U2/PPPPPPPP/RNBQKBNR w KQkq"},
      {"mit2007", "4k3/1p3n2/8/3D4/4U3/8/2P3B1/4K2R w K"},
      {"mit2007-basic", "1rk2bnr/3ppp1p/6p1/8/8/p5P1/P2PPP1P/3K1BNR b"},
  }};
  Engine engine({.hash_mebibytes = 16});
  BenchResult result;
  for (const auto& [rules, fen] : kPositions) {
    engine.new_game();
    const auto add = [&result](const SearchReport& report) {
      result.nodes += report.nodes;
      result.elapsed += report.elapsed;
    };
    engine.start({parse_fen(fen, rules_named(rules))}, {.depth = depth}, {.on_answer = add});
    engine.finish(may_go_on);
  }
  return result;
}

}  // namespace antibase::engine
