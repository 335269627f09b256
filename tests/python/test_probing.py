import multiprocessing
import pickle
import shutil
import threading

import antibase
import chess
import chess.syzygy
import chess.variant
import numpy as np
import pytest

LONG_WIN = "8/8/8/3K4/8/8/8/5r2 b"
FOUR_MEN = "8/8/5B2/4N3/k7/8/8/1K6 w"
WDL = {"loss": -2, "blessed-loss": -1, "draw": 0, "cursed-win": 1, "win": 2}
BOARDS = {
    "antichess": chess.variant.AntichessBoard,
    "giveaway": chess.variant.GiveawayBoard,
    "suicide": chess.variant.SuicideBoard,
}


def values_of(row):
    """A game that is over has the dtz that chess.syzygy gives it."""
    wdl = WDL[row["category"]]
    return wdl, int(row["dtz"]) or wdl // 2, int(row["dtw"])


def test_fens_of_every_rule_set_and_board_have_the_values_of_the_cases(tables, cases):
    assert {"mit2002", "mit2007", "suicide"} <= {row["rules"] for row in cases}
    assert any("*" in row["board"] for row in cases) and any("U" in row["board"] for row in cases)
    for row in cases:
        probes = (tables.probe_wdl, tables.probe_dtz, tables.probe_dtw)
        assert tuple(probe(row["fen"], rules=row["rules"]) for probe in probes) == values_of(row), row


def test_boards_are_probed_by_their_own_variant(tables, folder, cases):
    rows = [row for row in cases if row["rules"] in BOARDS and row["board"] == "8/8/8/8/8/8/8/8"]
    assert rows
    for row in rows:
        board = BOARDS[row["rules"]](row["fen"])
        assert (tables.get_wdl(board), tables.get_dtz(board), tables.get_dtw(board)) == values_of(row), row
    # The side that cannot move wins, but in suicide it draws with as many men.
    blocked = "8/8/8/p7/P7/8/8/8 w"
    antibase.generate(chess.variant.SuicideBoard(blocked), folder=folder)
    assert [tables.probe_wdl(board(blocked)) for board in BOARDS.values()] == [2, 2, 0]


def test_a_boards_en_passant_right_counts(tables):
    board = chess.variant.AntichessBoard("8/8/8/8/1p6/8/P7/8 w")
    board.push_san("a4")
    assert [move.uci for move in tables.rank_moves(board)] == ["b4a3"]
    assert (tables.probe_wdl(board), tables.probe_dtw(board)) == (-2, -1)


def test_a_program_written_for_chess_syzygy_runs(folder):
    tables = antibase.Tablebase(max_fds=None, VariantBoard=chess.variant.GiveawayBoard)
    board = chess.variant.GiveawayBoard(LONG_WIN)
    assert tables.get_wdl(board) is None
    assert tables.add_directory(str(folder), load_dtz=True) == sum(path.is_file() for path in folder.rglob("*"))
    assert tables.probe_wdl(board=board) == 2
    for beyond in (FOUR_MEN, chess.STARTING_FEN, "r3k3/8/8/8/8/8/8/4K3 b q"):
        assert tables.get_dtz(chess.variant.GiveawayBoard(beyond), 7) == 7
        with pytest.raises(chess.syzygy.MissingTableError):
            tables.probe_wdl(chess.variant.GiveawayBoard(beyond))
    tables.close()
    assert tables.get_wdl(board) is None


def test_a_missing_table_is_a_key_error_that_names_it(tables):
    with pytest.raises(KeyError, match="^the table KBNvK is missing; antibase.generate") as caught:
        tables.probe_wdl(FOUR_MEN)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), antibase.MissingTableError)


def test_playing_the_first_move_wins_in_the_plies_promised(tables):
    board = chess.variant.AntichessBoard(LONG_WIN)
    assert tables.rank_moves(board)[0] == antibase.RankedMove("f1f3", 2, 32, 32, False, False)
    while moves := tables.rank_moves(board):
        assert {move.uci for move in moves} == {move.uci() for move in board.legal_moves}
        board.push_uci(moves[0].uci)
    assert (len(board.move_stack), board.result()) == (32, "0-1")


def test_ranking_knows_the_clock_and_the_history(tables):
    assert tables.rank_moves(LONG_WIN + " - - 80 1")[0].wdl == 1
    moves = "f1f3 d5d6 f3f1 d6d5 f1f3 d5d6 f3f1".split()
    board = chess.variant.AntichessBoard(LONG_WIN)
    for move in moves:
        board.push_uci(move)
    for position in (board, f"{LONG_WIN} moves {' '.join(moves)}"):
        assert tables.rank_moves(position)[0][::5] == ("d6d5", True)
    assert len(board.move_stack) == len(moves)
    board.push(chess.Move.null())
    assert not any(move.drawn_by_repetition for move in tables.rank_moves(board))


@pytest.mark.parametrize("name, value, wdl, category",
                         [("turn", chess.WHITE, -2, "loss"), ("halfmove_clock", 90, 1, "draw")])
def test_a_board_that_was_edited_after_its_moves_is_taken_as_it_stands(tables, folder, name, value, wdl, category):
    board = chess.variant.AntichessBoard(LONG_WIN)
    board.push_uci("f1f3")
    board.push_uci("d5d6")
    setattr(board, name, value)
    assert tables.rank_moves(board)[0].wdl == wdl
    assert antibase.prove(board, folder=folder).category == category


def test_a_line_of_epd_may_name_its_rules(tables):
    line = '8/8/8/8/p7/8/P7/8 w - - bm a3; variant "suicide";'
    assert (tables.probe_wdl(line), tables.rank_moves(line)[0].wdl) == (0, 0)
    assert tables.probe_wdl(line, rules="antichess") == -2


def test_the_tables_can_be_sent_to_another_process(tables):
    assert pickle.loads(pickle.dumps(tables)).probe_dtw(LONG_WIN) == 32


def test_a_batch_has_the_values_of_the_cases(tables, cases):
    packed = np.concatenate([antibase.pack([row["fen"]], rules=row["rules"]) for row in cases])
    batches = (tables.probe_wdl_batch, tables.probe_dtz_batch, tables.probe_dtw_batch)
    expected = np.array([values_of(row) for row in cases])
    assert np.array_equal(np.stack([batch(packed) for batch in batches], axis=1), expected)
    # It may be long, have any shape, and lie anywhere in memory.
    assert np.array_equal(tables.probe_dtz_batch(np.tile(packed, (9, 1)).T[::-2]), np.tile(expected[::-2, 1:2], 9))


def test_a_batch_takes_boards_and_fens_and_names_the_one_that_fails(tables):
    mixed = [LONG_WIN, chess.variant.AntichessBoard(LONG_WIN), FOUR_MEN]
    assert tables.probe_dtz_batch(iter(mixed), -999).tolist() == [32, 32, -999]
    assert tables.probe_wdl_batch(np.array([LONG_WIN])).tolist() == [2]
    assert tables.probe_wdl_batch([]).size == 0
    with pytest.raises(antibase.MissingTableError, match="position 5002: the table KBNvK"):
        tables.probe_wdl_batch([LONG_WIN] * 5000 + mixed)
    with pytest.raises(ValueError, match="position 1: "):
        tables.probe_wdl_batch([LONG_WIN, "8/8 w"], 0)
    overlapping = antibase.pack([LONG_WIN])
    overlapping["queens"] = overlapping["kings"]
    with pytest.raises(ValueError, match="position 0: "):
        tables.probe_wdl_batch(overlapping, 0)


def test_closing_the_tables_under_a_batch_ends_only_that_batch(tables):
    packed = np.tile(antibase.pack([LONG_WIN]), 20_000)
    results = []
    threads = [threading.Thread(target=lambda: results.append(tables.probe_dtz_batch(packed, 0))) for _ in range(4)]
    for thread in threads:
        thread.start()
    tables.close()
    for thread in threads:
        thread.join()
    assert len(results) == 4 and set(np.concatenate(results).tolist()) <= {0, 32}


def spoilt(name, value):
    board = chess.variant.AntichessBoard(LONG_WIN)
    setattr(board, name, value)
    return board


@pytest.mark.parametrize("position, rules, error, cause", [
    ("8/8/8 w", None, ValueError, "rank"),
    ("", None, ValueError, "empty"),
    (LONG_WIN + "\0 moves Rf3", None, ValueError, "NUL|x00"),
    ("\ud800", None, ValueError, "surrogate"),
    (LONG_WIN, "atomic", ValueError, "unknown rule set"),
    (LONG_WIN, 7, TypeError, "str"),
    (LONG_WIN, "mit2007", ValueError, "king"),
    (LONG_WIN.encode(), None, TypeError, "not bytes"),
    (None, None, TypeError, "not NoneType"),
    (chess.BaseBoard(), None, TypeError, "BaseBoard"),
    (chess.variant.AntichessBoard("P7/8/8/8/8/8/8/7k w"), None, ValueError, "pawn"),
    (spoilt("kings", -1), None, ValueError, "kings"),
    (spoilt("halfmove_clock", 1 << 40), None, ValueError, "halfmove_clock"),
])
def test_bad_input_raises_an_error_that_names_the_cause(tables, position, rules, error, cause):
    for call in (tables.probe_wdl, tables.get_dtz, tables.rank_moves, antibase.prove):
        with pytest.raises(error, match=cause):
            call(position, rules=rules)


@pytest.mark.parametrize("board, cause", [
    (chess.Board(), "AntichessBoard"),
    (chess.variant.AtomicBoard("8/8/8/3K4/8/8/8/5k2 w"), "AntichessBoard"),
    (chess.variant.GiveawayBoard("1rk5/8/8/8/8/8/8/7K b b", chess960=True), "Chess960"),
])
def test_a_board_of_another_game_is_beyond_the_tables_as_in_chess_syzygy(tables, board, cause):
    assert (tables.get_wdl(board), tables.get_dtz(board, 7)) == (None, 7)
    assert tables.probe_wdl_batch([board, LONG_WIN], 7).tolist() == [7, 2]
    with pytest.raises(chess.syzygy.MissingTableError, match=cause):
        tables.probe_dtz(board)
    for call in (tables.rank_moves, antibase.prove):
        with pytest.raises(ValueError, match=cause):
            call(board)


@pytest.mark.parametrize("board", [
    chess.variant.AntichessBoard("8/8/8/8/8/8/8/K7 b"),
    chess.variant.AntichessBoard("8/8/8/p7/P7/8/8/8 w"),
    chess.variant.SuicideBoard("8/8/8/p7/P7/8/8/8 w"),
    chess.variant.SuicideBoard("8/8/8/p7/P7/P7/8/8 w"),
])
def test_a_finished_game_has_the_dtz_that_chess_syzygy_gives(tables, folder, board):
    antibase.generate("PPvP", rules=board.uci_variant, folder=folder, metrics="wdl,dtz")
    theirs = chess.syzygy.Tablebase(VariantBoard=type(board)).probe_dtz(board)
    assert (tables.probe_dtz(board), tables.probe_dtz_batch([board])[0]) == (theirs, theirs)


def test_a_packed_fen_has_the_rules_that_the_fen_itself_would(folder):
    blocked = "8/8/p7/8/P7/8/8/8 w"
    fens = [blocked, *(f"{blocked} - - variant {name};" for name in ("antichess", "giveaway"))]
    fens.append("r3k3/8/8/8/8/8/8/7K b q")
    antibase.generate("PvP", rules="suicide", folder=folder)
    antibase.generate("KRvK", "PvP", folder=folder, metrics="wdl")
    for rules, first in (("suicide", 0), ("antichess", -2), ("giveaway", -2)):
        tables = antibase.open_tablebase(folder, rules=rules)
        values = tables.probe_wdl_batch(antibase.pack(fens), 7).tolist()
        assert values == [tables.get_wdl(fen, 7) for fen in fens]
        assert values[:3] == [first, -2, -2]
    assert values[3] == 7


def test_a_missing_table_in_a_worker_is_caught_as_that_of_chess_syzygy(tables):
    with multiprocessing.get_context("spawn").Pool(1) as pool, pytest.raises(chess.syzygy.MissingTableError):
        pool.apply(tables.probe_wdl, (FOUR_MEN,))


def test_a_folder_of_syzygys_files_gets_a_warning(tmp_path):
    (tmp_path / "KvR.gtbw").write_bytes(b"theirs")
    with pytest.warns(RuntimeWarning, match="Syzygy's files"):
        antibase.open_tablebase(tmp_path)


def test_a_damaged_file_is_never_taken_for_a_missing_one(folder, tmp_path):
    # Its name has the separator of folders, and a byte that is not UTF-8.
    copy = tmp_path / "a:b \udce9"
    shutil.copytree(folder / "antichess" / "plain", copy / "antichess" / "plain")
    assert antibase.open_tablebase(copy).probe_wdl(LONG_WIN) == 2
    (copy / "antichess" / "plain" / "KvR.wdl").write_bytes(b"ANTIBASE")
    with pytest.raises(antibase.TableFileError, match="KvR.wdl is damaged"):
        antibase.open_tablebase(copy).get_wdl(LONG_WIN)


def test_a_folder_that_is_named_must_exist(folder, tmp_path):
    with pytest.raises(FileNotFoundError):
        antibase.open_tablebase(tmp_path / "none")
    with pytest.raises(ValueError, match="empty"):
        antibase.open_tablebase("")
    for both in ([tmp_path, folder], f"{tmp_path}:{folder}"):
        assert antibase.open_tablebase(both).probe_dtw(LONG_WIN) == 32


def test_a_full_probe_sees_tables_and_a_proof_that_is_saved_later():
    opening = "startpos moves e3 d5"
    antibase.generate(LONG_WIN, progress=False)
    with antibase.open_tablebase() as tables:
        assert tables.probe(LONG_WIN) == (2, "table", "f1f3", 32, 32, None, None, False)
        assert tables.get(opening) is None
        assert tables.get(chess.Board()) is None
        for unknown in opening, chess.Board():
            with pytest.raises(antibase.MissingTableError):
                tables.probe(unknown)

        antibase.prove(opening, save=True, progress=False)
        answer = tables.probe(opening)
        assert (answer.wdl, answer.source, answer.dtz) == (2, "proof", None)
        board = chess.variant.AntichessBoard()
        for move in "e2e3", "d7d5", answer.move:
            board.push_uci(move)
        assert tables.probe(board).wdl == -2
        assert tables.get_wdl(opening) is None
