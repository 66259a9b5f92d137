"""Text files and tables as people save them."""

import csv
import io
import re
from collections import Counter

from bs4 import UnicodeDammit

from webapp.errors import EnfaceError

DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS = 20_000


def decode(data: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows-1252."""
    text = (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    )
    if text is None or "\0" in text:
        raise EnfaceError("it is not a text file")
    return text


def read_rows(text: str) -> list[list[str]]:
    text = re.sub(r"\A\"?sep=.\"?(?=[\r\n])", "", text.rstrip("\x1a"))

    def regular_rows(delimiter: str) -> int:
        rows = csv.reader(io.StringIO(text[:SAMPLE_CHARACTERS], newline=""), delimiter=delimiter)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    delimiter = max(DELIMITERS, key=regular_rows)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
        if delimiter != "\t" or not any("\t" in cell for row in rows for cell in row):
            return rows
    except csv.Error as error:
        if delimiter != "\t":
            raise EnfaceError(f"line {reader.line_num} has a stray quotation mark") from error
    # Only spreadsheets quote the cells of a TSV. In any other, a quotation mark is text.
    lines.seek(0)
    return [line.rstrip("\r\n").split("\t") for line in lines]
