"""Glossaries as spreadsheets save them, and the folder that holds a site's own."""

import re
from pathlib import Path

from webapp.errors import EnfaceError
from webapp.translation.glossary import LONGEST_TERM, Glossary
from webapp.translation.tables import ROWS_BEFORE_HEADINGS, decode, heading_side, read_rows

FILE_NAME = re.compile(r"([a-z]{2,3})[-_]([a-z]{2,3})\.[ct]sv", re.IGNORECASE)
# Exports put an apostrophe before what a spreadsheet would take for a formula.
FORMULA_GUARD = re.compile(r"^'(?=[-=+@'])")

Row = tuple[int, list[str]]


def read_glossary(path: Path, source: str = "en", target: str | None = None) -> dict[str, str]:
    try:
        return parse_glossary(path.read_bytes(), source, target)
    except OSError as error:
        raise EnfaceError(f"the glossary {path.name} cannot be read ({error.strerror})") from error
    except EnfaceError as error:
        raise EnfaceError(f"{path.name}: {error}") from error


def parse_glossary(data: bytes, source: str = "en", target: str | None = None) -> dict[str, str]:
    """Terms and translations: the columns that a heading row names, or else the first two."""
    rows = _filled_rows(data)
    if not rows:
        return {}
    skipped, left, right = _columns(rows, source, target)
    terms: dict[str, str] = {}
    seen: dict[str, Row] = {}
    for row, cells in rows[skipped:]:
        term, translation = (cells[index] if index < len(cells) else "" for index in (left, right))
        if not (term and translation) or (skipped and cells == rows[skipped - 1][1]):
            continue
        if max(len(term), len(translation)) > LONGEST_TERM:
            raise EnfaceError(
                f"row {row} of the glossary has a term over {LONGEST_TERM} characters long"
            )
        first_row, (first,) = seen.setdefault(term.casefold(), (row, [translation]))
        if first.casefold() != translation.casefold():
            raise EnfaceError(
                f"rows {first_row} and {row} of the glossary translate the same term "
                "differently: keep one of them"
            )
        terms[term] = translation
    return terms


def _filled_rows(data: bytes) -> list[Row]:
    try:
        table = read_rows(decode(data))
    except EnfaceError as error:
        raise EnfaceError(f"the glossary must be a CSV or TSV file, and {error}") from error
    tidy = ([FORMULA_GUARD.sub("", " ".join(cell.split())) for cell in row] for row in table)
    rows = [row for row in enumerate(tidy, 1) if any(row[1]) and not row[1][0].startswith("# ")]
    if rows and not any(sum(map(bool, cells)) > 1 for _, cells in rows):
        raise EnfaceError(
            "the glossary needs two columns, a term and its translation, "
            "with a comma, semicolon or tab between them"
        )
    return rows


def _columns(rows: list[Row], source: str, target: str | None) -> tuple[int, int, int]:
    """How many rows come before the terms, and which columns hold them."""
    for index, (_, cells) in enumerate(rows[:ROWS_BEFORE_HEADINGS]):
        sides = [heading_side(cell, source, target) for cell in cells]
        left = next((i for i, side in enumerate(sides) if side in (source, "source")), None)
        others = [i for i, side in enumerate(sides) if side and side not in (source, "source")]
        right = next((i for i in others if target is None or sides[i] in (target, "target")), None)
        if left is not None and right is not None:
            return index + 1, left, right
        if left is not None and others and index == 0 and sides[left] == source:
            raise EnfaceError(f"the glossary's headings name no column for the language {target}")
    filled = sorted({i for _, cells in rows for i, cell in enumerate(cells) if cell})
    return 0, filled[0], filled[1]


class GlossaryFolder:
    """Files named like `en-fr.csv`. One that changes is read again, with no restart."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[Path, tuple[tuple[int, int], Glossary]] = {}
        for path, source, target in self._files():
            self._glossary(path, source, target)

    def for_pair(self, source: str, target: str) -> list[Glossary]:
        return [self._glossary(*file) for file in self._files() if file[1:] == (source, target)]

    def _files(self) -> list[tuple[Path, str, str]]:
        try:
            found = [(path, FILE_NAME.fullmatch(path.name)) for path in self.folder.iterdir()]
        except OSError as error:
            raise EnfaceError(f"the glossary folder cannot be read ({error.strerror})") from error
        return sorted(
            (path, name[1].lower(), name[2].lower())
            for path, name in found
            if name and path.is_file()
        )

    def _glossary(self, path: Path, source: str, target: str) -> Glossary:
        status = path.stat()
        version = status.st_mtime_ns, status.st_size
        if path not in self._read or self._read[path][0] != version:
            self._read[path] = version, Glossary(read_glossary(path, source, target))
        return self._read[path][1]
