"""The one way in: the page, the API, the command line and evaluation all use a `Translator`."""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import sentencex

from webapp.errors import EnfaceError
from webapp.inference.interface import SearchOptions
from webapp.translation.results import Chunk, Options, Sentence, Translation

if TYPE_CHECKING:
    from webapp.inference.engine import Engine


class Translator:
    def __init__(
        self, engine: "Engine", *, glossary_folder: Path | None = None, max_html_depth: int = 200
    ) -> None:
        self.engine = engine

    def translate(self, texts: Sequence[str], options: Options) -> list[Translation]:
        chunks: list[list[Chunk]] = [[] for _ in texts]
        for chunk in self.stream(texts, options):
            chunks[chunk.index].append(chunk)
        return [
            Translation("".join(c.text for c in item), tuple(s for c in item for s in c.sentences))
            for item in chunks
        ]

    def stream(self, texts: Sequence[str], options: Options) -> Generator[Chunk, None, None]:
        if options.source == options.target:
            return (Chunk(i, text, (), (i + 1) / len(texts)) for i, text in enumerate(texts))
        stored = self.engine.store.select(options.source, options.target, options.model)
        formality = options.formality
        if not stored.manifest.supports_formality and formality in ("formal", "informal"):
            raise EnfaceError(f"the model {stored.name} cannot choose between formal and informal")
        formality = formality or ("formal" if stored.manifest.supports_formality else "auto")
        return self._stream(texts, stored.name, options.source, SearchOptions(formality))

    def _stream(
        self, texts: Sequence[str], name: str, language: str, search: SearchOptions
    ) -> Generator[Chunk, None, None]:
        for index, text in enumerate(texts):
            spans, end = [], 0
            for line in text.splitlines():
                for sentence in filter(None, map(str.strip, sentencex.segment(language, line))):
                    start = text.index(sentence, end)
                    end = start + len(sentence)
                    spans.append((start, end))
            read = written = 0
            sources = [text[start:end] for start, end in spans]
            with closing(self.engine.model(name).translate(sources, search)) as results:
                for (start, end), (best, *_) in zip(spans, results, strict=True):
                    stretch = text[read:start] + best.text
                    read, written = end, written + len(stretch)
                    target = (written - len(best.text), written)
                    detail = Sentence((start, end), target, math.exp(best.log_probability), "ok")
                    yield Chunk(index, stretch, (detail,), (index + end / len(text)) / len(texts))
            yield Chunk(index, text[read:], (), (index + 1) / len(texts))
