#include "analysis/analyst.h"

namespace antibase {
namespace {

constexpr int kCacheMebibytes = 64;

}  // namespace

void Analyst::turn_to(const Position& position, std::uint64_t prover_bytes) {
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
  return prover_.emplace(tables_.emplace(settings_.folders(), std::size_t{kCacheMebibytes} << 20), threads_,
                         prover_bytes_);
}

ProofAnswer Analyst::prove(Task& task, std::span<const Position> game, ProofRequest request) {
  request.limits.stop = task.stop_flag();
  request.on_progress = [&task, tell = std::move(request.on_progress)](const ProofProgress& progress) {
    if (task.may_go_on() && tell) tell(progress);
  };
  return prover().prove(game, request);
}

SearchReport Analyst::search(Task& task, std::span<const Position> game, const SearchLimits& limits, int lines) {
  const EngineOptions options{.search = {.threads = threads_, .lines = lines},
                              .table_cache_mebibytes = kCacheMebibytes,
                              .table_folders = settings_.folders()};
  Engine& engine = engine_ ? *engine_ : engine_.emplace(options);
  if (lines != engine.options().search.lines) engine.configure(options);
  SearchReport answer;
  engine.start({game.begin(), game.end()}, limits,
               {.on_answer = [&answer](const SearchReport& report) { answer = report; }});
  engine.finish([&task] { return task.may_go_on(); });
  return answer;
}

Json result_json(const std::optional<Result>& result) { return result ? Json(wdl_name(wdl_of(*result))) : Json(); }

}  // namespace antibase
