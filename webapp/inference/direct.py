"""Search with a Keras network that is in memory, on the caller's thread, with no store."""

from collections.abc import Sequence

from webapp.inference.batch import Batch
from webapp.inference.interface import Hypothesis, SearchOptions
from webapp.inference.keras_runtime import KerasRuntime
from webapp.inference.search import Candidate, Search, length_limit
from webapp.inference.sentences import begin, hypotheses
from webapp.models.tokenizer import Tokenizer
from webapp.models.transformer import Transformer
from webapp.store.manifest import Manifest

BATCH_SIZE = 32
USUAL = SearchOptions()


class DirectSearch:
    """It follows the network's weights as they change, so one serves a whole training run."""

    def __init__(self, network: Transformer, manifest: Manifest) -> None:
        self._manifest = manifest
        self._batch = Batch(KerasRuntime(network, manifest), manifest)

    def translate(
        self, sentences: Sequence[str], tokenizer: Tokenizer, options: SearchOptions = USUAL
    ) -> list[list[Hypothesis]]:
        searches = [begin(text, self._manifest, tokenizer, options) for text in sentences]
        self._finish(searches)
        return [
            hypotheses(text, tokenizer, search)
            for text, search in zip(sentences, searches, strict=True)
        ]

    def search(
        self,
        sources: Sequence[Sequence[int]],
        options: SearchOptions = USUAL,
        limit: int | None = None,
    ) -> list[list[Candidate]]:
        """From tokens to at most `limit` tokens, the end token included."""
        searches = [
            Search(source, self._manifest, options, limit or length_limit(len(source)))
            for source in sources
        ]
        self._finish(searches)
        return [search.candidates for search in searches]

    def _finish(self, searches: Sequence[Search]) -> None:
        waiting = sorted(searches, key=lambda search: len(search.source))
        active: list[Search] = []
        while waiting or active:
            while waiting and len(active) < BATCH_SIZE:
                active.append(waiting.pop())
                self._batch.encode(active[-1])
            self._batch.step(active)
            active = [search for search in active if not search.done]
