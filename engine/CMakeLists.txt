find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(antibase_engine STATIC
  bench.cpp
  deepening.cpp
  engine.cpp
  evaluation.cpp
  hash_table.cpp
  move_order.cpp
  protocols/options.cpp
  protocols/session.cpp
  protocols/uci.cpp
  protocols/xboard.cpp
  search.cpp
  search_run.cpp
  table_choice.cpp
  tables.cpp
  time_budget.cpp
  win_past_history.cpp)
target_include_directories(antibase_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(antibase_engine PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(antibase_engine PUBLIC antibase_probe antibase_data fmt::fmt Threads::Threads)

# Joined sources compile sooner. The search's own stay apart, so that what is inlined there does not hang on the rest.
set_target_properties(antibase_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT ANTIBASE_SANITIZE)
  set_source_files_properties(evaluation.cpp hash_table.cpp move_order.cpp search.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

add_executable(antibase-tune tuning/fitting.cpp tuning/main.cpp tuning/self_play.cpp)
target_link_libraries(antibase-tune PRIVATE antibase_engine)
# A fused multiply and add rounds differently, and would give other weights on some machines.
target_compile_options(antibase-tune PRIVATE -ffp-contract=off)
set_target_properties(antibase-tune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
