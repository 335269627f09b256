add_library(antibase_core OBJECT
  attacks.cpp
  board.cpp
  dead_position.cpp
  fen.cpp
  illegal_move.cpp
  input_error.cpp
  legal_moves.cpp
  material.cpp
  notation.cpp
  outcome.cpp
  position.cpp
  position_text.cpp
  random_layout.cpp
  random_position.cpp
  rules.cpp
  words.cpp)
target_include_directories(antibase_core PUBLIC ${PROJECT_SOURCE_DIR})
# Joined, the move generator is inlined less and is slower.
if(ANTIBASE_SANITIZE)
  antibase_join_by_folder(antibase_core)
endif()
