add_library(antibase_core OBJECT
  attacks.cpp
  board.cpp
  fen.cpp
  input_error.cpp
  legal_moves.cpp
  material.cpp
  notation.cpp
  position.cpp
  random_layout.cpp
  rules.cpp)
target_include_directories(antibase_core PUBLIC ${PROJECT_SOURCE_DIR})
