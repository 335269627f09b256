/* Prints a position's result and its best move: best_move FOLDER FEN */
#include <antibase.h>
#include <stdio.h>

int main(int argc, char** argv) {
  static const char* const results[] = {"loss", "blessed loss", "draw", "cursed win", "win"};
  antibase_tables* tables = NULL;
  antibase_position position;
  antibase_wdl wdl = ANTIBASE_DRAW;
  antibase_move moves[ANTIBASE_MAX_MOVES];
  size_t move_count = 0;
  antibase_error error;

  if (argc != 3) {
    fputs("usage: best_move FOLDER FEN\n", stderr);
    return 2;
  }
  antibase_status status = antibase_open(argv[1], 0, &tables, &error);
  if (status == ANTIBASE_OK) status = antibase_parse_fen(argv[2], ANTIBASE_ANTICHESS, &position, &error);
  if (status == ANTIBASE_OK) status = antibase_probe_wdl(tables, &position, &wdl, &error);
  if (status == ANTIBASE_OK) status = antibase_rank_moves(tables, &position, NULL, 0, moves, &move_count, &error);
  antibase_close(tables);

  if (status != ANTIBASE_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("%s\n", results[wdl - ANTIBASE_LOSS]);
  if (move_count > 0) printf("best move %s, dtz %d\n", moves[0].uci, (int)moves[0].dtz);
  return 0;
}
