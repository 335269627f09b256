#!/usr/bin/env python3
"""Loads `antibase serve` with probes and malformed requests from many clients, and watches its answers and memory."""

import argparse
import json
import random
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path


def random_fen(chooser: random.Random) -> str:
    squares = ["1"] * 64
    for letters in ("KQRBNP", "kqrbnp", "KQRBNPkqrbnp"):
        squares[chooser.randrange(8, 56)] = chooser.choice(letters)
    rows = ["".join(squares[start:start + 8]) for start in range(0, 64, 8)]
    placement = "/".join(rows)
    for length in range(8, 1, -1):
        placement = placement.replace("1" * length, str(length))
    return f"{placement}_{chooser.choice('wb')}_-_-_{chooser.randrange(100)}_1"


def exchange(port: int, request: bytes) -> bytes:
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(request)
        return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def damaged(request: bytes, chooser: random.Random) -> bytes:
    place = chooser.randrange(len(request) - 4)
    insertion = chooser.choice([chooser.randbytes(chooser.randrange(1, 40)), b"%", b"\r\n", b"*", b"8" * 9000,
                                b"\r\nContent-Length: 99999999999\r\n", b"\r\nRange: bytes=5-1,0-\r\n"])
    return request[:place] + insertion + request[place + chooser.randrange(4):] + b"\r\n\r\n"


def client(port: int, answers: dict[str, bytes], seed: int, end: float, counts: Counter[str]) -> None:
    chooser = random.Random(seed)
    fens = list(answers)
    while time.monotonic() < end:
        fen = chooser.choice(fens)
        request = f"GET /antichess?fen={fen} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        malformed = chooser.random() < 0.3
        try:
            reply = exchange(port, damaged(request, chooser) if malformed else request)
        except OSError:
            reply = b""
        right = reply.endswith(b"\r\n\r\n" + answers[fen])
        counts["malformed" if malformed else "right" if right else "wrong"] += 1


def resident_mebibytes(process: int) -> float:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return int(next(line for line in lines if line.startswith("VmRSS")).split()[1]) / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of antibase")
    parser.add_argument("folder", help="where the tables to three men are, or are to be built")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--clients", type=int, default=16)
    options = parser.parse_args()
    program = [options.program, "--dir", options.folder, "--json"]

    subprocess.run([*program, "generate", "--men", "3"], check=True, capture_output=True)
    chooser = random.Random(0)
    fens = [random_fen(chooser) for _ in range(5000)]
    probed = subprocess.run([*program, "probe", "-"], input="\n".join(fens).encode(), check=True, capture_output=True)
    answers = dict(zip(fens, probed.stdout.splitlines(), strict=True))

    with subprocess.Popen([*program, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        port = int(json.loads(server.stdout.readline())["address"].rstrip("/").rsplit(":", 1)[1])
        end = time.monotonic() + options.seconds
        counts: list[Counter[str]] = [Counter() for _ in range(options.clients)]
        clients = [threading.Thread(target=client, args=(port, answers, seed, end, own))
                   for seed, own in enumerate(counts)]
        for thread in clients:
            thread.start()
        for step in range(1, 7):
            time.sleep(options.seconds / 6)
            print(f"{step * options.seconds / 6:5.0f} s  {resident_mebibytes(server.pid):6.1f} MiB", flush=True)
        for thread in clients:
            thread.join()
        server.terminate()
    total: Counter[str] = sum(counts, Counter())
    print(f"{total['right']} right answers, {total['wrong']} wrong or missing, {total['malformed']} malformed requests")
    return 0 if total["right"] > 0 and total["wrong"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
