"""The numbered characters or words of a recurrent model."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from webapp.models.config import Config

VOCABULARY_FILE = "vocabulary.json"
START, END, SPACE = "\t", "\n", " "
WORD_OR_MARK = re.compile(r"\w+(?:'\w+)*|\S")
LETTERS = re.compile(r"[^\W\d_]+")
UNSEEN = -30.0
"""The log-probability of a word that training never met."""


class Vocabulary(Config):
    """Each side's first symbol is its padding: a space, or the empty word."""

    unit: Literal["character", "word"]
    source: tuple[str, ...]
    target: tuple[str, ...]
    source_words: dict[str, int]
    """How often training met each run of letters, spelt as it is inside a sentence."""

    def split(self, text: str) -> list[str]:
        return list(text) if self.unit == "character" else WORD_OR_MARK.findall(text.lower())

    def encode_source(self, texts: Sequence[str], length: int) -> NDArray[np.int32]:
        return self._encode(texts, self._source_ids, length)

    def encode_target(self, texts: Sequence[str], length: int) -> NDArray[np.int32]:
        return self._encode(texts, self._target_ids, length)

    def decode(self, ids: Iterable[int]) -> str:
        symbols = [self.target[each] for each in ids]
        if self.unit == "character":
            return "".join(symbols).strip()
        text = re.sub(r"(?<=[¿¡(]) | (?=[.,;:?!)])", "", " ".join(filter(None, symbols)))
        return re.sub(r"\w", lambda first: first[0].upper(), text, count=1)

    def has_symbols(self, text: str) -> bool:
        return all(symbol in self._source_ids for symbol in self.split(text))

    def can_read(self, text: str) -> bool:
        """A character model could spell out a new word too, but would only guess at its meaning."""
        are_known = self._known_words.issuperset(LETTERS.findall(text.lower()))
        return are_known and self.has_symbols(LETTERS.sub("", text))

    def frequency(self, word: str) -> float:
        count = self.source_words.get(word)
        return math.log(count / self._word_total) if count else UNSEEN

    def is_common(self, word: str) -> bool:
        return word in self.source_words

    def _encode(self, texts: Sequence[str], ids: dict[str, int], length: int) -> NDArray[np.int32]:
        """Without unknown symbols or those past `length`: callers that mind check first."""
        rows = np.zeros((len(texts), length), np.int32)
        for row, text in zip(rows, texts, strict=True):
            known = [ids[symbol] for symbol in self.split(text) if symbol in ids][:length]
            row[: len(known)] = known
        return rows

    def _numbered(self, symbols: Sequence[str]) -> dict[str, int]:
        keys = symbols if self.unit == "character" else map(str.lower, symbols)
        return {symbol: number for number, symbol in enumerate(keys)}

    @cached_property
    def _source_ids(self) -> dict[str, int]:
        return self._numbered(self.source)

    @cached_property
    def _target_ids(self) -> dict[str, int]:
        return self._numbered(self.target)

    @cached_property
    def _known_words(self) -> frozenset[str]:
        return frozenset(map(str.lower, self.source_words))

    @cached_property
    def _word_total(self) -> int:
        return sum(self.source_words.values())
