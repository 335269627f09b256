add_library(antibase_engine STATIC
  bench.cpp
  book/book.cpp
  book/book_maker.cpp
  engine.cpp
  evaluation/evaluation.cpp
  evaluation/weights.cpp
  protocols/options.cpp
  protocols/session.cpp
  protocols/uci.cpp
  protocols/xboard.cpp
  prover/claim_table.cpp
  prover/cost_network.cpp
  prover/expansion.cpp
  prover/landmarks.cpp
  prover/leaves.cpp
  prover/node_table.cpp
  prover/progress.cpp
  prover/proof_builder.cpp
  prover/proof_search.cpp
  prover/proof_writer.cpp
  prover/prover.cpp
  prover/proving_memory.cpp
  prover/safe_region.cpp
  prover/saved_work.cpp
  prover/search_team.cpp
  search/iterative_deepening.cpp
  search/game_prover.cpp
  search/hash_table.cpp
  search/move_order.cpp
  search/proof_choice.cpp
  search/search.cpp
  search/search_run.cpp
  search/table_move_choice.cpp
  search/search_tables.cpp
  search/time_budget.cpp
  search/repetition_free_win.cpp
  table_building/game_tables.cpp
  table_building/table_supply.cpp)
target_include_directories(antibase_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(antibase_engine PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(antibase_engine PUBLIC antibase_generator PRIVATE antibase::zstd)

# The hottest sources are compiled separately, so that what is inlined in them does not depend on the other files.
if(NOT ANTIBASE_SANITIZE)
  set(hot_sources prover/expansion.cpp prover/proof_search.cpp
    search/hash_table.cpp search/move_order.cpp search/search.cpp)
endif()
antibase_join_by_folder(antibase_engine ${hot_sources})

add_executable(antibase-tune
  evaluation/tuner/fitting.cpp
  evaluation/tuner/main.cpp
  evaluation/tuner/random_move_samples.cpp
  evaluation/tuner/self_play.cpp
  evaluation/tuner/training.cpp
  prover/tuner/cost_fitting.cpp
  prover/tuner/cost_samples.cpp)
antibase_join_by_folder(antibase-tune)
target_link_libraries(antibase-tune PRIVATE antibase_engine)
# A fused multiply and add rounds differently, and would give other weights on some machines.
target_compile_options(antibase-tune PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_options(antibase-tune PRIVATE -fopenmp-simd)
target_compile_options(antibase_engine PRIVATE -ffp-contract=off)
if(ANTIBASE_SANITIZE)
  # A sanitizer's checks keep a loop from being vectorised, and clang would warn of that.
  target_compile_options(antibase-tune PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()
set_target_properties(antibase-tune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
