"""Which source word each target word came from, read from the decoder's cross-attention."""

from collections.abc import Sequence

import numpy as np
import regex

from webapp.inference.interface import Link
from webapp.inference.runtime import Floats
from webapp.models.config import TransformerConfig
from webapp.models.tokenizer import Span

WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")


def aligning_layers(config: TransformerConfig) -> int:
    """How many layers to read, counting from the first.

    The lowest third of the layers look at the source of the token that was just written. Those
    above are choosing the next, and look at what it agrees with too.
    """
    return max(1, round(config.decoder_layers / 3))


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
    # A token is read in the step after it. The last of a text that was cut off never was.
    steps = np.minimum(np.arange(len(target_spans)) + 1, len(attention) - 1)
    looks = attention[steps] * source_parts.max(axis=0) + 1e-9
    looks /= looks.sum(axis=1, keepdims=True)
    # Heads with nothing to look at rest on one token, often a comma, which must not draw all links.
    looks /= np.sqrt(looks.sum(axis=0))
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
