"""Text to token ids and back, with one SentencePiece model for each side."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Protocol

from sentencepiece import SentencePieceProcessor

from webapp.models.config import TokenizerConfig
from webapp.models.copy_only import COPY_ONLY_FILE, CopyOnly

SOURCE_FILE = "source.spm"
TARGET_FILE = "target.spm"

Span = tuple[int, int]


class Spelling(Protocol):
    """What any model's vocabulary tells about words of the source language."""

    def can_read(self, text: str) -> bool: ...

    def frequency(self, word: str) -> float:
        """Roughly its log-probability in the text that the vocabulary was made from."""

    def is_common(self, word: str) -> bool: ...


class Tokenizer:
    def __init__(self, config: TokenizerConfig, files: Mapping[str, bytes]) -> None:
        self.config = config
        self.files = files
        self.source = SentencePieceProcessor(model_proto=files[SOURCE_FILE])
        self.target = SentencePieceProcessor(model_proto=files[TARGET_FILE])
        control = self.source.piece_to_id(config.prefix)
        self.prefix_ids: list[int] = (
            [control] if self.source.is_control(control) else self.source.encode(config.prefix)
        )

    @cached_property
    def copy_only(self) -> CopyOnly:
        return CopyOnly(self.target, self.files.get(COPY_ONLY_FILE, b"[]"))

    def encode_source(self, text: str) -> list[int]:
        return [*self.prefix_ids, *self.source.encode(text), self.config.end_id]

    def encode_target(self, text: str) -> list[int]:
        return [*self.target.encode(text), self.config.end_id]

    def decode(self, ids: Sequence[int]) -> str:
        return self.decode_with_spans(ids)[0]

    def source_spans(self, text: str) -> list[Span]:
        """The characters behind each token of `encode_source`; none for the prefix and the end."""
        spans = self.source.encode(text, return_type="offset_mapping")["offsets"]
        return [*[(0, 0)] * len(self.prefix_ids), *spans, (len(text), len(text))]

    def decode_with_spans(self, ids: Sequence[int]) -> tuple[str, list[Span]]:
        """The text, and the characters that each token but the end token wrote."""
        written = [token for token in ids if token != self.config.end_id]
        if not written:
            return "", []
        decoded = self.target.decode(written, return_type="offset_mapping")
        return decoded["text"], decoded["offsets"]

    def can_read(self, text: str) -> bool:
        return self.source.unk_id() not in self.source.encode(text)

    def frequency(self, word: str) -> float:
        return float(sum(map(self.source.get_score, self.source.encode(word))))

    def is_common(self, word: str) -> bool:
        return len(self.source.encode(word)) == 1

    def can_write(self, text: str) -> bool:
        return self.target.unk_id() not in self.target.encode(text)
