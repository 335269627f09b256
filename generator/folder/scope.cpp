#include "generator/folder/scope.h"

#include "probe/proofs/proof_format.h"

namespace antibase::generator {
namespace {

// `named` is the subfolder of the scope's own rules and board.
bool is_within(const FolderScope& scope, const std::filesystem::path& subfolder, const std::filesystem::path& named) {
  if (scope.named_rules != nullptr && subfolder.parent_path().filename() != named.parent_path().filename())
    return false;
  if (!scope.named_board || subfolder.filename() == named.filename()) return true;
  const std::optional<Board> board = probe::board_of_folder(system::path_text(subfolder.filename()));
  return board && scope.named_board->may_become(*board);
}

}  // namespace

probe::TableId FolderScope::table(Material material) const {
  probe::check_material(rules(), material);
  return probe::table_of(rules(), board(), material);
}

bool FolderScope::has_table_file(const std::filesystem::path& path) const {
  return is_within(*this, path.parent_path(), table(Material::parse("KvK")).folder());
}

bool FolderScope::has_proof_file(const std::filesystem::path& path) const {
  return is_within(*this, path.parent_path(), probe::proof_folder(rules(), board().holes));
}

}  // namespace antibase::generator
