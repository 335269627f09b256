add_library(antibase_analysis STATIC
  analyst.cpp
  book_building.cpp
  dump.cpp
  explorer.cpp
  find/condition_text.cpp
  find/conditions.cpp
  find/finder.cpp
  find/placements.cpp
  find/sample_space.cpp
  find/sampler.cpp
  find/scan.cpp
  find/solution.cpp
  find/table_view.cpp
  live_analysis.cpp
  proved_result.cpp
  proving/adviser.cpp
  proving/job_choice.cpp
  proving/long_proof.cpp
  proving/proof_list.cpp
  proving/proof_merge.cpp
  proving/shared_tree.cpp
  proving/side_work.cpp
  proving/standing.cpp
  proving/tree_log.cpp
  proving/tree_view.cpp
  proving/unkept_proofs.cpp
  random_openings.cpp
  searched_answer.cpp
  table_summary.cpp
  training/exercise.cpp
  training/random_ending.cpp)
target_link_libraries(antibase_analysis PUBLIC antibase_engine)

# game/ needs pugixml, so only a build that has it gets the parts that use it.
if(TARGET antibase_game)
  target_sources(antibase_analysis PRIVATE opponent.cpp proving/proof_export.cpp
    review/annotation.cpp review/conclusions.cpp review/engine_review.cpp review/game_review.cpp
    review/many_games.cpp review/opening_report.cpp review/puzzles.cpp review/review_cache.cpp)
  target_link_libraries(antibase_analysis PUBLIC antibase_game)
endif()
antibase_join_by_folder(antibase_analysis)

# The time is spent in probes and searches, not in this code, so it is optimised less to compile faster.
if(ANTIBASE_SANITIZE)
  target_compile_options(antibase_analysis PRIVATE -O0)
else()
  target_compile_options(antibase_analysis PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
