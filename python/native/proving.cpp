// Proves a position.
#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "analysis/proving/long_proof.h"
#include "core/notation.h"
#include "engine/prover/proving_memory.h"
#include "python/native/positions.h"

namespace antibase::python {
namespace {

analysis::LongProofAnswer search_for_proof(LongCall& call, std::span<const Position> game,
                                           analysis::LongProofRequest request,
                                           const std::vector<std::filesystem::path>& folders, int threads,
                                           std::optional<std::uint64_t> memory_bytes) {
  const engine::ProvingMemory memory = engine::share_proving_memory(memory_bytes, threads);
  request.limits.stop = &call.stop_flag();
  request.threads = threads;
  request.memory_bytes = memory.search_bytes;
  request.on_progress = [&call](const std::function<analysis::Standing()>& standing_now,
                                const std::optional<system::WriteError>& /*save_error*/) {
    const analysis::Standing standing = standing_now();
    std::string text = fmt::format("{:.1f}M nodes  {} to win", standing.nodes / 1e6, color_name(standing.attacker));
    if (!standing.replies.empty())
      text += fmt::format(": {}/{} replies proved", standing.replies_proved(), standing.replies.size());
    call.set_state({std::nullopt, text});
  };
  const WithoutGil release;
  probe::Tablebase tables(folders, memory.cache_bytes);
  return analysis::prove_at_length(tables, game, request);
}

nb::tuple prove(LongCall& call, const std::string& text, const std::string& rules, const std::string& board,
                const std::vector<std::filesystem::path>& folders, std::optional<double> seconds, bool save,
                int threads, std::optional<std::uint64_t> memory_bytes) {
  analysis::LongProofRequest request{.save = save};
  if (seconds) request.limits.deadline = system::deadline_in(system::time_of(*seconds));
  const analysis::LongProofAnswer answer =
      search_for_proof(call, game_of_text(text, rules, board), request, folders, threads, memory_bytes);
  std::vector<std::string> line;
  std::ranges::transform(answer.line, std::back_inserter(line), to_uci);
  nb::list passed_over;
  for (const probe::FileError& fault : answer.passed_over) passed_over.append(nb::bytes(fault.what()));
  nb::object save_error = nb::none();
  if (answer.save_error)
    save_error = nb::make_tuple(answer.save_error->cause().value(), nb::bytes(answer.save_error->what()));
  return nb::make_tuple(std::string(answer.result ? probe::wdl_name(probe::wdl_of(*answer.result)) : "unknown"), line,
                        answer.result ? std::optional(std::string(answer.source_name())) : std::nullopt,
                        answer.positions, answer.nodes,
                        answer.saved.empty() ? std::nullopt : std::optional(answer.saved), passed_over, save_error);
}

}  // namespace

void bind_proving(nb::module_& module) {
  const nb::arg given;
  module.def("prove", prove, given, given, given, given, given, nb::arg().none(), given, given, nb::arg().none());
}

}  // namespace antibase::python
