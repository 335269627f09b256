#include "app/server/search_routes.h"

#include "app/server/live_search.h"
#include "core/fen.h"
#include "core/input_error.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kAnalysisLimits{std::chrono::minutes(2), std::chrono::seconds(10)};
constexpr TaskLimits kProofLimits{std::chrono::minutes(10)};
constexpr std::uint64_t kMostDefaultProofBytes = std::uint64_t{2} << 30;

Json proof_before_search(const Position& position) {
  return {
      {"rules", position.rules().name}, {"fen", to_fen(position)}, {"result", nullptr}, {"kept", false}, {"nodes", 0},
      {"line", Json::array()}};
}

}  // namespace

Json SearchRoutes::route(Words steps, const Request& request) {
  const bool is_proof = steps[0] == "proof";
  TaskThread& tasks = is_proof ? proofs_ : analyses_;
  if (steps.size() == 1 && !request.is_post) return tasks.state();
  if (steps.size() == 1) {
    return is_proof ? start_proof(request.position(), request.number("keep", 0, 0, 1) == 1)
                    : start_analysis(request.positions());
  }
  const bool closes = is_proof && steps[1] == "close";
  if (steps.size() > 2 || (steps[1] != "cancel" && !closes) || !request.is_post)
    throw Refusal(404, "there is no such route");
  tasks.stop(request.text("id", ""));
  if (closes) tasks.afterwards([this] { proof_analyst_.forget(); });
  return tasks.state();
}

Json SearchRoutes::start_analysis(std::vector<Position> game) {
  refuse_if_over(game);
  const Json nothing = findings_json(game.back(), {});
  const auto work = [this, game = std::move(game)](Task& task) { return search_live(task, analyst_, explorer_, game); };
  return analyses_.start(kAnalysisLimits, nothing, work)->state();
}

Json SearchRoutes::start_proof(const Position& position, bool keep) {
  refuse_if_over({&position, 1});
  std::uint64_t memory_bytes = proving_memory(options_.memory_bytes, proof_analyst_.threads()).search_bytes;
  if (!options_.memory_bytes) memory_bytes = std::min(memory_bytes, kMostDefaultProofBytes);
  const auto work = [this, position, keep, memory_bytes](Task& task) {
    return prove(task, position, keep, memory_bytes);
  };
  return proofs_.start(kProofLimits, proof_before_search(position), work)->state();
}

// The prover keeps its work between tasks. So repeating a request continues the search, and saving a proof that has
// just been found is quick.
bool SearchRoutes::prove(Task& task, const Position& position, bool keep, std::uint64_t memory_bytes) {
  system::lower_thread_priority();
  proof_analyst_.start_task(position, memory_bytes);
  Json json = proof_before_search(position);
  const auto show = [&](const engine::ProofProgress& progress) {
    json.update({{"nodes", progress.nodes},
                 {"attacker", color_name(progress.attacker)},
                 {"replies", progress.replies},
                 {"replies_proved", progress.replies_proved},
                 {"line", steps_json(position, progress.hardest_line)}});
    task.publish(json);
  };
  const engine::ProofAnswer answer =
      proof_analyst_.prove({&position, 1}, {.save = keep, .on_progress = show}, task.stop_condition());
  if (!answer.result && answer.save_error) throw system::WriteError(*answer.save_error);
  if (!answer.result) return false;
  const bool is_kept = answer.basis != engine::ProofAnswer::Basis::kSearch || !answer.saved.empty();
  json.update({{"result", result_json(answer.result)},
               {"kept", is_kept},
               {"nodes", answer.nodes},
               {"positions", answer.positions},
               {"line", steps_json(position, answer.line)}});
  task.publish(json);
  if (answer.save_error) throw system::WriteError(*answer.save_error);
  if (keep && !is_kept) throw InputError("this draw rests on the halfmove clock, so it cannot be stored");
  if (keep) proof_analyst_.forget();
  return true;
}

}  // namespace antibase::app
