cmake_minimum_required(VERSION 3.22)
project(best_move LANGUAGES CXX)

set(ANTIBASE_URL "" CACHE STRING "Where to clone Antibase from")
include(FetchContent)
FetchContent_Declare(antibase GIT_REPOSITORY ${ANTIBASE_URL} GIT_TAG main)
FetchContent_MakeAvailable(antibase)

add_executable(best_move best_move.cpp)
target_compile_features(best_move PRIVATE cxx_std_17)
target_link_libraries(best_move PRIVATE antibase::probe)
