#include "analysis/analyst.h"

namespace antibase {
namespace {

constexpr int kCacheMebibytes = 64;

}  // namespace

void Analyst::start_task(const Position& position, std::uint64_t prover_bytes) {
  if (&position.rules() != rules_ || position.board().holes != holes_) forget();
  rules_ = &position.rules();
  holes_ = position.board().holes;
  prover_bytes_ = prover_bytes;
  if (tables_) tables_->rescan();
}

void Analyst::forget() {
  engine_.reset();
  prover_.reset();
  tables_.reset();
}

Prover& Analyst::prover() {
  if (prover_) return *prover_;
  return prover_.emplace(tables_.emplace(folders_, std::size_t{kCacheMebibytes} << 20), threads_, prover_bytes_);
}

ProofAnswer Analyst::prove(std::span<const Position> game, ProofRequest request, const StopCondition& stop) {
  request.limits.stop = stop.flag;
  request.on_progress = [&stop, tell = std::move(request.on_progress)](const ProofProgress& progress) {
    if (stop.may_go_on() && tell) tell(progress);
  };
  return prover().prove(game, request);
}

SearchReport Analyst::search(std::span<const Position> game, const SearchLimits& limits, int lines,
                             const StopCondition& stop) {
  const EngineOptions options{.search = {.threads = threads_, .lines = lines},
                              .table_cache_mebibytes = kCacheMebibytes,
                              .table_folders = folders_};
  Engine& engine = engine_ ? *engine_ : engine_.emplace(options);
  if (lines != engine.options().search.lines) engine.configure(options);
  SearchReport answer;
  engine.start({game.begin(), game.end()}, limits,
               {.on_answer = [&answer](const SearchReport& report) { answer = report; }});
  engine.finish(stop.may_go_on);
  return answer;
}

}  // namespace antibase
