cmake_minimum_required(VERSION 3.22)
project(antibase VERSION 1.0.0 DESCRIPTION "Endgame tablebases for antichess" LANGUAGES C CXX)

# Inside another project, only the probe library is built, and it needs only zstd and xxHash.
option(ANTIBASE_PROGRAMS "Build the generator and the command line" ${PROJECT_IS_TOP_LEVEL})
option(ANTIBASE_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(ANTIBASE_BENCHMARKS "Build the benchmarks" OFF)
option(ANTIBASE_FUZZERS "Link the fuzz targets with libFuzzer (needs clang)" OFF)
option(ANTIBASE_WERROR "Treat warnings as errors" OFF)
set(ANTIBASE_SANITIZE "" CACHE STRING "Sanitizers, as in address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  option(BUILD_TESTING "Build the tests" ON)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)

add_subdirectory(core)
add_subdirectory(probe)

if(ANTIBASE_PROGRAMS)
  add_subdirectory(data)
  add_subdirectory(generator)
  add_subdirectory(app)
endif()
if(ANTIBASE_PROGRAMS AND ANTIBASE_BENCHMARKS)
  add_subdirectory(bench)
endif()
