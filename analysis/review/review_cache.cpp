#include "analysis/review/review_cache.h"

#include <fmt/format.h>

#include <fstream>

#include "analysis/text_digest.h"
#include "core/words.h"
#include "system/atomic_file.h"
#include "system/deadline.h"
#include "system/path_text.h"

namespace antibase::analysis {
namespace {

// Raise it when the meaning of an entry changes.
constexpr int kCacheVersion = 1;

constexpr std::size_t kDigitsOfFileName = 2;

std::string key_of(std::string_view subject) { return text_digest(fmt::format("{} {}", kCacheVersion, subject)); }

}  // namespace

ReviewCache::ReviewCache(const std::filesystem::path& table_folder, double seconds,
                         std::function<void(const std::runtime_error&)> on_error)
    : folder_(table_folder / "reviews"),
      milliseconds_(system::time_of(seconds).count()),
      on_error_(std::move(on_error)) {}

// A line has the key, the milliseconds, the findings, and the digest of all that.
std::optional<std::string> ReviewCache::find(std::string_view subject) const {
  const std::string key = key_of(subject);
  std::ifstream file(folder_ / key.substr(0, kDigitsOfFileName));
  std::optional<std::string> latest;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::vector<std::string_view> fields = split_words(line);
    if (fields.size() < 3 || fields.back() != text_digest(text_of(Words(fields).first(fields.size() - 1)))) continue;
    if (parse_integer(fields[1]) >= milliseconds_) latest = text_of(Words(fields).subspan(2, fields.size() - 3));
  }
  return latest;
}

void ReviewCache::add(std::string_view subject, std::string_view findings) const try {
  if (milliseconds_ == 0) return;
  const std::string key = key_of(subject);
  const std::string entry(trimmed(fmt::format("{} {} {}", key, milliseconds_, findings)));
  system::make_folder(folder_);
  // The line ending comes first, to set the entry apart from one that was torn.
  system::File(folder_ / key.substr(0, kDigitsOfFileName), system::File::Access::kAppend)
      .write(fmt::format("\n{} {}", entry, text_digest(entry)));
} catch (const system::WriteError& error) {
  on_error_(error);
} catch (const std::system_error& error) {
  on_error_(system::WriteError("cannot write in " + system::path_text(folder_), error.code()));
}

}  // namespace antibase::analysis
