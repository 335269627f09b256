find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(antibase
  boards.cpp
  building.cpp
  command_line.cpp
  diagram.cpp
  dump.cpp
  folder_stats.cpp
  generate.cpp
  line_reader.cpp
  main.cpp
  match.cpp
  match_entrants.cpp
  match_openings.cpp
  named_boards.cpp
  output.cpp
  perft.cpp
  probe.cpp
  probe_json.cpp
  probe_text.cpp
  progress_display.cpp
  settings.cpp
  signal_trap.cpp
  stats.cpp
  verify.cpp)
target_compile_definitions(antibase PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(antibase PRIVATE antibase_engine antibase_game antibase_generator CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(antibase PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(antibase-engine engine_main.cpp line_reader.cpp table_supply.cpp)
target_compile_definitions(antibase-engine PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(antibase-engine PRIVATE antibase_engine antibase_generator)
set_target_properties(antibase-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
