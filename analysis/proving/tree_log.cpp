#include "analysis/proving/tree_log.h"

#include <fmt/format.h>

#include <random>

#include "core/fen.h"
#include "core/input_error.h"
#include "engine/prover/saved_work.h"
#include "probe/format/fault.h"
#include "system/atomic_file.h"
#include "system/bytes.h"
#include "system/path_text.h"
#include "system/process.h"

namespace antibase::analysis {
namespace {

// Change the number when the keys or the lines come to mean something else.
constexpr std::string_view kTreeLogKind = "antibase-tree-1";

constexpr std::size_t kLineChecksumDigits = 8;
constexpr std::size_t kTreeLogChunkBytes = std::size_t{256} << 10;

system::ByteSpan bytes_of_text(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string checksum_of_line(std::string_view line) {
  return fmt::format("{:08x}", static_cast<std::uint32_t>(system::checksum(bytes_of_text(line))));
}

// As one word.
std::string own_host() { return '@' + without_spaces(system::host_name()); }

std::optional<TreeLogReader::Heading> heading_in(Words words) try {
  constexpr std::size_t kWordsBeforeFen = 4;
  if (words.size() <= kWordsBeforeFen || words[0] != kTreeLogKind) return std::nullopt;
  return TreeLogReader::Heading{parse_fen(text_of(words.subspan(kWordsBeforeFen)), rules_named(words[3])),
                                static_cast<std::uint32_t>(parse_integer(words[1]).value_or(0)), std::string(words[2])};
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

std::string tree_log_prefix(const Position& root) {
  return fmt::format("{:016x}-", root.hash() + engine::clock_of_work(root));
}

void add_log_line(std::string& text, std::string_view line) {
  text.append(checksum_of_line(line)).append(1, ' ').append(line).append(1, '\n');
}

// The file is opened afresh each time, since only then must a network file system show what others have written.
bool TreeLogReader::read(const std::function<void(Words)>& on_line) try {
  const system::File file(path_, system::File::Access::kReadNonBlocking);
  const std::uint64_t start = offset_;
  for (system::Bytes chunk; offset_ < file.size();) {
    chunk.resize(kTreeLogChunkBytes);
    const std::string_view text(reinterpret_cast<const char*>(chunk.data()), file.read_at(offset_, chunk));
    const std::size_t whole_lines = text.rfind('\n') + 1;
    if (whole_lines == 0 && text.size() < chunk.size()) break;
    offset_ += whole_lines > 0 ? whole_lines : text.size();
    for (const std::string_view line : split_words(text.substr(0, whole_lines), "\n")) take_line(line, on_line);
  }
  return offset_ > start;
} catch (const std::system_error&) {
  return false;
}

void TreeLogReader::take_line(std::string_view line, const std::function<void(Words)>& on_line) {
  const std::string_view rest = line.substr(std::min(line.size(), kLineChecksumDigits + 1));
  const std::vector<std::string_view> words = split_words(rest);
  if (words.empty() || !line.starts_with(checksum_of_line(rest))) return;
  if (heading_) {
    on_line(words);
  } else {
    heading_ = heading_in(words);
  }
}

bool TreeLogReader::is_orphaned() const {
  return heading_ && heading_->host == own_host() && !system::process_exists(heading_->process);
}

std::optional<Position> root_of_tree_log(const std::filesystem::path& path) {
  TreeLogReader reader(path);
  reader.read([](Words /*words*/) {});
  const std::optional<TreeLogReader::Heading>& heading = reader.heading();
  return heading ? std::optional(heading->root) : std::nullopt;
}

std::filesystem::path start_tree_log(const std::filesystem::path& proof_folder, const Position& root,
                                     std::string_view lines) {
  std::random_device random;
  std::filesystem::path path =
      proof_folder / fmt::format("{}{:08x}{:08x}{}", tree_log_prefix(root), random(), random(), probe::kTreeEnding);
  std::string heading;
  add_log_line(heading, fmt::format("{} {} {} {} {}", kTreeLogKind, system::process_id(), own_host(), root.rules().name,
                                    to_fen(root)));
  system::make_folder(proof_folder);
  system::AtomicFile file(path, system::real_disk());
  file.write_at(0, bytes_of_text(heading));
  file.write_at(heading.size(), bytes_of_text(lines));
  file.commit();
  return path;
}

// The file is closed each time, since only then must a network file system pass the lines on.
void append_to_tree_log(const std::filesystem::path& path, std::string_view lines) try {
  system::File(path, system::File::Access::kAppend).write(lines);
} catch (const std::system_error& error) {
  throw system::WriteError("cannot write " + system::path_text(path), error.code());
}

}  // namespace antibase::analysis
