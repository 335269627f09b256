#include "generator/verify/file_check.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <string>

#include "data/embedded.h"

namespace antibase::generator {

std::optional<std::uint64_t> published_checksum(const probe::TableHeader& header) {
  const probe::FileId& file = header.id;
  if (file.table.rules != &kAntichess || file.table.board != Board{}) return std::nullopt;
  const std::span<const data::ChecksumList> lists(data::kChecksumLists);
  const auto named = std::ranges::find(lists, header.checksum_list(), &data::ChecksumList::name);
  if (named == lists.end()) return std::nullopt;
  const std::string_view list = named->text;
  const std::string start = "\n" + file.table.material.name() + "\t";
  const std::size_t line = list.find(start);
  if (line == std::string_view::npos) return std::nullopt;
  // Each metric has a column of 16 digits, or of dashes.
  constexpr std::size_t kDigits = 16;
  const std::string_view digits =
      list.substr(line + start.size() + ((kDigits + 1) * static_cast<int>(file.metric)), kDigits);
  std::uint64_t sum = 0;
  return std::from_chars(digits.data(), digits.data() + digits.size(), sum, 16).ec == std::errc() ? std::optional(sum)
                                                                                                  : std::nullopt;
}

probe::TableHeader check_file_bytes(const std::filesystem::path& path, const probe::FileId& id,
                                    probe::BlockReader& reader) {
  const probe::Numbering numbering(id.table);
  const probe::InputFile file = probe::open_to_read(path);
  const probe::TableFile table(file, path, numbering, id.metric, reader);
  const std::uint64_t values = table.find_values_checksum(file, reader);
  if (values != table.header().values_checksum) throw probe::FileError::damaged(path, "its values fail their checksum");
  if (published_checksum(table.header()).value_or(values) != values)
    throw probe::FileError::damaged(path, "its values are not the published ones");
  return table.header();
}

probe::TableHeader check_file(const std::filesystem::path& folder, const std::filesystem::path& path,
                              probe::BlockReader& reader) {
  const probe::FileId id = probe::read_header(path).id;
  if (path != folder / id.path()) throw probe::misplaced_file(path, id);
  return check_file_bytes(path, id, reader);
}

}  // namespace antibase::generator
