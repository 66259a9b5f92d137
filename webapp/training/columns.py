"""Find which columns of a table hold the source and its translation."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from babel import Locale, localedata

from webapp.errors import EnfaceError
from webapp.translation.detection import detect_language

ROWS_BEFORE_HEADER = 10
SAMPLE_ROWS = 300
ROLE_HEADING = re.compile(r"(source|src|target|tgt|original|translation|translated|text)([ _]\w+)?")


def pair_rows(table: Sequence[list[str]], source: str, target: str) -> list[list[str]]:
    """Each row of data as [source, target], or whole where a stray delimiter has shifted it."""
    rows = [row for row in table if any(cell.strip() for cell in row)]
    if not rows:
        raise EnfaceError("it is empty")
    if max(map(len, rows)) < 2:
        raise EnfaceError("it has one column, and needs a text and its translation on each row")

    columns = None
    source_names, target_names = headings(source, target), headings(target, source)
    for number, row in enumerate(rows[:ROWS_BEFORE_HEADER]):
        found = column_named(row, source_names), column_named(row, target_names)
        has_roles = sum(bool(ROLE_HEADING.fullmatch(folded(cell))) for cell in row) >= 2
        if found[0] is not None and found[1] is not None:
            columns = found[0], found[1]
        if columns or has_roles:
            width, rows = used_width(row), rows[number + 1 :]
            break
    else:
        width = Counter(map(used_width, rows)).most_common(1)[0][0]
    columns = columns or detected_columns(rows, source, target)

    # After the pair may come optional columns, such as a note or manythings.org's credit.
    shifted_past = max(width, *(column + 1 for column in columns))
    return [
        row
        if used_width(row) > shifted_past
        else [row[column] if column < len(row) else "" for column in columns]
        for row in rows
    ]


def used_width(row: list[str]) -> int:
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().strip().lower()


def headings(language: str, other: str) -> set[str]:
    """The language's code, and its name in English and in both languages of the pair."""
    locales = (Locale(code) for code in ("en", language, other) if localedata.exists(code))
    return {language, *(folded(locale.languages.get(language, "")) for locale in locales)} - {""}


def column_named(row: list[str], names: set[str]) -> int | None:
    """A heading may add a region or a role: `en-US`, `French (Canada)`, `source_en`."""
    name = "|".join(map(re.escape, names))
    role = r"(?:source|target|text|translation)"
    heading = re.compile(rf"(?:{role}[ _:(]+)?(?:{name})(?:[-_]\w{{2,4}}| ?\(.*|[ _]{role})?\)?")
    matches = [number for number, cell in enumerate(row) if heading.fullmatch(folded(cell))]
    return matches[0] if matches else None


def detected_columns(rows: Sequence[list[str]], source: str, target: str) -> tuple[int, int]:
    sample = rows[:: max(1, len(rows) // SAMPLE_ROWS)]
    languages = []
    for column in range(max(map(len, sample), default=0)):
        cells = [row[column] for row in sample if column < len(row)]
        # manythings.org's third column is a credit, in English.
        is_credit = all(cell.startswith("CC-BY") for cell in cells)
        detected = None if is_credit else detect_language("\n".join(cells))
        languages.append(detected.language if detected else "unclear")
    # Of two columns, knowing one settles the other.
    if len(languages) == 2 and languages.count("unclear") == 1:
        other = {source: target, target: source}.get(languages[1 - languages.index("unclear")])
        languages[languages.index("unclear")] = other or "unclear"
    if languages.count(source) != 1 or languages.count(target) != 1:
        raise EnfaceError(
            f"cannot tell which column is {source} and which is {target} (they look like: "
            f"{', '.join(languages)}). Add a first row that says so, such as {source},{target}"
        )
    return languages.index(source), languages.index(target)
