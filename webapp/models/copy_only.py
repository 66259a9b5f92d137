"""Target pieces that a model needs only to copy a name or a term from its source."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable

from sentencepiece import SentencePieceProcessor

from webapp.models.accents import without_accents

COPY_ONLY_FILE = "copy_only.json"


class CopyOnly:
    def __init__(self, target: SentencePieceProcessor, file: bytes) -> None:
        pieces: list[str] = json.loads(file)
        self.ids: list[int] = [target.piece_to_id(piece) for piece in pieces]
        self._by_letters: defaultdict[str, list[int]] = defaultdict(list)
        for piece, token in zip(pieces, self.ids, strict=True):
            self._by_letters[letters(piece)].append(token)
        self._longest = max(map(len, self._by_letters), default=0)

    def spelt_in(self, text: str) -> list[int]:
        """Those whose letters are in one of its `spellings`."""
        parts = {
            word[start:end]
            for word in spellings(text)
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        found = parts & self._by_letters.keys()
        return sorted(token for part in found for token in self._by_letters[part])


def copy_only_file(pieces: Iterable[str]) -> bytes:
    return json.dumps(sorted(pieces), ensure_ascii=False, separators=(",", ":")).encode()


def letters(text: str) -> str:
    """Without accents, or the mark of a piece that starts a word."""
    return without_accents(text.removeprefix("▁"))


def spellings(text: str) -> set[str]:
    """Each word as it is, in lower case and with a capital, since a copy may change its case."""
    words = re.findall(r"\w+", letters(text))
    return {*words, *map(str.lower, words), *map(str.capitalize, words)}
