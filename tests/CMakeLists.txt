if(ANTIBASE_GOOGLETEST_SOURCE)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${ANTIBASE_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE -O0 -w)
  target_compile_options(gtest_main PRIVATE -O0 -w)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

add_library(antibase_test_folders STATIC support/folder.cpp support/forgery.cpp support/random_tables.cpp)
target_link_libraries(antibase_test_folders PUBLIC antibase_generator PRIVATE antibase::zstd)

add_library(antibase_test_support STATIC support/testing.cpp)
target_compile_definitions(antibase_test_support PRIVATE ANTIBASE_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(antibase_test_support PUBLIC antibase_test_folders GTest::gtest_main)

add_executable(antibase_tests
  core/notation_test.cpp
  core/position_text_test.cpp
  core/rules_test.cpp
  engine/book_test.cpp
  engine/evaluation_test.cpp
  engine/game_prover_test.cpp
  engine/protocol_test.cpp
  engine/prover_test.cpp
  engine/search_test.cpp
  engine/table_play_test.cpp
  generator/build_test.cpp
  generator/export_test.cpp
  generator/game_needs_test.cpp
  generator/partial_test.cpp
  generator/proof_check_test.cpp
  generator/schedule_test.cpp
  generator/stream_plan_test.cpp
  generator/stream_stops_test.cpp
  generator/stream_test.cpp
  generator/values_test.cpp
  generator/verify_test.cpp
  probe/analysis_test.cpp
  probe/block_cache_test.cpp
  probe/catalogue_test.cpp
  probe/file_system_test.cpp
  probe/files_test.cpp
  probe/formats_test.cpp
  probe/library_test.cpp
  system/atomic_file_test.cpp
  system/machine_test.cpp
  system/text_test.cpp)
target_compile_definitions(antibase_tests PRIVATE ANTIBASE_ENGINE="$<TARGET_FILE:antibase-engine>")
add_dependencies(antibase_tests antibase-engine)

if(TARGET antibase)
  find_package(nlohmann_json REQUIRED)
  target_sources(antibase_tests PRIVATE
    app/access_test.cpp
    app/answers_test.cpp
    app/book_command_test.cpp
    app/command_line_test.cpp
    app/export_command_test.cpp
    app/faults_test.cpp
    app/find_test.cpp
    app/folder_commands_test.cpp
    app/incomplete_folders_test.cpp
    app/jungle_test.cpp
    app/many_games_test.cpp
    app/match_test.cpp
    app/partial_commands_test.cpp
    app/play_test.cpp
    app/proofs_command_test.cpp
    app/proving_test.cpp
    app/public_server_test.cpp
    app/sample_test.cpp
    app/review_test.cpp
    app/saving_test.cpp
    app/server_test.cpp
    app/table_sets_test.cpp
    app/training_test.cpp
    app/tuner_test.cpp
    engine/long_proof_test.cpp
    game/game_reader_test.cpp
    game/pgn_test.cpp
    game/saves_test.cpp
    jungle/engine_test.cpp
    jungle/files_test.cpp
    jungle/rules_test.cpp
    jungle/values_test.cpp
    support/program.cpp
    support/served.cpp)
  target_compile_definitions(antibase_tests PRIVATE ANTIBASE_PROGRAM="$<TARGET_FILE:antibase>")
  add_library(antibase_jungle_trials STATIC jungle/plain_solver.cpp jungle/trials.cpp)
  target_link_libraries(antibase_jungle_trials PUBLIC antibase_jungle)
  target_link_libraries(antibase_tests PRIVATE antibase_access antibase_analysis antibase_jungle_trials
    nlohmann_json::nlohmann_json)
  add_dependencies(antibase_tests antibase antibase-tune)

  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_library(antibase_local_locks MODULE support/local_locks.cpp)
    target_compile_definitions(antibase_tests PRIVATE ANTIBASE_LOCAL_LOCKS="$<TARGET_FILE:antibase_local_locks>")
    add_dependencies(antibase_tests antibase_local_locks)
  endif()

  # Without libFuzzer these are only compiled, which keeps them from going stale.
  foreach(name fen proof save table)
    if(ANTIBASE_FUZZERS)
      add_executable(${name}_fuzzer fuzz/${name}_fuzzer.cpp)
      target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    else()
      add_library(${name}_fuzzer OBJECT fuzz/${name}_fuzzer.cpp)
      target_compile_options(${name}_fuzzer PRIVATE -O0)
    endif()
    target_link_libraries(${name}_fuzzer PRIVATE antibase_engine antibase_game antibase_test_folders)
  endforeach()
  target_compile_definitions(table_fuzzer PRIVATE ANTIBASE_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
antibase_join_by_folder(antibase_tests)

# These stand alone so that ThreadSanitizer need not build the rest.
add_executable(antibase_thread_tests threads/team_test.cpp threads/threads_test.cpp)
if(TARGET antibase_jungle)
  target_sources(antibase_thread_tests PRIVATE threads/jungle_test.cpp)
  target_link_libraries(antibase_thread_tests PRIVATE antibase_jungle)
endif()
antibase_join_by_folder(antibase_thread_tests)

foreach(program antibase_tests antibase_thread_tests)
  target_link_libraries(${program} PRIVATE antibase_engine antibase_test_support)
  # Optimising the tests' own code takes longer than running it.
  target_compile_options(${program} PRIVATE -O0)
  if(MINGW)
    target_compile_options(${program} PRIVATE -Wa,-mbig-obj)
  endif()
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endforeach()
