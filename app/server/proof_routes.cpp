#include "app/server/proof_routes.h"

#include "app/server/live_search.h"
#include "core/fen.h"
#include "core/input_error.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kProofLimits{std::chrono::minutes(10)};
constexpr std::uint64_t kMostDefaultProofBytes = std::uint64_t{2} << 30;

Json proof_before_search(const Position& position) {
  return {
      {"rules", position.rules().name}, {"fen", to_fen(position)}, {"result", nullptr}, {"kept", false}, {"nodes", 0},
      {"line", Json::array()}};
}

}  // namespace

Json ProofRoutes::route(Words steps, const Request& request) {
  const std::string action = request.action(steps);
  if (action == "POST ") return start(proving_, request.position(), request.flag("keep"));
  if (action == "POST keep") return start(keeping_, request.position(), /*keep=*/true);
  if (action == "GET keep") return keeping_.tasks.state();
  if (action == "GET found") return found(request.position());
  if (action == "POST cancel" || action == "POST close") {
    proving_.tasks.stop(request.text("id", ""));
  } else if (action != "GET ") {
    throw Refusal(404, "there is no such route");
  }
  if (action == "POST close") proving_.tasks.afterwards([this] { proving_.analyst.forget(); });
  return proving_.tasks.state();
}

Json ProofRoutes::found(const Position& position) {
  Json json = proof_before_search(position);
  std::optional<probe::StoredProof> proof = unkept_.find(position);
  if (!proof) {
    tables_.proofs().rescan();
    proof = tables_.stored_proof(position);
    json["kept"] = proof.has_value();
  }
  if (!proof) return json;
  json.update({{"result", result_json(proof->result)}, {"line", steps_json(position, proof->line)}});
  proved_.add({&position, 1}, {proof->result, proof->line});
  return json;
}

Json ProofRoutes::start(Lane& lane, const Position& position, bool keep) {
  refuse_if_over({&position, 1});
  std::uint64_t memory_bytes = proving_memory(options_.memory_bytes, lane.analyst.threads()).search_bytes;
  if (!options_.memory_bytes) memory_bytes = std::min(memory_bytes, kMostDefaultProofBytes);
  // What is to be kept, and is not on the disk yet, was proved by the live search in this much memory.
  if (&lane == &keeping_) memory_bytes = std::min(memory_bytes, 2 * analysis::Analyst::kUsualProverBytes);
  const auto work = [this, &lane, position, keep, memory_bytes](Task& task) {
    return prove(lane.analyst, task, position, keep, memory_bytes);
  };
  return lane.tasks.start(kProofLimits, proof_before_search(position), work)->state();
}

// The prover keeps its work between tasks, so repeating a request continues the search.
bool ProofRoutes::prove(analysis::Analyst& analyst, Task& task, const Position& position, bool keep,
                        std::uint64_t memory_bytes) {
  system::lower_thread_priority();
  // After this the prover finds the proof among the stored ones.
  if (keep) unkept_.keep(position);
  analyst.start_task(position, memory_bytes);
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
      analyst.prove({&position, 1}, {.save = keep, .proof_folder = unkept_.folder_for(position), .on_progress = show},
                    task.stop_condition());
  unkept_.trim();
  if (keep && !answer.result && answer.save_error) throw system::WriteError(*answer.save_error);
  if (!answer.result) return false;
  proved_.add({&position, 1}, {*answer.result, answer.line});
  const bool is_kept = answer.basis != engine::ProofAnswer::Basis::kSearch || (keep && !answer.saved.empty());
  json.update({{"result", result_json(answer.result)},
               {"kept", is_kept},
               {"nodes", answer.nodes},
               {"positions", answer.positions},
               {"line", steps_json(position, answer.line)}});
  task.publish(json);
  if (!keep) return true;
  if (answer.save_error) throw system::WriteError(*answer.save_error);
  if (!is_kept) throw InputError("this draw rests on the halfmove clock, so it cannot be stored");
  analyst.forget();
  return true;
}

}  // namespace antibase::app
