list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(Threads REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(antibase_probe STATIC
  analysis.cpp
  block_cache.cpp
  bytes.cpp
  decoded_block.cpp
  dependencies.cpp
  folder.cpp
  layout.cpp
  plane_block.cpp
  prober.cpp
  table_file.cpp
  table_header.cpp
  table_id.cpp
  table_store.cpp)
target_link_libraries(antibase_probe PUBLIC antibase_core ${ZSTD_LIBRARY})
