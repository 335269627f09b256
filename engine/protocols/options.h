// The engine's options, under the names that both protocols use. It checks each value, and passes it to the engine.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"

namespace antibase::engine {

struct OptionInfo {
  enum Type : std::uint8_t { kSpin, kCheck, kString };

  std::string_view name;
  Type type;
  std::string initial;
  int least = 0;
  int most = 0;
};

// Not thread-safe. The engine must outlive it.
class Options {
 public:
  Options(Engine& engine, const std::string& default_folder);

  std::vector<OptionInfo> list() const;

  // Sets an option, whose name may be in any letter case and may lack its spaces. Returns a message for the user, which
  // may be empty. Throws InputError for an unknown name or a bad value, and changes nothing. It also throws for a
  // folder that does not exist, but then keeps the new value.
  std::string set(std::string_view name, std::string_view value);

  // Handles XBoard's `memory`, which is divided between the hash table and the tables' cache. Throws InputError.
  void set_all_memory(std::string_view mebibytes);

  // Returns a message such as "found 714 tables in FOLDER".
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

  // The book that BookFile names. If it is null, OwnBook uses the built-in book.
  std::shared_ptr<const Book> book_of_file_;

  // The values of the two options, indexed by FolderOption. Both lists are used, so that neither can undo the other.
  std::array<std::optional<std::string>, 2> folder_lists_;
};

// The most bytes in a command.
inline constexpr std::size_t kLongestCommand = std::size_t{1} << 17;

// Reads a count or a time that a GUI sent, and clamps it to a sensible range. Throws InputError if it is not a number.
std::int64_t number_for(std::string_view name, std::string_view text);

}  // namespace antibase::engine
