"""Which source word each target word came from, read from the decoder's cross-attention."""

from collections.abc import Sequence

import numpy as np
import regex

from webapp.inference.interface import Link
from webapp.inference.runtime import Floats
from webapp.models.tokenizer import Span
from webapp.store.manifest import Manifest

WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")


def head_weights(manifest: Manifest) -> Floats:
    """How much each head counts, [2, LH]: as a token is written, and as it is read back."""
    config = manifest.architecture
    return np.ones((2, config.decoder_layers * config.num_heads), np.float32)


def align(
    source: str,
    source_spans: Sequence[Span],
    target: str,
    target_spans: Sequence[Span],
    attention: Floats,
) -> tuple[Link, ...]:
    """`attention` is a candidate's. The prefix and the end token spell no word, so draw no link."""
    source_words, source_parts = words(source, source_spans)
    target_words, target_parts = words(target, target_spans)
    if not source_words or not target_words:
        return ()
    count = len(target_spans)
    looks = attention[:count, 0].copy()
    read_back = attention[1 : count + 1, 1]
    looks[: len(read_back)] += read_back
    by_source_word = np.einsum("ts,ws->tw", looks, source_parts)
    best = np.einsum("vt,tw->vw", target_parts, by_source_word).argmax(axis=1)
    return tuple(
        Link._make(source_words[at] + word)
        for at, word in zip(best.tolist(), target_words, strict=True)
    )


def words(text: str, token_spans: Sequence[Span]) -> tuple[list[Span], Floats]:
    """Each word's span, and which tokens spell it, [words, tokens]."""
    spans = [match.span() for match in WORD_OR_MARK.finditer(text)]
    word, token = np.reshape(spans, (-1, 1, 2)), np.reshape(token_spans, (1, -1, 2))
    shared = np.minimum(word[..., 1], token[..., 1]) - np.maximum(word[..., 0], token[..., 0])
    return spans, (shared > 0).astype(np.float32)
