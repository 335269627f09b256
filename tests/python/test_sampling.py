import re
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import antibase
import chess
import chess.variant
import numpy as np
import pytest

LONG_WIN = "8/8/8/3K4/8/8/8/5r2 b"
FOUR_MEN = "8/8/5B2/4N3/k7/8/8/1K6 w"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    antibase.generate("KPvR", "KvK", "KvP", men=2, folder=folder, progress=False)
    return folder


def test_the_manuals_five_lines_give_arrays(small, monkeypatch):
    manual = (Path(__file__).parent.parent.parent / "docs" / "python.md").read_text()
    example = textwrap.dedent(re.search(r"## Training data\n.*?\n((    [^\n]*\n)+)", manual, re.DOTALL)[1])
    assert len(example.splitlines()) == 5
    monkeypatch.setenv("ANTIBASE_DIR", str(small))
    made = {}
    exec(example.replace("1_000_000", "1000").replace("men=4", "men=2"), made)
    assert made["positions"].shape == made["results"].shape == made["moves"].shape == (1000,)
    assert set(made["results"].tolist()) == {-2, 0, 2} and made["moves"].min() > 0


# tests/app/sample_test.cpp expects the same of the command line.
def test_a_seed_gives_the_positions_that_find_gives(small):
    for threads in (1, 3):
        drawn = antibase.sample(3, "KvR", "KvP", seed=7, folder=small, threads=threads)
        assert antibase.unpack(drawn) == [
            "8/8/8/4K3/8/8/7r/8 b - - 0 1",
            "8/8/8/K7/8/5p2/8/8 w - - 0 1",
            "K7/8/8/8/8/4p3/8/8 w - - 0 1",
        ]


def test_a_seed_that_is_not_given_is_reported(small, capsys):
    drawn = antibase.sample(50, "KvR", folder=small)
    seed = int(re.search(r"seed=(\d+)", capsys.readouterr().err)[1])
    assert np.array_equal(antibase.sample(50, "KvR", seed=seed, folder=small), drawn)
    notes = []
    antibase.sample(50, "KvR", folder=small, progress=notes.append)
    antibase.sample(50, "KvR", folder=small, progress=False)
    assert "seed=" in notes[-1].text and "seed=" not in capsys.readouterr().err


def test_each_condition_holds_of_the_sample(small):
    tables = antibase.open_tablebase(small)

    def drawn(*materials, **conditions):
        return antibase.sample(8, *materials or ["KPvR"], seed=1, folder=small, **conditions)

    def boards(*materials, **conditions):
        return [chess.variant.AntichessBoard(fen) for fen in antibase.unpack(drawn(*materials, **conditions))]

    def wins(board):
        return [move.uci for move in tables.rank_moves(board) if move.wdl > 0]

    assert set(tables.probe_wdl_batch(drawn(result=["draw", "loss"])).tolist()) <= {0, -2}
    assert set(abs(tables.probe_dtz_batch(drawn(dtz=(3, 4)))).tolist()) <= {3, 4}
    assert set(abs(tables.probe_dtw_batch(drawn(dtw=9))).tolist()) == {9}
    assert abs(tables.probe_dtw_batch(drawn(dtw=(20, None)))).min() >= 20
    assert drawn(turn=chess.BLACK)["black_to_move"].all() and not drawn(turn="white")["black_to_move"].any()
    assert not drawn("*v*", men=2, pawnless=True)["pawns"].any()
    assert all(board.piece_at(chess.H8).symbol() == "r" and board.piece_at(chess.E4) for board in boards(on="rh8,e4"))
    assert not any(any(board.generate_legal_captures()) for board in boards(no_capture=True))
    assert all(len(wins(board)) == 1 < board.legal_moves.count() for board in boards(only_move=True))
    assert all(wins(board)[0][4] != "q" for board in boards("PvR", underpromotion=True))
    zugzwangs = drawn("KvR", zugzwang=True)
    before = tables.probe_wdl_batch(zugzwangs)
    zugzwangs["black_to_move"] ^= 1
    assert (-tables.probe_wdl_batch(zugzwangs) > before).all()


def test_a_sample_warns_of_what_it_lacks(small):
    with pytest.warns(RuntimeWarning, match="which is 8064 and not 1000000"):
        assert len(set(antibase.unpack(antibase.sample(10**6, "KvR", seed=1, folder=small)))) == 2 * 64 * 63
    with pytest.warns(RuntimeWarning, match="not built"):
        antibase.sample(1, men=3, seed=1, folder=small)
    assert antibase.unpack(antibase.sample(0, seed=1, folder=small)) == []


@pytest.mark.parametrize("arguments, options, error, cause", [
    (("KvR", 5), {}, TypeError, "comes first"),
    ((10**12,), {}, ValueError, "n must be from 0 to 1000000000"),
    ((1e6,), {}, TypeError, "n must be an int"),
    ((5, ["KvR"]), {}, TypeError, "material"),
    ((5, LONG_WIN), {}, ValueError, "not a position"),
    ((5,), {"seed": -1}, ValueError, "seed"),
    ((5,), {"result": "won"}, ValueError, "unknown result"),
    ((5,), {"result": []}, ValueError, "result is empty"),
    ((5,), {"result": 2}, TypeError, "result must be a str"),
    ((5,), {"turn": "red"}, ValueError, "^turn must be white or black"),
    ((5,), {"dtz": (9, 3)}, ValueError, "the most dtz"),
    ((5,), {"dtw": "9-3"}, ValueError, "^dtw .* not a range"),
    ((5,), {"dtz": 3, "result": "draw"}, ValueError, "no result"),
    ((5, "KvR"), {"on": "Ra1"}, ValueError, "capital letter"),
    ((5, "KQvKN"), {}, antibase.MissingTableError, "KQvKN"),
    ((5,), {"rules": "losers"}, antibase.MissingTableError, "antibase.generate"),
])
def test_a_sample_that_cannot_be_drawn_says_why(small, arguments, options, error, cause):
    with pytest.raises(error, match=cause):
        antibase.sample(*arguments, folder=small, **options)


def test_a_damaged_table_is_never_left_out_of_a_sample(small, tmp_path):
    shutil.copytree(small, tmp_path / "copy")
    next((tmp_path / "copy").rglob("KvR.wdl")).write_bytes(b"not a table")
    with pytest.raises(antibase.TableFileError, match="KvR"):
        antibase.sample(5, seed=1, folder=tmp_path / "copy")


# It calls the extension itself, to see from the values that the batch has started, and that it did not finish.
def test_ctrl_c_stops_a_batch(small):
    program = textwrap.dedent(f"""
        import antibase, numpy, signal, sys, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        positions = numpy.tile(antibase.pack(["{LONG_WIN}"]), 500_000)
        values = numpy.zeros(len(positions), numpy.int16)
        def interrupt():
            while values[0] == 0:
                pass
            signal.raise_signal({int(signal.SIGINT)})
        tables = antibase.open_tablebase(sys.argv[1])._tables
        threading.Thread(target=interrupt).start()
        try:
            tables.best_move_batch(positions.view(numpy.uint8), values, None, "antichess")
        except KeyboardInterrupt:
            print(values[-1] <= 0)
    """)
    assert subprocess.run([sys.executable, "-c", program, small], capture_output=True, text=True).stdout == "True\n"


def test_unpack_undoes_pack():
    fens = ["*6*/8/1k6/2*2*2/2U2*2/6n1/1KR5/*6* b - - 17 1", "r3k3/8/8/8/4Pp2/8/8/7K b q e3 0 1"]
    packed = antibase.pack(fens)
    assert antibase.unpack(packed) == fens and antibase.unpack(packed[::-1]) == fens[::-1]
    assert antibase.unpack(packed[1]) == fens[1]
    packed["queens"][1] = packed["kings"][1]
    with pytest.raises(ValueError, match="position 1: two things"):
        antibase.unpack(packed)
    for wrong in (fens, np.zeros(3)):
        with pytest.raises(TypeError, match="antibase.pack"):
            antibase.unpack(wrong)


def test_best_moves_are_the_first_ranked_under_every_rule_set_and_board(tables, cases):
    packed = np.concatenate([antibase.pack([row["fen"]], rules=row["rules"]) for row in cases])
    ranked = [tables.rank_moves(row["fen"], rules=row["rules"]) for row in cases]
    assert antibase.uci(tables.best_move_batch(packed)).tolist() == [moves[0].uci if moves else "" for moves in ranked]


def test_best_moves_are_numbered_as_python_chess_would_at_any_clock(small):
    tables = antibase.open_tablebase(small)
    positions = antibase.sample(3000, "KPvR", "RvKP", "PvR", "PvP", seed=1, folder=small)
    positions["halfmove_clock"] = np.resize([0, 0, 80, 95, 99, 100], len(positions))
    expected = [chess.Move.from_uci(tables.rank_moves(fen)[0].uci) for fen in antibase.unpack(positions)]
    assert len({move.promotion for move in expected}) > 3
    moves = tables.best_move_batch(positions.reshape(-1, 2))
    assert moves.dtype == np.int16 and antibase.uci(moves).shape == (1500, 2)
    assert [chess.Move(move % 64, move // 64 % 64, move // 4096 or None) for move in moves.ravel().tolist()] == expected
    assert antibase.uci(moves).ravel().tolist() == [move.uci() for move in expected]


def test_best_moves_of_finished_games_and_missing_tables(small, tmp_path):
    tables = antibase.open_tablebase(small)
    mixed = [LONG_WIN, "8/8/8/8/8/8/8/K7 b", "8/8/8/8/p7/P7/8/8 w", FOUR_MEN, chess.Board()]
    assert tables.best_move_batch(mixed, -9).tolist() == [chess.F1 + 64 * chess.F3, -1, -1, -9, -9]
    with pytest.raises(antibase.MissingTableError, match="position 3: the table KBNvK"):
        tables.best_move_batch(mixed)
    antibase.generate("KvR", metrics="wdl", folder=tmp_path)
    with pytest.raises(antibase.MissingTableError, match="position 0: the dtz file"):
        antibase.open_tablebase(tmp_path).best_move_batch([LONG_WIN])


def test_uci_names_a_pass_and_refuses_what_is_no_move():
    assert antibase.uci([0, -1, chess.A7 + 64 * chess.A8 + 4096 * chess.KING]).tolist() == ["0000", "", "a7a8k"]
    with pytest.raises(ValueError, match="4097 is not"):
        antibase.uci([4097])
    with pytest.raises(TypeError, match="whole numbers"):
        antibase.uci(["e2e4"])
