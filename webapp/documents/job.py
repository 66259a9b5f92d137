"""Translates a file, in memory, through the one `Translator`."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

from webapp.documents.document import DocumentError, Limits, Markup
from webapp.documents.formats import format_of, translated_name
from webapp.documents.gettext_catalog import Catalog
from webapp.translation.results import Chunk, Options
from webapp.translation.translator import Translator


@dataclass(frozen=True)
class TranslatedFile:
    name: str
    media_type: str
    data: bytes
    untranslated: int
    """How many sentences were left in the source language."""


Steps = Generator[float | TranslatedFile, None, None]


class DocumentJob:
    """Opens the file at once, so that a bad one is refused before any work is queued."""

    def __init__(self, name: str, data: bytes, target: str, limits: Limits) -> None:
        self._name, self._format = name, format_of(name)
        limits.check_file(len(data))
        if not data:
            raise DocumentError("the file is empty")
        self._document = self._format.open(data, target, limits)
        # A catalogue that is already complete is no mistake: it comes back as it is.
        if not self._document.passages and not isinstance(self._document, Catalog):
            raise DocumentError("the file has no text to translate")
        # Each is translated once: headers, labels and text boxes repeat.
        self._passages = list(dict.fromkeys(self._document.passages))

    @property
    def markup(self) -> Markup:
        return self._document.markup

    @property
    def text(self) -> str:
        """All of it, in its `markup`, to tell the language by."""
        return "\n".join(self._passages)

    def run(self, translator: Translator, options: Options) -> Steps:
        """Progress from 0 to 1, and last the file. Closing the generator drops the work.

        Bad options raise from this call, as they do from `Translator.stream`.
        """
        chunks = translator.stream(self._passages, replace(options, format=self.markup))
        return self._collect(chunks, options)

    def _collect(self, chunks: Generator[Chunk, None, None], options: Options) -> Steps:
        pieces: dict[str, list[str]] = {passage: [] for passage in self._passages}
        untranslated = 0
        with closing(chunks):
            for chunk in chunks:
                pieces[self._passages[chunk.index]].append(chunk.text)
                untranslated += sum(s.status == "untranslated" for s in chunk.sentences)
                yield chunk.progress
        translations = ["".join(pieces[passage]) for passage in self._document.passages]
        yield TranslatedFile(
            translated_name(self._name, options.source, options.target),
            self._format.media_type,
            self._document.save(translations, options.source),
            untranslated,
        )
