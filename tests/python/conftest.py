import csv
from pathlib import Path

import antibase
import pytest


@pytest.fixture(autouse=True)
def usual_folder(tmp_path, monkeypatch):
    folder = tmp_path / "usual"
    monkeypatch.setenv("ANTIBASE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def cases():
    """The rows whose tables are quick to build. docs/development.md says where their values came from."""
    with open(Path(__file__).parent.parent / "cases" / "values.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [row for row in rows
            if len(row["material"]) - 1 + row["board"].count("S") <= (5 if row["board"].count("*") > 30 else 3)]


@pytest.fixture(scope="session")
def folder(tmp_path_factory, cases):
    folder = tmp_path_factory.mktemp("tables")
    for rules, board, material in {(row["rules"], row["board"], row["material"]) for row in cases}:
        antibase.generate(material, rules=rules, board=board, folder=folder, progress=False)
    return folder


@pytest.fixture
def tables(folder):
    with antibase.open_tablebase(folder) as tables:
        yield tables
