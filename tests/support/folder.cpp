#include "tests/support/folder.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/fen.h"

namespace antibase {

namespace fs = std::filesystem;

TableId table_named(std::string_view material, std::string_view rules, std::string_view board) {
  return table_of(rules_named(rules), parse_board(board), Material::parse(material));
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  // Some file systems wait for the disk when a file is cut and written again.
  fs::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
}

Folder::Folder() {
  std::string name = fs::temp_directory_path() / "antibase-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

BuildRequest Folder::request(std::vector<TableId> tables) const {
  return {.folder = path_, .tables = std::move(tables), .threads = 2, .memory_bytes = std::uint64_t{4} << 30};
}

void Folder::build(std::vector<TableId> tables, MetricSet metrics) const {
  BuildRequest wanted = request(std::move(tables));
  wanted.metrics = metrics;
  antibase::build(make_plan(wanted), *supported_kernels().front());
}

std::map<std::string, std::uint64_t> Folder::contents() const {
  std::map<std::string, std::uint64_t> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
    if (entry.is_directory()) continue;
    const std::string bytes = read_file(entry.path());
    files[entry.path().lexically_relative(path_)] = checksum(Bytes(bytes.begin(), bytes.end()));
  }
  return files;
}

}  // namespace antibase
