"""Text files and tables as people save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from functools import lru_cache

from babel import Locale, localedata
from bs4 import UnicodeDammit

from webapp.errors import EnfaceError

ENCODINGS = ["utf-8", "windows-1252"]
DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS = 20_000

ROWS_BEFORE_HEADINGS = 10
HEADING_LOCALES = ("es", "fr", "en")
SOURCE_WORDS = frozenset({"source", "src", "original", "term", "terme", "termino", "text"})
TARGET_WORDS = frozenset(
    {"target", "tgt", "translation", "translated", "traduction", "traduccion", "cible"}
)
OTHER_WORDS = frozenset({"terms", "language", "phrase", "word", "segment", "sentence", "string"})
HEADING_WORDS = SOURCE_WORDS | TARGET_WORDS | OTHER_WORDS
BRACKETED = re.compile(r"\(([^()]*)\)")
REGION = re.compile(r"(?<![a-z])([a-z]{2})[-_](?:[a-z]{2}|\d{3}|han[st]|latn|cyrl)\b")


def decode(data: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows-1252."""
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    found = UnicodeDammit(data, user_encodings=ENCODINGS)
    text = found.unicode_markup
    # Past these the library guesses, and can take French for Chinese.
    is_known = found.original_encoding in (found.detector.sniffed_encoding, *ENCODINGS)
    if text is None or not is_known or found.contains_replacement_characters or "\0" in text:
        raise EnfaceError("it is not text, or is in an unknown encoding: save it as UTF-8")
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


def heading_side(heading: str, source: str, target: str | None) -> str | None:
    """The language that a column's heading names, or else its role: "source" or "target".

    It may have a region or a note too: `en-US`, `French (Canada)`, `source_en`, `Target (fr)`.
    """
    languages = _language_names(source, target)
    plain = REGION.sub(r"\1", _folded(heading))
    words = re.findall(r"[^\W_]+", BRACKETED.sub(" ", plain))
    if not words or not all(word in languages or word in HEADING_WORDS for word in words):
        return None
    for word in (*words, *BRACKETED.findall(plain)):
        if word in languages:
            return languages[word]
    if TARGET_WORDS.intersection(words):
        return "target"
    return "source" if SOURCE_WORDS.intersection(words) else None


@lru_cache(maxsize=16)
def _language_names(source: str, target: str | None) -> dict[str, str]:
    """Codes by their names, which may also be in either language of the pair."""
    pair = [code for code in (source, target) if code]
    locales = [code for code in (*pair, *HEADING_LOCALES) if code.isalpha()]
    names = {
        _folded(name): code
        for locale in filter(localedata.exists, locales)
        for code, full_name in Locale(locale).languages.items()
        # A column headed "id" is seldom Indonesian.
        if code in pair or (len(code) == 2 and code != "id")
        for name in (code, full_name)
    }
    return names | {code: code for code in pair}


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
