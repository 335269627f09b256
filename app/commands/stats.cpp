// antibase stats
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "analysis/proving/proof_list.h"
#include "app/commands/commands.h"
#include "app/output.h"
#include "app/wording/advice.h"
#include "app/wording/table_summary.h"
#include "core/fen.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "data/named_boards.h"
#include "generator/folder/contents.h"
#include "generator/plan/costs.h"
#include "probe/values.h"

namespace antibase::app {
namespace {

// By the number of men, and then by name.
using TablesByMen = std::map<int, std::map<std::string, generator::StoredTable>>;
using Contents = std::map<std::pair<const Rules*, Board>, TablesByMen>;

void print_as_json(const std::filesystem::path& folder, const Contents& contents,
                   std::span<const probe::ProofFile> proofs, std::span<const analysis::ProofParts> parts) {
  Json tables = Json::array();
  for (const auto& [game, by_men] : contents) {
    for (const auto& [men, by_name] : by_men) {
      for (const auto& [material, stored] : by_name) {
        tables.push_back({{"rules", game.first->name},
                          {"board", to_fen(game.second)},
                          {"material", material},
                          {"metrics", metric_names(stored.metrics)},
                          {"spawn_limit", stored.is_partial() ? Json(stored.spawn_limit) : Json()},
                          {"bytes", stored.bytes}});
      }
    }
  }
  Json listed = Json::array();
  for (const probe::ProofFile& proof : proofs) {
    const probe::ProofIndex& index = proof.index();
    listed.push_back({{"rules", index.root.rules().name},
                      {"fen", to_fen(index.root)},
                      {"category", probe::wdl_name(probe::wdl_of(index.claim.least))},
                      {"move", index.claim.has_move() ? Json(to_uci(index.claim.move)) : Json()},
                      {"positions", index.positions},
                      {"bytes", proof.bytes()},
                      {"path", proof.path().string()}});
  }
  Json of_parts = Json::array();
  for (const analysis::ProofParts& one : parts)
    of_parts.push_back({{"rules", one.root.rules().name},
                        {"fen", to_fen(one.root)},
                        {"files", one.paths.size()},
                        {"bytes", one.bytes}});
  print_json({{"folder", folder.string()}, {"tables", tables}, {"proofs", listed}, {"parts", of_parts}});
}

void print_proofs(std::span<const probe::ProofFile> proofs) {
  const Rules* rules = nullptr;
  for (const probe::ProofFile& proof : proofs) {
    const Position& root = proof.index().root;
    if (std::exchange(rules, &root.rules()) != &root.rules()) print(fmt::format("{}, proofs\n", rules->name));
    const std::optional<Color> winner = winner_of(root.turn(), proof.index().claim.least);
    print(fmt::format("  {:<11}{:>20} {:>10}  {}  {}\n", winner ? std::string(color_name(*winner)) + " wins" : "draw",
                      counted(proof.index().positions, "position ", "positions"), generator::size_text(proof.bytes()),
                      proof.path().filename().string(), to_fen(root)));
  }
}

void print_tables(const TablesByMen& by_men) {
  for (const auto& [men, by_name] : by_men) {
    std::map<std::pair<bool, std::vector<std::string_view>>, std::vector<std::string>> by_kind;
    for (const auto& [material, stored] : by_name)
      by_kind[{stored.is_partial(), metric_names(stored.metrics)}].push_back(material);
    for (const auto& [kind, materials] : by_kind) {
      const auto& [is_partial, metrics] = kind;
      std::uint64_t bytes = 0;
      for (const std::string& material : materials) bytes += by_name.at(material).bytes;
      constexpr std::size_t kMostNamed = 6;
      const auto named = std::span(materials).first(std::min(materials.size(), kMostNamed));
      print(fmt::format("  {} men  {:>12}  {:<12}{:>10}  {}{}{}\n", men, counted(materials.size(), "table ", "tables"),
                        fmt::to_string(fmt::join(metrics, ",")), generator::size_text(bytes),
                        is_partial ? "partial: " : "", fmt::join(named, " "),
                        named.size() < materials.size() ? " ..." : ""));
    }
  }
}

}  // namespace

ExitStatus run_stats(const Settings& settings, const std::string& material_text) {
  const Material material = settings.material(material_text);
  probe::TableStore store(settings.folders(), probe::BlockCache::kLeastBytes);
  const analysis::TableSummary summary = analysis::summarise_table(store, settings.rules(), settings.board(), material);
  if (probe::is_file_fault(summary.dtw_failure.fault)) throw store.error_for(summary.dtw_failure);
  if (settings.json) {
    print_json(to_json(summary));
  } else {
    print(to_text(summary));
  }
  return ExitStatus::kDone;
}

ExitStatus run_folder_stats(const Settings& settings) {
  const std::filesystem::path folder = settings.folder();
  const generator::FolderScope scope = settings.scope();
  ExitStatus status = ExitStatus::kDone;
  const auto report = [&](const probe::FileError& error) {
    complain(with_advice(settings, error));
    status = ExitStatus::kNotDone;
  };
  Contents contents;
  for (const auto& [table, stored] : generator::stored_tables(scope, report))
    contents[{table.rules, table.board}][table.material.men()][table.material.name()] = stored;
  std::vector<probe::ProofFile> proofs = generator::stored_proofs(scope, report);
  const std::vector<analysis::ProofParts> parts = analysis::take_parts(proofs);

  if (settings.json) {
    print_as_json(folder, contents, proofs, parts);
    return status;
  }
  if (contents.empty() && proofs.empty() && parts.empty())
    print(fmt::format("{} holds no such tables{}; build some with: antibase generate --men 3{}\n", folder.string(),
                      syzygy_note(settings), settings.folder_argument()));
  for (const auto& [game, by_men] : contents) {
    print(fmt::format("{}, board {}\n", game.first->name, data::board_name(game.second)));
    print_tables(by_men);
  }
  print_proofs(proofs);
  for (const analysis::ProofParts& one : parts) {
    print(fmt::format("{}, {} of a proof, {}  {}\n", one.root.rules().name, counted(one.paths.size(), "part", "parts"),
                      generator::size_text(one.bytes), to_fen(one.root)));
  }
  return status;
}

}  // namespace antibase::app
