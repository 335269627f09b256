include(${PROJECT_SOURCE_DIR}/cmake/find_zstd.cmake)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(WIN32)
  set(platform windows)
else()
  set(platform posix)
endif()

# All that the probe library needs of the system.
add_library(antibase_system_base OBJECT bytes.cpp decompressor.cpp ${platform}/file.cpp ${platform}/pages.cpp)
target_include_directories(antibase_system_base PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(antibase_system_base PRIVATE antibase::zstd)

if(NOT ANTIBASE_PROGRAMS)
  return()
endif()

find_package(Iconv)

add_library(antibase_system STATIC
  atomic_file.cpp
  child_process.cpp
  compressor.cpp
  line_reader.cpp
  machine.cpp
  on_huge_pages.cpp
  scratch_folder.cpp
  team.cpp
  text.cpp
  thread.cpp
  thread_pool.cpp
  ${platform}/child_process.cpp
  ${platform}/process.cpp
  ${platform}/text.cpp
  ${platform}/thread.cpp)
if(NOT WIN32)
  target_sources(antibase_system PRIVATE posix/ip_address.cpp posix/signal_trap.cpp posix/socket.cpp posix/terminal.cpp)
  target_link_libraries(antibase_system PRIVATE Iconv::Iconv)
endif()
target_include_directories(antibase_system PUBLIC ${PROJECT_SOURCE_DIR})
# The base is linked from the probe library, as core is.
target_link_libraries(antibase_system PUBLIC antibase_probe Threads::Threads PRIVATE antibase::zstd)
antibase_join_by_folder(antibase_system)
