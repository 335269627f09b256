add_library(antibase_jungle STATIC
  engine/engine.cpp
  engine/evaluation.cpp
  material.cpp
  notation.cpp
  position.cpp
  solver/generate.cpp
  solver/kernels.cpp
  solver/links.cpp
  solver/solver.cpp
  tables/layout.cpp
  tables/reports.cpp
  tables/stand_in.cpp
  tables/table_file.cpp
  tables/tables.cpp
  tables/verify.cpp)
antibase_join_by_folder(antibase_jungle)
target_link_libraries(antibase_jungle PUBLIC antibase_system)
antibase_add_kernels(antibase_jungle solver/kernels/sweeps.cpp)
