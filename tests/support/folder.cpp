#include "tests/support/folder.h"

#include <fstream>
#include <random>

#include "core/fen.h"
#include "probe/folder.h"

namespace antibase {

namespace fs = std::filesystem;

probe::TableId table_named(std::string_view material, std::string_view rules, std::string_view board) {
  return probe::table_of(rules_named(rules), parse_board(board), Material::parse(material));
}

std::string read_file(const fs::path& path) {
  const system::File file(path, system::File::Access::kRead);
  system::Bytes bytes(file.size());
  bytes.resize(file.read_at(0, bytes));
  return {bytes.begin(), bytes.end()};
}

void write_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  // Remove the file first, because some file systems flush to disk when a file is truncated and rewritten.
  fs::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
}

Folder::Folder() {
  std::random_device random;
  do {
    path_ = fs::temp_directory_path() / ("antibase-test-" + std::to_string(random()));
  } while (!fs::create_directory(path_));
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

generator::BuildRequest Folder::request(std::vector<probe::TableId> tables) const {
  return {.folder = path_, .tables = std::move(tables), .threads = 2, .memory_bytes = std::uint64_t{4} << 30};
}

void Folder::build(std::vector<probe::TableId> tables, probe::MetricSet metrics) const {
  generator::BuildRequest wanted = request(std::move(tables));
  wanted.metrics = metrics;
  generator::build(generator::make_plan(wanted), *generator::supported_kernels().front());
}

void Folder::copy_from(const fs::path& other, probe::MetricSet metrics) const {
  for (const fs::path& file : probe::table_files_in(other, {})) {
    if (const probe::FileId id = probe::read_header(file).id; metrics.contains(id.metric))
      write_file(path_ / id.path(), read_file(file));
  }
}

std::map<std::string, std::uint64_t> Folder::contents() const {
  std::map<std::string, std::uint64_t> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
    if (entry.is_directory()) continue;
    const std::string bytes = read_file(entry.path());
    files[entry.path().lexically_relative(path_).generic_string()] =
        system::checksum(system::Bytes(bytes.begin(), bytes.end()));
  }
  return files;
}

}  // namespace antibase
