"""Serve a recurrent model. A phrase takes milliseconds, so it runs on the request's own thread."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webapp.inference.interface import Hypothesis, InTurn, Searches
from webapp.inference.runtime import Floats
from webapp.models.config import Formality, RecurrentConfig
from webapp.store.folder import StoredModel

Function = Callable[..., Mapping[str, NDArray[Any]]]

OPEN_ENDING = re.compile(r"(?<=\w)[,;:]?$")


def as_sentence(text: str) -> str:
    """With a capital and a stop, as in all that these models have read: they are lost without."""
    return OPEN_ENDING.sub(".", text[:1].upper() + text[1:], count=1)


class RecurrentModel:
    """`functions` are the network's compiled `encode` and `step`. Decoding is greedy."""

    def __init__(self, stored: StoredModel, functions: Mapping[str, Function]) -> None:
        assert isinstance(stored.manifest.architecture, RecurrentConfig)
        self._config = stored.manifest.architecture
        self._manifest, self._vocabulary = stored.manifest, stored.vocabulary
        self._encode, self._step = functions["encode"], functions["step"]
        self._running = threading.Lock()

    def can_copy(self, text: str) -> bool:
        return self._vocabulary.can_read(text)

    def fits(self, sentence: str) -> bool:
        symbols = self._vocabulary.split(as_sentence(sentence))
        return len(symbols) <= self._manifest.decoding.max_source_tokens

    def searches(self, formality: Formality) -> Searches:
        return InTurn(lambda request: self._hypotheses(request.sentence))

    def _hypotheses(self, sentence: str) -> list[Hypothesis]:
        """None at all for a sentence of which the network would miss a part."""
        known = self._vocabulary
        is_readable = known.can_read(sentence) and known.has_symbols(as_sentence(sentence))
        return [self._translate(sentence)] if is_readable and self.fits(sentence) else []

    def _translate(self, sentence: str) -> Hypothesis:
        source = self._vocabulary.encode_source([as_sentence(sentence)], self._config.source_length)
        write = self._spell if self._vocabulary.unit == "character" else self._write_words
        with self._running:
            found = write(self._encode(source=source)["state"])
        if ending := OPEN_ENDING.search(sentence):
            return replace(found, text=found.text.strip("¡ .!") + ending[0])
        return found

    def _spell(self, state: Floats) -> Hypothesis:
        special = self._manifest.tokenizer
        tokens, chances = [special.start_ids["auto"]], []
        while tokens[-1] != special.end_id and len(tokens) < self._config.target_length:
            found = self._step(state=state, token=np.array(tokens[-1:], np.int32))
            state, [probabilities] = found["new_state"], found["probabilities"]
            tokens.append(int(probabilities.argmax()))
            chances.append(probabilities.max())
        text = self._vocabulary.decode(tokens).replace("’", "'")  # the corpus mixes the two
        return Hypothesis(text, float(np.log(chances).mean()), tokens[-1] == special.end_id)

    def _write_words(self, state: Floats) -> Hypothesis:
        [probabilities] = self._step(state=state)["probabilities"]
        tokens = probabilities.argmax(axis=1)
        chances = probabilities.max(axis=1)[: np.count_nonzero(tokens) + 1]
        # Each place is filled without knowing the others, so two neighbours may take one word.
        text = self._vocabulary.decode(token for token, _ in groupby(tokens[tokens > 0].tolist()))
        return Hypothesis(text, float(np.log(chances).mean()))
