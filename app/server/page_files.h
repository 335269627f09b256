// The files of the pages, compiled in. app/page/CMakeLists.txt writes their source.
#pragma once

#include <span>
#include <string_view>

namespace antibase::app {

struct PageFile {
  std::string_view path;  // as it is served
  std::string_view bytes;
};

// The page of antichess, and that of Dou Shou Qi.
std::span<const PageFile> page_files();
std::span<const PageFile> jungle_page_files();

}  // namespace antibase::app
