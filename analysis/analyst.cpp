#include "analysis/analyst.h"

namespace antibase::analysis {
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

engine::Prover& Analyst::prover() {
  if (prover_) return *prover_;
  return prover_.emplace(tables_.emplace(folders_, std::size_t{kCacheMebibytes} << 20), threads_, prover_bytes_);
}

engine::ProofAnswer Analyst::prove(std::span<const Position> game, engine::ProofRequest request,
                                   const StopCondition& stop) {
  request.limits.stop = stop.flag;
  request.on_progress = [&stop, tell = std::move(request.on_progress)](const engine::ProofProgress& progress) {
    if (stop.may_go_on() && tell) tell(progress);
  };
  return prover().prove(game, request);
}

engine::SearchReport Analyst::search(std::span<const Position> game, const engine::SearchLimits& limits, int lines,
                                     const StopCondition& stop) {
  const engine::EngineOptions options{.search = {.threads = threads_, .lines = lines},
                                      .table_cache_mebibytes = kCacheMebibytes,
                                      .table_folders = folders_};
  engine::Engine& engine = engine_ ? *engine_ : engine_.emplace(options);
  if (lines != engine.options().search.lines) engine.configure(options);
  engine::SearchReport answer;
  engine.start({game.begin(), game.end()}, limits,
               {.on_answer = [&answer](const engine::SearchReport& report) { answer = report; }});
  engine.finish(stop.may_go_on);
  return answer;
}

}  // namespace antibase::analysis
