// The files of the page, compiled in. app/page/CMakeLists.txt writes their source.
#pragma once

#include <span>
#include <string_view>

namespace antibase::app {

struct PageFile {
  std::string_view path;  // as it is served
  std::string_view bytes;
};

std::span<const PageFile> page_files();

}  // namespace antibase::app
