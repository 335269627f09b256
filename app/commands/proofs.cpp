// antibase proofs
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "analysis/proving/proof_export.h"
#include "analysis/proving/proof_list.h"
#include "analysis/proving/proof_merge.h"
#include "app/commands/asked_positions.h"
#include "app/commands/job_display.h"
#include "app/output.h"
#include "app/wording/advice.h"
#include "app/wording/standing.h"
#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"
#include "generator/plan/costs.h"
#include "generator/storage/catalogue_writer.h"
#include "probe/proofs/catalogue.h"

namespace antibase::app {
namespace {

namespace fs = std::filesystem;

std::string verdict_of_claim(const Position& root, const probe::Claim& claim) {
  const std::optional<Color> winner = winner_of(root.turn(), claim.least);
  const std::string verdict = winner ? fmt::format("{} wins", color_name(*winner)) : "A draw";
  return claim.has_move() && legal_moves(root).contains(claim.move)
             ? fmt::format("{} with {}", verdict, to_san(root, claim.move))
             : verdict;
}

std::string place_of_root(const Position& root) {
  return &root.rules() == &kAntichess ? to_fen(root) : fmt::format("{} ({})", to_fen(root), root.rules().name);
}

// The names of the files, without their folders, and without the ending of a wdl file.
std::vector<std::string> short_table_names(std::span<const std::string> tables) {
  std::set<std::string> names;
  for (const fs::path path : tables)
    names.insert((path.extension() == ".wdl" ? path.stem() : path.filename()).string());
  return {names.begin(), names.end()};
}

// As in "3 table files (KvK KvR ...)".
std::string tables_in_words(std::span<const std::string> tables, std::size_t most_named) {
  if (tables.empty()) return "no tables";
  const std::vector<std::string> names = short_table_names(tables);
  return fmt::format("{} ({}{})", counted(tables.size(), "table file", "table files"),
                     fmt::join(std::span(names).first(std::min(names.size(), most_named)), " "),
                     names.size() > most_named ? " ..." : "");
}

std::string listed_proof_text(const analysis::ListedProof& proof) {
  constexpr std::size_t kMostTablesNamed = 6;
  const probe::ProofIndex& index = proof.file.index();
  return fmt::format("{}\n  {}. {}, {}, {}\n  It rests on {} and {}{}.\n", place_of_root(index.root),
                     verdict_of_claim(index.root, index.claim), proof.file.path().filename().string(),
                     counted(index.positions, "position", "positions"), generator::size_text(proof.file.bytes()),
                     tables_in_words(proof.tables, kMostTablesNamed),
                     proof.proofs.empty()
                         ? "no other proof"
                         : counted(proof.proofs.size(), "other proof or part", "other proofs or parts"),
                     proof.is_complete ? "" : ", and on something that is missing, which antibase verify names");
}

std::string listed_work_text(const Settings& settings, const analysis::ListedWork& work) {
  const analysis::ProofParts& parts = work.parts;
  std::string text = fmt::format("{}\n  {}, with {} of {}, {}.\n", place_of_root(parts.root),
                                 work.standing ? "Unfinished" : "Proved", counted(parts.paths.size(), "part", "parts"),
                                 counted(parts.positions, "position", "positions"), generator::size_text(parts.bytes));
  const std::string standing = work.standing ? standing_text(settings, *work.standing, 0) : "";
  for (const std::string_view line : split_words(standing, "\n")) text += fmt::format("  {}\n", line);
  return text;
}

Json claim_json(const Position& root, const probe::Claim& claim) {
  return {{"rules", root.rules().name},
          {"fen", to_fen(root)},
          {"category", probe::wdl_name(probe::wdl_of(claim.least))},
          {"move", claim.has_move() ? Json(to_uci(claim.move)) : Json()}};
}

Json path_list(std::span<const fs::path> paths) {
  Json list = Json::array();
  for (const fs::path& path : paths) list.push_back(path.string());
  return list;
}

Json proof_list_json(const Settings& settings, const analysis::ProofList& list) {
  Json proofs = Json::array();
  for (const analysis::ListedProof& proof : list.proofs) {
    const probe::ProofIndex& index = proof.file.index();
    Json json = claim_json(index.root, index.claim);
    json.update(Json{{"positions", index.positions},
                     {"bytes", proof.file.bytes()},
                     {"path", proof.file.path().string()},
                     {"merged", index.tables.has_value()},
                     {"tables", proof.tables},
                     {"proofs", path_list(proof.proofs)},
                     {"complete", proof.is_complete}});
    proofs.push_back(std::move(json));
  }
  Json work = Json::array();
  for (const auto& [parts, standing] : list.work) {
    work.push_back({{"rules", parts.root.rules().name},
                    {"fen", to_fen(parts.root)},
                    {"parts", path_list(parts.paths)},
                    {"positions", parts.positions},
                    {"bytes", parts.bytes},
                    {"standing", standing ? standing_json(settings, *standing) : Json()}});
  }
  return {{"proofs", proofs}, {"work", work}, {"other_work", path_list(list.other_work)}};
}

std::string merged_text(const Position& root, const analysis::MergedProof& merged) {
  std::string text =
      fmt::format("{}\n{}. The merged proof has {}.\nSaved as {} ({}).\n", place_of_root(root),
                  verdict_of_claim(root, merged.claim), counted(merged.positions, "position", "positions"),
                  merged.path.string(), generator::size_text(fs::file_size(merged.path)));
  if (merged.files_removed > 0)
    text += fmt::format("Removed {} that it replaces ({}).\n", counted(merged.files_removed, "file", "files"),
                        generator::size_text(merged.bytes_removed));
  return text + "It needs " + tables_in_words(merged.tables, SIZE_MAX) + ".\n";
}

// Answers each position. A position with no proof is reported, and does not stop a batch.
ExitStatus for_each_proof(const Settings& settings, const ProofsOptions& options,
                          const std::function<void(const AskedPosition&)>& answer) {
  return answer_each(settings, options.position, options.game, [&](const AskedPosition& asked) {
    try {
      answer(asked);
      flush_output();
      return ExitStatus::kDone;
    } catch (const analysis::NoStoredProof& error) {
      const Position& root = asked.game.back();
      complain(fmt::format(
          "{}{}; unless the rules or the tables decide it, make one with: antibase prove '{}' --rules {} --save{}",
          asked.place, error.what(), to_fen(root), root.rules().name, settings.folder_argument()));
    } catch (const analysis::ProofHasGaps& error) {
      std::vector<std::string> gaps;
      std::ranges::transform(*error.positions, std::back_inserter(gaps),
                             [](const Position& gap) { return to_fen(gap); });
      if (settings.json) {
        print_json({{"gaps", gaps}});
      } else {
        print(fmt::format("{}\n", fmt::join(gaps, "\n")));
      }
      flush_output();
      complain(
          fmt::format("{}{}; it lacks the {} printed; put the missing files back, or pipe the output to: antibase "
                      "prove - --rules {} --save{}",
                      asked.place, error.what(), counted(gaps.size(), "position", "positions"),
                      asked.game.back().rules().name, settings.folder_argument()));
    }
    return ExitStatus::kNotDone;
  });
}

}  // namespace

ExitStatus run_proofs_list(const Settings& settings) {
  JobDisplay display(settings);
  const analysis::ProofList list = analysis::list_proofs(settings.scope(), display.context());
  display.clear();
  if (settings.json) {
    print_json(proof_list_json(settings, list));
  } else if (list.proofs.empty() && list.work.empty() && list.other_work.empty()) {
    print(fmt::format("{} holds no such proofs; make some with: antibase prove POSITION --save{}\n",
                      settings.folder().string(), settings.folder_argument()));
  } else {
    for (const analysis::ListedProof& proof : list.proofs) print(listed_proof_text(proof));
    for (const analysis::ListedWork& work : list.work) print(listed_work_text(settings, work));
    for (const fs::path& path : list.other_work)
      print(path.string() + "\n  The saved work of a search, which does not name its position.\n");
  }
  return display.errors().empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
}

ExitStatus run_proofs_merge(const Settings& settings, const ProofsOptions& options) {
  const engine::ProvingMemory memory = proving_memory(options.memory_bytes, settings.threads());
  return for_each_proof(settings, options, [&](const AskedPosition& asked) {
    const Position& root = asked.game.back();
    JobDisplay display(settings);
    generator::JobContext job = display.context();
    job.cache_bytes = std::min(job.cache_bytes, memory.cache_bytes);
    const analysis::MergedProof merged =
        analysis::merge_proof(settings.scope(), {root, memory.search_bytes, options.keeps_parts}, job);
    display.clear();
    Json json = claim_json(root, merged.claim);
    json.update(Json{{"positions", merged.positions},
                     {"path", merged.path.string()},
                     {"tables", merged.tables},
                     {"files_removed", merged.files_removed},
                     {"files_kept", merged.files_kept}});
    if (settings.json) {
      print_json(json);
    } else {
      print(merged_text(root, merged));
    }
    if (merged.files_kept == 0 || options.keeps_parts) return;
    inform(fmt::format("Kept {} of its earlier files, since {}.", grouped(merged.files_kept),
                       merged.is_folder_busy ? "a prover is running in this folder; merge again when it has stopped"
                                             : "other proofs rest on them"));
  });
}

ExitStatus run_proofs_export(const Settings& settings, const ProofsOptions& options) {
  probe::ProofStore proofs(settings.folders());
  bool is_first = true;
  return for_each_proof(settings, options, [&](const AskedPosition& asked) {
    const std::string pgn = game::to_pgn(analysis::proof_as_game(proofs, asked.game, options.moves));
    for (const probe::FileError& fault : proofs.faults_for(asked.game.back())) warn_once(with_advice(settings, fault));
    if (settings.json) {
      print_json({{"pgn", pgn}});
    } else {
      print((std::exchange(is_first, false) ? "" : "\n") + pgn);
    }
  });
}

ExitStatus run_proofs_catalogue(const Settings& settings) {
  const std::vector<fs::path> paths = generator::proof_paths(settings.scope().first_folder(), probe::kProofEnding);
  std::set<fs::path> folders;
  for (const fs::path& path : paths) folders.insert(path.parent_path());
  for (const fs::path& folder : folders) {
    for (const fs::path& old : probe::proof_files_in(folder, probe::kCatalogueEnding)) fs::remove(old);
    generator::update_catalogues(folder);
  }
  if (settings.json) {
    print_json({{"proofs", paths.size()}});
  } else {
    print(fmt::format("The catalogues are up to date, for {}.\n",
                      counted(paths.size(), "file of proofs", "files of proofs")));
  }
  return ExitStatus::kDone;
}

}  // namespace antibase::app
