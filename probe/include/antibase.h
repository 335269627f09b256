/* Antibase: probes endgame tables for antichess. C99; MIT licence.
 *
 * The library has no global state, prints nothing and never ends the process. Any number of threads may call any
 * function on one antibase_tables at once, except antibase_close.
 *
 * All values are for the side to move. Distances are in plies: positive for a win, negative for a loss, and 0 for a
 * draw or a finished game. */
#ifndef ANTIBASE_H
#define ANTIBASE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this header is C */
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define ANTIBASE_API __attribute__((visibility("default")))
#else
#define ANTIBASE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum antibase_status {
  ANTIBASE_OK = 0,
  ANTIBASE_MISSING_TABLE, /* or a partial one, which leaves this answer undecided */
  ANTIBASE_TOO_MANY_MEN,
  ANTIBASE_CASTLING_RIGHTS,
  ANTIBASE_ILLEGAL_POSITION, /* or a malformed FEN */
  ANTIBASE_DAMAGED_FILE,     /* or one that holds another table than its name says */
  ANTIBASE_NEWER_FORMAT,
  ANTIBASE_UNREADABLE_FILE, /* the system refused: no permission, too many open files */
  ANTIBASE_BAD_ARGUMENT,
  ANTIBASE_NO_MEMORY
} antibase_status;

/* Filled in when a call fails. Every function accepts NULL for it, which is faster: pass NULL in a search. */
typedef struct antibase_error {
  char file[128];     /* the table's file, relative to a folder; empty if no file is at fault */
  char message[1024]; /* the cause */
} antibase_error;

typedef enum antibase_rules {
  ANTIBASE_ANTICHESS = 0,
  ANTIBASE_GIVEAWAY,
  ANTIBASE_SUICIDE,
  ANTIBASE_LOSERS,
  ANTIBASE_MIT2002,
  ANTIBASE_MIT2007,
  ANTIBASE_MIT2007_BASIC
} antibase_rules;

/* A cursed win and a blessed loss are drawn by the fifty-move rule. */
typedef enum antibase_wdl {
  ANTIBASE_LOSS = -2,
  ANTIBASE_BLESSED_LOSS = -1,
  ANTIBASE_DRAW = 0,
  ANTIBASE_CURSED_WIN = 1,
  ANTIBASE_WIN = 2
} antibase_wdl;

typedef enum antibase_metric { ANTIBASE_WDL = 0, ANTIBASE_DTZ, ANTIBASE_DTW } antibase_metric;

/* Bit 0 is a1, bit 1 is b1, and bit 63 is h8. Set it all to zero, then fill in what the position has. */
typedef struct antibase_position {
  uint64_t white, black;
  uint64_t kings, queens, rooks, bishops, knights, pawns;
  uint64_t holes, upgrades, destroys, spawns;
  uint64_t castling_rooks; /* the squares of the rooks that keep their right */
  int32_t rules;           /* an antibase_rules */
  int32_t black_to_move;
  int32_t en_passant; /* the square that a pawn has just crossed, or 0; one that cannot be used is ignored */
  int32_t halfmove_clock;
} antibase_position;

typedef struct antibase_tables antibase_tables;

/* `folders` are joined by colons, or on Windows by semicolons, and searched in order. On Windows all paths are UTF-8.
 * Nothing is read until a probe needs it.
 * `cache_bytes` bounds the decoded blocks kept; 0 means 256 MiB, and the least is 1 MiB. It is taken as it fills.
 * Stored proofs may take a sixteenth as much again. */
ANTIBASE_API antibase_status antibase_open(const char* folders, size_t cache_bytes, antibase_tables** tables,
                                           antibase_error* error);

/* Accepts NULL. */
ANTIBASE_API void antibase_close(antibase_tables* tables);

/* A table that was missing, damaged or partial is not looked for again until this is called, and nor is a new proof. */
ANTIBASE_API void antibase_rescan(antibase_tables* tables);

/* Reads a FEN or a line of EPD, with * for a hole and U, D and S for the power-ups. Any moves after it, as in
 * "startpos moves e3 b5", are played. */
ANTIBASE_API antibase_status antibase_parse_fen(const char* fen, int rules, antibase_position* position,
                                                antibase_error* error);

/* The fast probe, for search. It needs only the wdl files, and answers as if the halfmove clock were 0. */
ANTIBASE_API antibase_status antibase_probe_wdl(antibase_tables* tables, const antibase_position* position,
                                                antibase_wdl* wdl, antibase_error* error);

/* The plies to the next zeroing move or the end, never rounded, and the category at the position's halfmove clock. */
ANTIBASE_API antibase_status antibase_probe_dtz(antibase_tables* tables, const antibase_position* position,
                                                antibase_wdl* category, int* dtz, antibase_error* error);

/* The plies to the end of the game, and its result, both without the fifty-move rule. */
ANTIBASE_API antibase_status antibase_probe_dtw(antibase_tables* tables, const antibase_position* position,
                                                antibase_wdl* result, int* dtw, antibase_error* error);

/* A partial table knows some wins and losses, and has upper bounds on their distances. The two functions above give
 * only exact distances, and these give the bounds too. The result is certain, and is as if the halfmove clock were 0.
 * A winner who lowers the bound with each move, or makes a zeroing move that keeps the win, stays within it. */
ANTIBASE_API antibase_status antibase_probe_dtz_at_most(antibase_tables* tables, const antibase_position* position,
                                                        antibase_wdl* wdl, int* dtz, antibase_error* error);
ANTIBASE_API antibase_status antibase_probe_dtw_at_most(antibase_tables* tables, const antibase_position* position,
                                                        antibase_wdl* result, int* dtw, antibase_error* error);

#define ANTIBASE_MAX_MOVES 256
#define ANTIBASE_NOT_STORED INT32_MIN

/* Its values are for the side that makes the move, and count the move itself. */
typedef struct antibase_move {
  char uci[8];                 /* a pass is "0000" */
  int32_t from, to;            /* both 0 for a pass */
  int32_t promotion;           /* 'q', 'r', 'b', 'n', 'k' or 0 */
  int32_t zeroing;             /* it resets the halfmove clock */
  int32_t drawn_by_repetition; /* it repeats a position a third time, or gives up a win by letting the reply do so */
  int32_t outcome;             /* an antibase_wdl, at the actual clock and with that repetition */
  int32_t dtz;
  int32_t dtw; /* ANTIBASE_NOT_STORED without the dtw files */
} antibase_move;

/* Ranks the legal moves, the best first, for the root of a search. It needs the wdl and dtz files.
 * `history` holds the game's earlier positions, in any order; those since the last zeroing move are enough.
 * `moves` must have room for ANTIBASE_MAX_MOVES. A finished game has none. */
ANTIBASE_API antibase_status antibase_rank_moves(antibase_tables* tables, const antibase_position* position,
                                                 const antibase_position* history, size_t history_size,
                                                 antibase_move* moves, size_t* move_count, antibase_error* error);

typedef enum antibase_source {
  ANTIBASE_BY_RULES = 0, /* the game is over, or neither side can win */
  ANTIBASE_BY_TABLE,
  ANTIBASE_BY_PARTIAL_TABLE,
  ANTIBASE_BY_PROOF
} antibase_source;

/* Each distance that is not known is ANTIBASE_NOT_STORED. */
typedef struct antibase_answer {
  /* A best move in UCI, or empty if there is none to play. Always playing it is sure to realise a win only if dtz
   * or dtz_at_most is known. */
  char move[8];
  int32_t category; /* an antibase_wdl, at the position's halfmove clock */
  int32_t source;   /* an antibase_source */
  int32_t dtz, dtw;
  int32_t dtz_at_most, dtw_at_most; /* upper bounds, with the signs of the distances, where those are not known */

  /* A position of the history has occurred twice, and the tables do not see whether best play must meet it again. The
   * category is then certain only if it does not. */
  int32_t may_repeat;
} antibase_answer;

/* All that the rules, the tables and the stored proofs know of a position. It looks at every move, so it also answers
 * many positions whose own table is missing, and is too slow for use inside a search. The other probes read only
 * tables. `history` holds the game's earlier positions, the oldest first; those since the last zeroing move are enough.
 * The category allows for a third repetition that has happened, or that a move at hand would bring about.
 * If the result is not known, it fails with the reason that the tables have no answer. */
ANTIBASE_API antibase_status antibase_probe(antibase_tables* tables, const antibase_position* position,
                                            const antibase_position* history, size_t history_size,
                                            antibase_answer* answer, antibase_error* error);

/* The strings last until the visitor returns. */
typedef struct antibase_file {
  const char* path; /* relative to a folder if the file is missing */
  const char* material;
  const char* board;
  int32_t rules;  /* an antibase_rules */
  int32_t metric; /* an antibase_metric */
  int32_t men;
  int32_t loaded;
  int32_t status; /* an antibase_status; if a header cannot be read, only this and the path are set */
} antibase_file;

typedef void (*antibase_file_visitor)(const antibase_file* file, void* context);

/* Visits every table file in the folders. If one of them cannot be read, it fails once it has visited the rest. */
ANTIBASE_API antibase_status antibase_list_files(antibase_tables* tables, antibase_file_visitor visit, void* context,
                                                 antibase_error* error);

/* Visits each file that is missing, partial or unusable, of those that this metric needs for any game from this
 * position. */
ANTIBASE_API antibase_status antibase_list_missing(antibase_tables* tables, const antibase_position* position,
                                                   int metric, antibase_file_visitor visit, void* context,
                                                   antibase_error* error);

/* The most men in any table for this position's rules and board, or 0. Some tables of that size may be missing.
 * It lists the folders, so call it once a game and keep the answer. */
ANTIBASE_API int antibase_most_men(antibase_tables* tables, const antibase_position* game);

/* As in "1.0.0". */
ANTIBASE_API const char* antibase_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
