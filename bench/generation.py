#!/usr/bin/env python3
"""Measures whole runs of `antibase generate` and `antibase export`, beside Syzygy's generator.

Every ratio comes from runs made one after the other. The peer must be built already. Syzygy's folder keeps the
tables that its runs need; those that it lacks are built first, which takes a few minutes from nothing.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# By name: the men, the options that choose the tables, and how many are drawn. Syzygy needs hours for all that a table
# of five men with pawns leads to.
SAMPLES = {"4 men": (4, (), 16), "5 men, no pawns": (5, ("--pawnless",), 5)}
EXPORTED_SAMPLES = {4: 20, 5: 5}  # how many tables are drawn, by their men
LARGE_TABLE = "KRBvKN"
BASIC = ("wdl", "dtz")
ALL = ("wdl", "dtz", "dtw")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float


def timed(command: Sequence[str | Path], folder: Path | None = None, **environment: str) -> Run:
    with tempfile.NamedTemporaryFile("r") as peak:
        # A process started from here would inherit this one's peak memory, so GNU time measures that.
        start = time.perf_counter()
        status = subprocess.call(["time", "-f", "%M", "-o", peak.name, *command], cwd=folder,
                                 env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"this failed: {' '.join(map(str, command))}")
        return Run(seconds, int(peak.read()) / 1024)


def median_run(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def output_of(command: Sequence[str | Path]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@dataclass(frozen=True)
class Antibase:
    program: Path
    folder: Path

    def command(self, what: Sequence[str], metrics: Sequence[str], threads: int) -> list[str | Path]:
        return [self.program, "generate", *what, "--dir", self.folder, "--metrics", ",".join(metrics),
                "--threads", str(threads)]

    def files(self, material: str, metrics: Sequence[str]) -> list[Path]:
        return [self.folder / "antichess" / "plain" / f"{material}.{metric}" for metric in metrics]

    def plan(self, what: Sequence[str], metrics: Sequence[str], threads: int) -> Any:
        return json.loads(output_of([*self.command(what, metrics, threads), "--dry-run", "--json"]))

    def remove(self, material: str, metrics: Sequence[str]) -> None:
        """Leaves all that the table needs, and not the table."""
        below = [table["material"] for table in self.plan([material], metrics, 1)["tables"][:-1] if table["missing"]]
        if below:
            output_of(self.command(below, metrics, os.cpu_count() or 1))
        for file in self.files(material, metrics):
            file.unlink(missing_ok=True)

    def tables_of(self, men: int, choice: Sequence[str]) -> list[str]:
        tables = self.plan(["--men", str(men), *choice], BASIC, 1)["tables"]
        return sorted(table["material"] for table in tables if len(table["material"]) == men + 1)

    def size(self, material: str, metrics: Sequence[str]) -> int:
        return sum(file.stat().st_size for file in self.files(material, metrics))

    def rebuild(self, material: str, metrics: Sequence[str] = BASIC, threads: int = 1) -> Run:
        self.remove(material, metrics)
        return timed(self.command([material], metrics, threads))

    def export(self, material: str, into: Path) -> Run:
        """Times the table alone, with those below it already exported."""
        command: list[str | Path] = [self.program, "export", material, "--syzygy", "--dir", self.folder, "--to", into]
        output_of(command)
        for file in into.glob(f"{material}.gtb[wz]"):
            file.unlink()
        return timed([*command, "--threads", "1"])

    def build_all(self, metrics: Sequence[str], threads: int,
                  what: Sequence[str] = ("--men", "4")) -> tuple[Run, dict[str, int]]:
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            run = timed(Antibase(self.program, Path(scratch)).command(what, metrics, threads))
            return run, {m: sum(file.stat().st_size for file in Path(scratch).rglob(f"*.{m}")) for m in metrics}


@dataclass(frozen=True)
class Syzygy:
    programs: Path
    folder: Path

    def run(self, material: str, into: Path, *options: str) -> Run:
        program = self.programs / ("gtbgenp" if "P" in material else "gtbgen")
        return timed([program, "-t", "1", *options, material], into, GTBPATH=str(self.folder))

    def measure(self, material: str, below: Sequence[str]) -> tuple[Run, Run, int]:
        """Returns a whole run, one that only solves, and the bytes written."""
        for table in below:
            if not (self.folder / f"{table}.gtbw").exists():
                self.run(table, self.folder, "-w")
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            scratch = Path(name)
            solving, whole = self.run(material, scratch, "-g"), self.run(material, scratch)
            return whole, solving, sum(file.stat().st_size for file in scratch.glob("*.gtb[wz]"))


def solving_seconds(options: argparse.Namespace, material: str) -> float:
    report = output_of([options.bench_solve, options.tables, material, "--benchmark_format=json"])
    return float(json.loads(report)["benchmarks"][0]["real_time"]) / 1000


def show(name: str, figures: Sequence[float]) -> None:
    pairs = zip(figures[::2], figures[1::2])
    print(f"{name:16}" + " |".join(f"{a:11.5g} {b:10.4g} {a / b:7.2f}" for a, b in pairs), flush=True)


def beside_syzygy(ours: Antibase, options: argparse.Namespace) -> None:
    peer = Syzygy(options.syzygy, options.syzygy_tables)
    peer.folder.mkdir(parents=True, exist_ok=True)
    print("Each group has Syzygy's figure, ours, and the ratio: seconds against our default build, with dtw;")
    print("seconds against wdl and dtz alone; seconds solving; bytes of wdl and dtz; peak MiB")

    for name, (men, choice, drawn) in SAMPLES.items():
        rows = []
        for material in random.Random(options.seed).sample(ours.tables_of(men, choice), drawn):
            *below, own = (table["material"] for table in ours.plan([material], BASIC, 1)["tables"])
            whole, solving, size = peer.measure(own, below)
            default = median_run([ours.rebuild(own, ALL) for _ in range(3)])
            run = median_run([ours.rebuild(own) for _ in range(3)])
            rows.append([whole.seconds, default.seconds, whole.seconds, run.seconds,
                         solving.seconds, solving_seconds(options, own), size, ours.size(own, BASIC)])
            show(own, [*rows[-1], whole.peak_mib, run.peak_mib])
        show(name, [sum(column) for column in zip(*rows)])


def probe_seconds(options: argparse.Namespace, material: str, folders: Sequence[Path]) -> list[float]:
    """Times Syzygy's prober on the file in each folder."""
    command = [options.build / "bench" / "bench_syzygy_probe", options.syzygy_library, material]
    lines = [subprocess.run(command, env=os.environ | {"GTBPATH": str(folder)}, check=True, capture_output=True,
                            text=True).stdout.splitlines()[-1].split() for folder in folders]
    if len({digest for _, digest in lines}) > 1:
        sys.exit(f"the files of {material} disagree")
    return [float(seconds) for seconds, _ in lines]


def exporting(ours: Antibase, options: argparse.Namespace) -> None:
    """Syzygy's generator reads the tables below from our export, since it would need many hours to build them."""
    peer = Syzygy(options.syzygy, options.exported)
    print("Each group has Syzygy's figure, ours, and the ratio: seconds against a default build and an export;")
    print("the same after wdl and dtz alone; bytes of wdl; bytes of dtz; microseconds of a probe by Syzygy's code")
    rows = []
    for men, drawn in EXPORTED_SAMPLES.items():
        for material in random.Random(options.seed).sample(ours.tables_of(men, ()), drawn):
            default, basic = ours.rebuild(material, ALL).seconds, ours.rebuild(material).seconds
            export = ours.export(material, options.exported).seconds
            with tempfile.TemporaryDirectory(dir=options.exported) as name:
                folders = (Path(name), options.exported)
                whole = peer.run(material, folders[0]).seconds
                sizes = [(folder / f"{material}.gtb{metric}").stat().st_size for metric in "wz" for folder in folders]
                probes = [1e6 * seconds for seconds in probe_seconds(options, material, folders)]
            rows.append([whole, default + export, whole, basic + export, *sizes, *probes])
            show(material, rows[-1])
        show(f"{men} men", [sum(column) for column in zip(*rows[-drawn:])])
    show("all", [sum(column) for column in zip(*rows)])


def random_sample(ours: Antibase, options: argparse.Namespace) -> None:
    tables = ours.tables_of(options.men, ["--pawnless"] if options.pawnless else [])
    metrics = options.metrics.split(",")
    runs = []
    for material in random.Random(options.seed).sample(tables, options.drawn):
        runs.append(ours.rebuild(material, metrics))
        print(f"{material:9}{runs[-1].seconds:8.2f} s{runs[-1].peak_mib:8.0f} MiB at the peak"
              f"{ours.size(material, metrics) / 2**20:9.1f} MiB of files", flush=True)
    seconds = [run.seconds for run in runs]
    print(f"{len(runs)} of {len(tables)} tables: mean {statistics.mean(seconds):.2f} s, "
          f"median {statistics.median(seconds):.2f} s, longest {max(seconds):.1f} s, "
          f"greatest peak {max(run.peak_mib for run in runs):.0f} MiB")


def compare(name: str, first: Callable[[], Run], second: Callable[[], Run], repeats: int) -> None:
    pairs = [(first().seconds, second().seconds) for _ in range(repeats)]
    ratios = [a / b for a, b in pairs]
    a, b = (statistics.median(column) for column in zip(*pairs))
    print(f"{name}: {a:.3f} s against {b:.3f} s; ratio {statistics.median(ratios):.2f} "
          f"({min(ratios):.2f} to {max(ratios):.2f})", flush=True)


def adding_dtw(ours: Antibase, _: argparse.Namespace) -> None:
    compare(f"{LARGE_TABLE}, with dtw and without",
            lambda: ours.rebuild(LARGE_TABLE, ALL), lambda: ours.rebuild(LARGE_TABLE), 3)
    compare("--men 4, with dtw and without", lambda: ours.build_all(ALL, 1)[0], lambda: ours.build_all(BASIC, 1)[0], 3)
    print("bytes of all 714 tables:", ours.build_all(ALL, 2)[1])


def two_threads(ours: Antibase, _: argparse.Namespace) -> None:
    compare(f"{LARGE_TABLE}, one thread and two",
            lambda: ours.rebuild(LARGE_TABLE), lambda: ours.rebuild(LARGE_TABLE, threads=2), 15)
    compare("--men 4, one thread and two", lambda: ours.build_all(BASIC, 1)[0], lambda: ours.build_all(BASIC, 2)[0], 3)
    compare("KRPvKN and all below it, one thread and two",
            lambda: ours.build_all(BASIC, 1, ["KRPvKN"])[0], lambda: ours.build_all(BASIC, 2, ["KRPvKN"])[0], 5)


def predicted_memory(ours: Antibase, _: argparse.Namespace) -> None:
    """Each table is built under the least cap that is accepted."""
    for material in ("KvK", "KRvBN", "KRvNP", "KQRvBN", "KRBvKN", "KBNvKN", "KRPvKN"):
        for metrics, threads in ((BASIC, 1), (ALL, 1), (ALL, 16)):
            ours.remove(material, metrics)
            cap = ours.plan([material], metrics, threads)["tables"][-1]["memory_bytes"]
            peak = timed([*ours.command([material], metrics, threads), "--memory", str(cap)]).peak_mib
            print(f"{material} {','.join(metrics)} on {threads}: cap {cap / 2**20:.0f} MiB, peak {peak:.0f} MiB, "
                  f"{peak * 2**20 / cap:.0%} of it", flush=True)


PARTS = {"syzygy": beside_syzygy, "export": exporting, "sample": random_sample,
         "dtw": adding_dtw, "threads": two_threads, "memory": predicted_memory}
NEEDS = {"syzygy": ("syzygy", "syzygy_tables"), "export": ("syzygy", "syzygy_library", "exported")}


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--build", type=path, default="build", help="a build with ANTIBASE_BENCHMARKS on")
    parser.add_argument("--tables", type=path, required=True, help="a scratch folder for Antibase's tables")
    parser.add_argument("--syzygy", type=path, help="the folder that has gtbgen and gtbgenp")
    parser.add_argument("--syzygy-tables", type=path, help="a folder for Syzygy's tables")
    parser.add_argument("--syzygy-library", type=path, help="for export: Syzygy's prober, as a shared object")
    parser.add_argument("--exported", type=path, help="for export: a folder for the exported tables")
    parser.add_argument("--seed", type=int, default=1, help="draws the tables that are timed")
    parser.add_argument("--men", type=int, default=5, help="for sample: the men of its tables")
    parser.add_argument("--pawnless", action="store_true", help="for sample: only tables with no pawn")
    parser.add_argument("--drawn", type=int, default=30, help="for sample: how many tables")
    parser.add_argument("--metrics", default=",".join(ALL), help="for sample: which to build")
    options = parser.parse_args()
    for part in options.parts:
        for need in NEEDS.get(part, ()):
            if getattr(options, need) is None:
                parser.error(f"{part} needs --{need.replace('_', '-')}")
    options.bench_solve = options.build / "bench" / "bench_solve"
    options.tables.mkdir(parents=True, exist_ok=True)
    for part in options.parts:
        PARTS[part](Antibase(options.build / "antibase", options.tables), options)


if __name__ == "__main__":
    main()
