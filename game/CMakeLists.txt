find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(antibase_game STATIC
  game.cpp
  pgn_writer.cpp
  referee/child_process.cpp
  referee/player.cpp
  referee/rating.cpp
  referee/referee.cpp
  referee/tournament.cpp
  referee/uci_player.cpp
  referee/xboard_player.cpp
  time_control.cpp)
target_include_directories(antibase_game PUBLIC ${PROJECT_SOURCE_DIR})
# The probe library is where core's code is linked from.
target_link_libraries(antibase_game PUBLIC antibase_probe fmt::fmt Threads::Threads)
