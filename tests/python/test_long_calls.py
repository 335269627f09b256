import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import antibase
import chess.variant
import pytest

ROOT = Path(__file__).parent.parent.parent
LONG_WIN = "8/8/8/3K4/8/8/8/5r2 b"


def test_the_manuals_first_example_answers_with_no_tables():
    manual = (ROOT / "docs" / "python.md").read_text()
    example = textwrap.dedent(re.search(r"    import antibase\n(    .*\n)+", manual)[0])
    printed = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True, check=True).stdout
    assert printed.split() == example.rsplit("#", 1)[1].split()


def test_the_version_is_that_of_the_package():
    assert f'version = "{antibase.__version__}"' in (ROOT / "pyproject.toml").read_text()


def test_open_tables_see_what_is_built_and_nothing_is_built_twice(usual_folder):
    with antibase.open_tablebase() as tables:
        assert tables.get_wdl(LONG_WIN) is None
        assert antibase.generate("rvk", metrics="wdl, DTZ")[:2] == (1, 0)
        assert (tables.get_dtz(LONG_WIN), tables.get_dtw(LONG_WIN)) == (32, None)
        assert tables.rank_moves(LONG_WIN)[0].dtw is None
    assert antibase.default_folder() == str(usual_folder)
    assert antibase.generate("?vR", metrics=["wdl"]).skipped == 1
    assert sum(antibase.generate("KKvK", men=2)[:2]) == 22


def test_partial_tables_leave_a_spawn_unfollowed(usual_folder):
    antibase.generate("RvN", board="8/8/8/8/3S4/8/8/8", partial=True)
    assert {path.name for path in usual_folder.rglob("*v*.*")} == {"RvN.wdl", "RvN.dtz"}


@pytest.mark.parametrize("arguments, options, error, cause", [
    ((), {}, ValueError, "nothing to generate"),
    (("",), {"men": 2}, ValueError, "nothing to generate"),
    (("KXvK",), {}, ValueError, "X"),
    (("KvR",), {"rules": "mit2007"}, ValueError, "king"),
    (("KvR",), {"board": "round"}, ValueError, "unknown board"),
    (("KvR",), {"metrics": "dtm"}, ValueError, "dtm"),
    (("KvR",), {"threads": 0}, ValueError, "threads"),
    (("KvR",), {"memory": "4G"}, TypeError, "bytes"),
    (("KvR",), {"progress": "yes"}, TypeError, "progress"),
    ((), {"men": 8}, ValueError, "men"),
    (("startpos",), {}, antibase.OutOfReachError, "at most 7 men"),
    (("KRBvKN",), {"memory": 30 << 20}, antibase.OutOfReachError, "memory"),
    (("KvR",), {"folder": __file__}, OSError, "test_long_calls"),
])
def test_a_build_that_cannot_be_done_says_why(arguments, options, error, cause):
    with pytest.raises(error, match=cause):
        antibase.generate(*arguments, **options)


def test_a_build_makes_its_scratch_folder_and_leaves_it_empty(tmp_path):
    assert antibase.generate("KvR", folder=tmp_path / "tables", scratch=tmp_path / "scratch").built == 1
    assert list((tmp_path / "scratch").iterdir()) == []


# docs/findings.md has these openings.
def test_a_proof_needs_no_tables_and_is_found_again_once_saved(usual_folder):
    board = chess.variant.AntichessBoard()
    board.push_san("e3")
    board.push_san("d5")
    proof = antibase.prove(board, save=True, memory=64 << 20)
    assert (proof.category, proof.source) == ("win", "search") and proof.saved.is_relative_to(usual_folder)
    assert antibase.prove("startpos moves e3 d5").source == "proof"
    board.push_uci(proof.move)
    assert antibase.prove(board).category == "loss"


def test_a_proof_that_runs_out_of_time_is_unknown():
    proof = antibase.prove("startpos", time=0.05, threads=1)
    assert (proof.category, proof.move, proof.source) == ("unknown", None, None)
    for time, error in ((-1, ValueError), (float("nan"), ValueError), ("5", TypeError)):
        with pytest.raises(error, match="seconds"):
            antibase.prove("startpos", time=time)


def test_an_error_in_the_observer_stops_the_work():
    def observe(progress):
        if progress.share_done:
            raise LookupError(progress.text)

    with pytest.raises(LookupError, match="/2646 tables"):
        antibase.generate(men=5, metrics="wdl", threads=1, progress=observe)


@pytest.mark.parametrize("call, shown", [("generate(men=5, metrics='wdl')", "tables"), ("prove('startpos')", "nodes")])
def test_a_long_call_shows_progress_and_stops_at_ctrl_c(call, shown, usual_folder):
    program = textwrap.dedent(f"""
        import antibase, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            antibase.{call}
        except KeyboardInterrupt:
            print(antibase.prove("startpos moves e3 d6", progress=False).category)
    """)
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        assert any(shown in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0] == "win\n"
    assert not list(usual_folder.rglob("*.antibase-part"))


@pytest.mark.parametrize("call", ["tables.probe_dtz_batch([fen] * 999)", "tables.rank_moves(fen)",
                                  "antibase.prove('startpos', progress=lambda _: is_working.set())"])
def test_a_program_may_end_while_a_daemon_thread_works(call):
    program = textwrap.dedent(f"""
        import antibase, threading
        fen = "{LONG_WIN}"
        antibase.generate(fen)
        tables = antibase.open_tablebase()
        is_working = threading.Event()
        def work():
            while True:
                {call}
                is_working.set()
        threading.Thread(target=work, daemon=True).start()
        is_working.wait()
    """)
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_proof_that_cannot_be_saved_comes_with_the_error():
    with pytest.raises(OSError, match="test_long_calls.*the result is win") as caught:
        antibase.prove("startpos moves e3 d5", save=True, folder=__file__)
    assert caught.value.proof.category == "win"


def printed_by(program, **environment):
    command = [sys.executable, "-c", textwrap.dedent(program)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's cores")
def test_the_settings_of_openmp_pin_nothing():
    assert printed_by("""
        import os
        cores = os.sched_getaffinity(0)
        import antibase
        antibase.generate("KvR", threads=2)
        print(os.sched_getaffinity(0) == cores)
    """, OMP_PROC_BIND="true", OMP_PLACES="cores") == "True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the process's addresses")
def test_too_few_addresses_for_the_threads_mean_fewer_threads():
    assert printed_by("""
        import resource
        import antibase
        resource.setrlimit(resource.RLIMIT_AS, (600_000 << 10, 600_000 << 10))
        print(antibase.generate("KRvKN", threads=64).built)
    """) == "9\n"


def test_the_build_asks_for_the_nanobind_that_the_package_does():
    floor = re.search(r'"nanobind>=([\d.]+)"', (ROOT / "pyproject.toml").read_text())[1]
    assert f"find_package(nanobind {floor} " in (ROOT / "python" / "CMakeLists.txt").read_text()
