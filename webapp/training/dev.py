"""Score a network on dev pairs while it trains."""

from collections.abc import Mapping, Sequence

import numpy as np
from sacrebleu.metrics.chrf import CHRF

from webapp.errors import EnfaceError
from webapp.inference.direct import DirectSearch
from webapp.store.folder import ModelContents
from webapp.store.manifest import Decoding
from webapp.store.network import build_network
from webapp.training.batches import BatchShape, pack_all
from webapp.training.corpus import Pair
from webapp.training.mixture import encode_pair
from webapp.training.objective import Objective

# Decoding costs several times what the loss does, and is taken from training time.
DECODED_PAIRS = 64


class DevScorer:
    def __init__(
        self,
        objective: Objective,
        start: ModelContents,
        shape: BatchShape,
        dev: Mapping[str, Sequence[Pair]],
    ) -> None:
        self.objective, self.start, self.shape, self.dev = objective, start, shape, dev
        if dev:
            # Decoding runs in float32, whatever the precision of training.
            self.twin = build_network(start)
            greedy = start.manifest.model_copy(update={"decoding": Decoding(beam_size=1)})
            self.search = DirectSearch(self.twin, greedy)

    def losses(self) -> dict[str, float]:
        """Cross-entropy for each target token."""
        return {name: self._loss(pairs) for name, pairs in self.dev.items()}

    def chrf(self) -> dict[str, float]:
        if self.dev:
            self.twin.set_weights(self.objective.network.get_weights())
        return {name: self._chrf(pairs[:DECODED_PAIRS]) for name, pairs in self.dev.items()}

    def _loss(self, pairs: Sequence[Pair]) -> float:
        encoded = (encode_pair(self.start.tokenizer, pair) for pair in pairs)
        batches = list(pack_all([example for example in encoded if example], self.shape))
        if not batches:
            raise EnfaceError("the dev pairs are all too long, or in letters that the model lacks")
        losses = [self.objective.measure(batch) for batch in batches]
        return float(np.average(losses, weights=[batch.target_tokens for batch in batches]))

    def _chrf(self, pairs: Sequence[Pair]) -> float:
        found = self.search.translate([pair.source for pair in pairs], self.start.tokenizer)
        translations = [hypotheses[0].text for hypotheses in found]
        return float(CHRF().corpus_score(translations, [[pair.target for pair in pairs]]).score)
