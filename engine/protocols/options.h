// The options that a GUI may set, by the names that both protocols use.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"

namespace antibase {

struct OptionInfo {
  enum Type : std::uint8_t { kSpin, kCheck, kString };

  std::string_view name;
  Type type;
  std::string initial;
  int least = 0;
  int most = 0;
};

class Options {
 public:
  Options(Engine& engine, const std::string& default_folder);

  std::vector<OptionInfo> list() const;

  // The name may be in any letter case, and may lack its spaces. Returns what the user should be told, if anything.
  // Throws InputError for a bad value, which is not taken, and for a folder that is not there, which is.
  std::string set(std::string_view name, std::string_view value);

  // Shares it between the hash table and the tables' cache. Throws InputError.
  void set_all_memory(std::string_view mebibytes);

  // As in "found 714 tables in FOLDER".
  std::string tables_found() const;

  bool shows_wdl() const { return shows_wdl_; }

 private:
  enum FolderOption : std::uint8_t { kTablePath, kSyzygyPath };

  void set_folders(FolderOption option, std::string_view list);
  std::vector<std::filesystem::path> default_folders() const;
  std::string set_book_file(std::string_view name);
  void apply_book();

  Engine& engine_;
  std::string default_folder_;
  bool shows_wdl_ = false;
  bool uses_book_ = false;

  // BookFile's, or null for the engine's own.
  std::shared_ptr<const Book> book_of_file_;

  // TablePath's and SyzygyPath's. Both are used, so that neither can undo the other.
  std::array<std::optional<std::string>, 2> folder_lists_;
};

// The most bytes in a command.
inline constexpr std::size_t kLongestCommand = std::size_t{1} << 17;

// Reads a count or a time that a GUI sent. A number out of any sensible range is brought within it. Throws InputError.
std::int64_t number_for(std::string_view name, std::string_view text);

}  // namespace antibase
