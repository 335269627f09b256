cmake_minimum_required(VERSION 3.22)
project(best_move LANGUAGES C)

find_package(antibase REQUIRED)

add_executable(best_move best_move.c)
target_link_libraries(best_move PRIVATE antibase::probe)
