find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

# Debian splits cpp-httplib into a header and a library. Elsewhere it is often the header alone.
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  set(httplib_target PkgConfig::httplib)
else()
  find_package(httplib REQUIRED)
  set(httplib_target httplib::httplib)
endif()

add_subdirectory(page)

add_executable(antibase
  command_line.cpp
  commands/boards.cpp
  commands/building.cpp
  commands/dump.cpp
  commands/folder_stats.cpp
  commands/generate.cpp
  commands/perft.cpp
  commands/probe.cpp
  commands/probe_json.cpp
  commands/probe_text.cpp
  commands/stats.cpp
  commands/verify.cpp
  diagram.cpp
  main.cpp
  match/entrants.cpp
  match/match.cpp
  match/openings.cpp
  named_boards.cpp
  output.cpp
  play/opponent.cpp
  play/play.cpp
  play/script.cpp
  play/terminal.cpp
  progress_display.cpp
  server/api.cpp
  server/build_routes.cpp
  server/game_routes.cpp
  server/hosted_game.cpp
  server/http_server.cpp
  server/serve.cpp
  server/table_routes.cpp
  settings.cpp
  ../system/line_reader.cpp
  ../system/signal_trap.cpp)
target_link_libraries(antibase PRIVATE antibase_game antibase_page CLI11::CLI11 nlohmann_json::nlohmann_json
  PkgConfig::libedit ${httplib_target})

# Most of the time to compile these goes on the libraries' headers, and none of their own code is hot.
set_target_properties(antibase PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 17)
if(ANTIBASE_SANITIZE)
  target_compile_options(antibase PRIVATE -O0)
else()
  target_compile_options(antibase PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

add_executable(antibase-engine engine/main.cpp engine/table_supply.cpp ../system/line_reader.cpp)

foreach(program antibase antibase-engine)
  target_compile_definitions(${program} PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${program} PRIVATE antibase_engine antibase_generator)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
