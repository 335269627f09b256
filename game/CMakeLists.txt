find_package(pugixml REQUIRED)

add_library(antibase_game STATIC
  game.cpp
  referee/player.cpp
  referee/rating.cpp
  referee/referee.cpp
  referee/tournament.cpp
  referee/uci_player.cpp
  referee/xboard_player.cpp
  saves/game_reader.cpp
  saves/pgn_moves.cpp
  saves/pgn_reader.cpp
  saves/pgn_scanner.cpp
  saves/pgn_writer.cpp
  saves/save.cpp
  saves/save_file.cpp
  saves/text_save.cpp
  saves/xml_save.cpp
  game_session.cpp
  time_control.cpp
  variations.cpp)
target_include_directories(antibase_game PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(antibase_game PUBLIC antibase_system ${ANTIBASE_FMT} PRIVATE pugixml::pugixml)
antibase_join_by_folder(antibase_game)
if(ANTIBASE_SANITIZE)
  # Optimising sanitized code takes longer than the tests spend in it.
  target_compile_options(antibase_game PRIVATE -O0)
endif()
