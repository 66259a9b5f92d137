"""One request's texts on their way through the translator, for the API and the page alike."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby

from webapp.translation.results import Chunk, Options, Translation
from webapp.translation.translator import whole_translation
from webapp.web.admission import admit, check_client
from webapp.web.languages import source_languages
from webapp.web.schemas import TranslateRequest
from webapp.web.service import service


class Job:
    """Making one settles the languages and takes a place in the queue, or raises the reason."""

    def __init__(self, fields: TranslateRequest) -> None:
        self.fields = fields
        self.detections = source_languages(fields, service().translator.engine.store)
        self._translator = admit(sum(map(len, fields.texts)))

    def translate(self) -> list[Translation]:
        items: list[list[Chunk]] = [[] for _ in self.detections]
        with closing(self.stream()) as chunks:
            for chunk in chunks:
                items[chunk.index].append(chunk)
                check_client()
        return [whole_translation(item) for item in items]

    def stream(self) -> Generator[Chunk, None, None]:
        total, done = len(self.detections), 0
        for texts, options in self._runs():
            with closing(self._translator.stream(texts, options)) as chunks:
                for chunk in chunks:
                    progress = (done + chunk.progress * len(texts)) / total
                    yield replace(chunk, index=done + chunk.index, progress=progress)
            done += len(texts)

    def _runs(self) -> Iterator[tuple[list[str], Options]]:
        """Neighbouring texts in one language go to the translator together."""
        fields = self.fields
        items = zip(fields.texts, self.detections, strict=True)
        for source, run in groupby(items, key=lambda item: item[1]["language"]):
            options = replace(
                fields.options(source), format=fields.format, alternatives=fields.alternatives
            )
            yield [text for text, _ in run], options
