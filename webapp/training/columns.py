"""Find which columns of a table hold the source and its translation."""

from collections import Counter
from collections.abc import Sequence

from webapp.errors import EnfaceError
from webapp.translation.detection import detect_language
from webapp.translation.tables import ROWS_BEFORE_HEADINGS, heading_side

SAMPLE_ROWS = 300


def pair_rows(table: Sequence[list[str]], source: str, target: str) -> list[list[str]]:
    """Each row of data as [source, target], or whole where a stray delimiter has shifted it."""
    rows = [row for row in table if any(cell.strip() for cell in row)]
    if not rows:
        raise EnfaceError("it is empty")
    if max(map(len, rows)) < 2:
        raise EnfaceError("it has one column, and needs a text and its translation on each row")

    columns = None
    for number, row in enumerate(rows[:ROWS_BEFORE_HEADINGS]):
        sides = [heading_side(cell, source, target) for cell in row]
        if source in sides and target in sides:
            columns = sides.index(source), sides.index(target)
        # Roles mark the headings, but not the columns: the file may be for the reverse pair.
        if columns or ({source, "source"} & set(sides) and {target, "target"} & set(sides)):
            width, rows = used_width(row), rows[number + 1 :]
            break
    else:
        width = Counter(map(used_width, rows)).most_common(1)[0][0]
    columns = columns or detected_columns([row[: max(width, 2)] for row in rows], source, target)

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
