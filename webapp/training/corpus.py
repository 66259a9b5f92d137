"""Parallel text as people save it: TSV, CSV, TMX or a manythings.org export; plain, gzip or zip."""

import gzip
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from webapp.errors import EnfaceError
from webapp.training.columns import pair_rows
from webapp.training.tmx import read_units
from webapp.translation.tables import decode, read_rows

GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
SPREADSHEET = "it is a spreadsheet or an office document: save it as CSV first"


class Pair(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True)
class CorpusFile:
    pairs: list[Pair]
    skipped: Counter[str]
    """How many rows were left out, by reason."""


def read_corpus(path: Path, source: str, target: str) -> CorpusFile:
    try:
        text = decode(unpack(path))
        is_tmx = re.match(r"\s*<[?!t].*?tmx\b", text[:2000], re.DOTALL)
        rows = (
            read_units(text, source, target)
            if is_tmx
            else pair_rows(read_rows(text), source, target)
        )
    except EnfaceError as error:
        raise EnfaceError(f"cannot use {path}: {error}") from error
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise EnfaceError(f"cannot read {path}: {error}") from error

    pairs: list[Pair] = []
    skipped: Counter[str] = Counter()
    for row in rows:
        cells = [" ".join(cell.split()) for cell in row]
        if len(cells) != 2:
            skipped["has more columns than the other rows"] += 1
        elif not all(cells):
            skipped[f"has no {target if cells[0] else source} text"] += 1
        else:
            pairs.append(Pair(*cells))
    if not pairs:
        raise EnfaceError(f"cannot use {path}: no row has both a text and its translation")
    return CorpusFile(pairs, skipped)


def unpack(path: Path) -> bytes:
    data = path.read_bytes()
    if data.startswith(OLD_OFFICE_MAGIC):
        raise EnfaceError(SPREADSHEET)
    if data.startswith(GZIP_MAGIC):
        return gzip.decompress(data)
    if not data.startswith(ZIP_MAGIC):
        return data
    with zipfile.ZipFile(path) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise EnfaceError(SPREADSHEET)
        # manythings.org adds _about.txt, and macOS adds __MACOSX and dot files.
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir()
            and not any(part.startswith(("_", ".")) for part in PurePath(member.filename).parts)
        ]
        if len(members) != 1:
            raise EnfaceError(f"a zip must hold one file of pairs, and this holds {len(members)}")
        if members[0].flag_bits & 1:
            raise EnfaceError("it is protected by a password")
        return archive.read(members[0])


def corpus_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Each file, or each file of a folder, by its name up to the first dot."""
    named: dict[str, Path] = {}
    for path in paths:
        for file in filter(Path.is_file, sorted(path.glob("[!.]*")) if path.is_dir() else [path]):
            name = file.name.split(".")[0]
            if not named.setdefault(name, file).samefile(file):
                raise EnfaceError(f"{named[name]} and {file} are both named {name}: rename one")
    return named
