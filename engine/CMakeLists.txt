find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(antibase_engine STATIC
  bench.cpp
  engine.cpp
  evaluation/evaluation.cpp
  protocols/options.cpp
  protocols/session.cpp
  protocols/uci.cpp
  protocols/xboard.cpp
  search/deepening.cpp
  search/hash_table.cpp
  search/move_order.cpp
  search/search.cpp
  search/search_run.cpp
  search/table_choice.cpp
  search/tables.cpp
  search/time_budget.cpp
  search/win_past_history.cpp)
target_include_directories(antibase_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(antibase_engine PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(antibase_engine PUBLIC antibase_probe antibase_data fmt::fmt Threads::Threads)

# Joined sources compile sooner. The search's own stay apart, so that what is inlined there does not hang on the rest.
set_target_properties(antibase_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT ANTIBASE_SANITIZE)
  set_source_files_properties(evaluation/evaluation.cpp search/hash_table.cpp search/move_order.cpp search/search.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

add_executable(antibase-tune evaluation/tuner/fitting.cpp evaluation/tuner/main.cpp evaluation/tuner/self_play.cpp)
target_link_libraries(antibase-tune PRIVATE antibase_engine)
# A fused multiply and add rounds differently, and would give other weights on some machines.
target_compile_options(antibase-tune PRIVATE -ffp-contract=off)
set_target_properties(antibase-tune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
