find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

# Debian splits cpp-httplib into a header and a library. Elsewhere it is often the header alone, whose CMake package may
# ask for an OpenSSL that we do not use.
pkg_check_modules(httplib_split IMPORTED_TARGET cpp-httplib)
find_package(httplib QUIET)
if(httplib_split_FOUND AND NOT ANTIBASE_HTTPLIB_HEADER)
  set(httplib_target PkgConfig::httplib_split)
elseif(httplib_FOUND AND NOT ANTIBASE_HTTPLIB_HEADER)
  set(httplib_target httplib::httplib)
elseif(ANTIBASE_HTTPLIB_HEADER)
  cmake_path(GET ANTIBASE_HTTPLIB_HEADER PARENT_PATH httplib_folder)
  include_directories(SYSTEM ${httplib_folder})
else()
  find_path(httplib_folder httplib.h REQUIRED)
  include_directories(SYSTEM ${httplib_folder})
endif()

add_subdirectory(page)

# Who may ask the server, and how often. It is a library so that it can be tested with any address and any clock.
add_library(antibase_access STATIC server/access.cpp server/client_limits.cpp server/origins.cpp)
target_link_libraries(antibase_access PUBLIC antibase_system)
antibase_join_by_folder(antibase_access)

add_executable(antibase
  batch.cpp
  commands/analyse.cpp
  commands/annotated_games.cpp
  commands/asked_positions.cpp
  commands/boards.cpp
  commands/book.cpp
  commands/building.cpp
  commands/command_line.cpp
  commands/copy_and_remove.cpp
  commands/dump.cpp
  commands/export.cpp
  commands/find.cpp
  commands/find_options.cpp
  commands/game_list.cpp
  commands/generate.cpp
  commands/hint_file.cpp
  commands/job_display.cpp
  commands/jungle_command_line.cpp
  commands/perft.cpp
  commands/probe.cpp
  commands/proofs.cpp
  commands/prove.cpp
  commands/proving.cpp
  commands/stats.cpp
  commands/table_words.cpp
  commands/train.cpp
  commands/verify.cpp
  game_files.cpp
  jungle/folder_commands.cpp
  jungle/play.cpp
  jungle/probe.cpp
  jungle/serve.cpp
  jungle/wording.cpp
  main.cpp
  match/entrants.cpp
  match/match.cpp
  match/openings.cpp
  output.cpp
  play/keyboard.cpp
  play/play.cpp
  play/practice.cpp
  play/script.cpp
  play/terminal.cpp
  play/typed_moves.cpp
  progress_display.cpp
  server/api.cpp
  server/build_routes.cpp
  server/client_gate.cpp
  server/file_routes.cpp
  server/game_routes.cpp
  server/hosted_file.cpp
  server/hosted_game.cpp
  server/hosted_review.cpp
  server/http_server.cpp
  server/live_search.cpp
  server/proof_routes.cpp
  server/proved_positions.cpp
  server/public_searches.cpp
  server/reading_routes.cpp
  server/report_routes.cpp
  server/review_routes.cpp
  server/router.cpp
  server/search_routes.cpp
  server/serve.cpp
  server/site_guard.cpp
  server/table_routes.cpp
  server/task.cpp
  server/training_routes.cpp
  settings.cpp
  wording/advice.cpp
  wording/answer.cpp
  wording/answer_json.cpp
  wording/answer_text.cpp
  wording/diagram.cpp
  wording/exercise.cpp
  wording/found_position.cpp
  wording/hint.cpp
  wording/opening_report.cpp
  wording/public_error.cpp
  wording/puzzle.cpp
  wording/review_summary.cpp
  wording/standing.cpp
  wording/table_summary.cpp)
target_link_libraries(antibase PRIVATE antibase_access antibase_analysis antibase_jungle antibase_page CLI11::CLI11
  nlohmann_json::nlohmann_json PkgConfig::libedit ${httplib_target})
target_compile_definitions(antibase PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
set_target_properties(antibase PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
antibase_join_by_folder(antibase)

# None of this code is performance-critical, so it is optimised less to compile faster.
if(ANTIBASE_SANITIZE)
  target_compile_options(antibase PRIVATE -O0)
else()
  target_compile_options(antibase PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
