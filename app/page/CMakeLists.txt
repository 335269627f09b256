# Compiles the pages into the program. The chessboard is cm-chessboard, which npm fetches into the build folder.
set(own_files address.js api.js dialogs.js dom.js explore.js fen.js icon.svg main.js setup.js words.js
  board/board.js board/overlay.js
  edit/edit.js edit/rights.js edit/tools.js
  kept/chooser.js kept/file.js kept/list.js kept/store.js
  play/clocks.js play/form.js play/games.js play/play.js
  position/live.js position/map.js position/moves.js position/panel.js position/prover.js position/solver.js
  position/statistics.js position/verdict.js
  report/report.js report/tree.js
  review/graph.js review/opener.js review/remarks.js review/review.js review/sheet.js review/tree.js
  review/variations.js
  styles/board.css styles/forms.css styles/learn.css styles/page.css styles/phone.css styles/position.css
  styles/review.css
  train/ending.js train/train.js)
set(jungle_files dom.js fen.js icon.svg words.js styles/page.css
  jungle/api.js jungle/board.js jungle/jungle.css jungle/main.js)
set(board_files assets/chessboard.css assets/pieces/standard.svg LICENSE src/Chessboard.js src/lib/Svg.js
  src/lib/Utils.js src/model/ChessboardState.js src/model/Extension.js src/model/Position.js
  src/view/ChessboardView.js src/view/PositionAnimationsQueue.js src/view/VisualMoveInput.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${own_files} ${jungle_files}
  index.html jungle/index.html missing.html package-lock.json)

set(packages ${CMAKE_CURRENT_BINARY_DIR}/npm)
file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json lock)
set(installed ${packages}/node_modules/.installed-${lock})
find_program(ANTIBASE_NPM npm DOC "The npm that fetches the page's board, or OFF to build without one")
if(ANTIBASE_NPM AND NOT EXISTS ${installed})
  file(COPY package.json package-lock.json DESTINATION ${packages})
  execute_process(COMMAND ${ANTIBASE_NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --no-update-notifier
    WORKING_DIRECTORY ${packages} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE complaint TIMEOUT 300)
  if(status EQUAL 0)
    file(TOUCH ${installed})
  endif()
endif()

set(entries "")
macro(embed path source)
  file(READ ${source} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    PageFile{\"${path}\", \"${bytes}\"sv},\n")
endmacro()

if(ANTIBASE_NPM AND EXISTS ${installed})
  embed(/ index.html)
  foreach(name IN LISTS board_files)
    embed(/vendor/${name} ${packages}/node_modules/cm-chessboard/${name})
  endforeach()
else()
  message(WARNING "npm is missing or failed, so `antibase serve` will have its API but no board. ${complaint}")
  embed(/ missing.html)
endif()
foreach(name IN LISTS own_files)
  embed(/${name} ${name})
endforeach()
set(function page_files)
configure_file(page_files.cpp.in page_files.cpp @ONLY)

set(entries "")
embed(/ jungle/index.html)
foreach(name IN LISTS jungle_files)
  embed(/${name} ${name})
endforeach()
set(function jungle_page_files)
configure_file(page_files.cpp.in jungle_page_files.cpp @ONLY)

add_library(antibase_page STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp ${CMAKE_CURRENT_BINARY_DIR}/jungle_page_files.cpp)
target_include_directories(antibase_page PRIVATE ${PROJECT_SOURCE_DIR})
