"""Parallel text on disk: one pair a line, English, a tab, the translation."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from webapp.errors import EnfaceError


class Pair(NamedTuple):
    source: str
    target: str


def read_pairs(path: Path) -> list[Pair]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = (line.split("\t") for line in data.decode("utf-8-sig").split("\n"))
    pairs = [Pair(row[0].strip(), row[1].strip()) for row in rows if len(row) >= 2]
    if not pairs:
        raise EnfaceError(f"{path} has no line with a sentence, a tab and its translation")
    return pairs


def corpus_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Each file, or each file of a folder, by its name up to the first dot."""
    files = (
        file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    )
    return {file.name.split(".")[0]: file for file in files if file.is_file()}
