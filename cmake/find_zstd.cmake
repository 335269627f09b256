# Defines antibase::zstd. Not every system's zstd comes with a CMake package.
if(NOT TARGET antibase::zstd)
  find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
  find_library(ZSTD_LIBRARY zstd REQUIRED)
  add_library(antibase::zstd UNKNOWN IMPORTED GLOBAL)
  set_target_properties(antibase::zstd PROPERTIES
    IMPORTED_LOCATION ${ZSTD_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${ZSTD_INCLUDE_DIR})
endif()
