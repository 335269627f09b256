// Paths as text, which is UTF-8 on every system.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace antibase::system {

// What joins a list of folders, as in the PATH.
#ifdef _WIN32
inline constexpr std::string_view kFolderSeparator = ";";
#else
inline constexpr std::string_view kFolderSeparator = ":";
#endif

inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

}  // namespace antibase::system
