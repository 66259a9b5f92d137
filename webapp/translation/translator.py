"""The one way in: the page, the API, the command line and evaluation all use a `Translator`."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from webapp.errors import EnfaceError
from webapp.models.config import Formality
from webapp.store.folder import StoredModel
from webapp.translation.assembly import Assembly, SourceSentence
from webapp.translation.casing import in_sentence_case
from webapp.translation.clauses import cut_to_fit
from webapp.translation.glossary import Glossary, with_terms
from webapp.translation.glossary_file import GlossaryFolder
from webapp.translation.html_parts import Part, html_parts
from webapp.translation.html_passages import html_passages
from webapp.translation.layout import text_passages
from webapp.translation.lexicon import Lexicon
from webapp.translation.names import with_names
from webapp.translation.passage import Passage
from webapp.translation.repair import Outcome, SentenceTranslator
from webapp.translation.results import Chunk, Options, Sentence, Translation
from webapp.translation.rounds import Rounds, Task
from webapp.translation.sentences import split_sentences, trimmed
from webapp.translation.tokens import PROTECTED, Token, has_words, tokenize

if TYPE_CHECKING:
    from webapp.inference.engine import Engine

Translated = tuple[int, SourceSentence, Outcome]


class Translator:
    def __init__(
        self, engine: "Engine", *, glossary_folder: Path | None = None, max_html_depth: int = 200
    ) -> None:
        self.engine = engine
        self._site_glossaries = GlossaryFolder(glossary_folder) if glossary_folder else None
        self._max_html_depth = max_html_depth

    def translate(self, texts: Sequence[str], options: Options) -> list[Translation]:
        chunks: list[list[Chunk]] = [[] for _ in texts]
        for chunk in self.stream(texts, options):
            chunks[chunk.index].append(chunk)
        return [whole_translation(item) for item in chunks]

    def stream(self, texts: Sequence[str], options: Options) -> Generator[Chunk, None, None]:
        """Bad options and bad HTML are refused here. A `BusyError` comes with the first chunk."""
        if options.source == options.target:
            return (Chunk(i, text, (), (i + 1) / len(texts)) for i, text in enumerate(texts))
        stored = self.engine.store.select(options.source, options.target, options.model)
        formality = _formality(stored, options.formality)
        glossaries = [Glossary(options.glossary)]
        if self._site_glossaries:
            glossaries += self._site_glossaries.for_pair(options.source, options.target)
        is_html = options.format == "html"
        markup = [html_parts(text, self._max_html_depth) if is_html else None for text in texts]

        def chunks() -> Generator[Chunk, None, None]:
            model = self.engine.model(stored.name)
            lexicon = Lexicon(model, stored.spelling, options.source)
            unsure_below = stored.manifest.decoding.unsure_below
            translator = SentenceTranslator(model, lexicon, options.target, unsure_below)
            job = Job(translator, lexicon, glossaries, stored.manifest.is_classic)
            tasks = job.tasks(texts, markup, options.alternatives)
            with closing(Rounds(model.searches(formality)).run(tasks)) as results:
                yield from _chunks(texts, results, is_html)

        return chunks()


class Job:
    """Turns a request's texts into tasks, no further ahead than they are asked for."""

    def __init__(
        self,
        translator: SentenceTranslator,
        lexicon: Lexicon,
        glossaries: list[Glossary],
        knows_only_phrases: bool,
    ) -> None:
        self._knows_only_phrases = knows_only_phrases
        self._translator = translator
        self._lexicon = lexicon
        self._glossaries = glossaries

    def tasks(
        self, texts: Sequence[str], markup: list[list[Part] | None], alternatives: int
    ) -> Iterator[Task[Translated]]:
        for index, (text, parts) in enumerate(zip(texts, markup, strict=True)):
            plain = parts is None
            passages = (
                text_passages(text, self._lexicon) if plain else html_passages(text, parts or [])
            )
            for passage in passages:
                for sentence, is_strange in self._sentences(passage):
                    yield self._task(index, sentence, alternatives, is_strange)

    def _sentences(self, passage: Passage) -> Iterator[tuple[SourceSentence, bool]]:
        """Each with whether it is unlike anything that the model was trained on."""
        for sentence in split_sentences(tokenize(passage.text), self._lexicon.language):
            tokens = in_sentence_case(trimmed(sentence), self._lexicon)
            if not has_words(tokens := with_terms(tokens, self._glossaries)):
                continue
            tokens = self._lexicon.protect_foreign(with_names(tokens, self._lexicon))
            is_strange = self._knows_only_phrases and not self._is_known_phrase(tokens)
            if has_words(tokens) or is_strange:
                for clause in map(trimmed, cut_to_fit(trimmed(tokens), self._translator.fits)):
                    if has_words(clause) or (is_strange and _has_spans(clause)):
                        yield SourceSentence(passage, clause), is_strange

    def _is_known_phrase(self, tokens: list[Token]) -> bool:
        return not _has_spans(tokens) and self._translator.fits(trimmed(tokens))

    def _task(
        self, index: int, sentence: SourceSentence, alternatives: int, is_strange: bool
    ) -> Task[Translated]:
        wanted = 0 if sentence.passage.is_attribute else alternatives
        outcome = yield from self._translator.translate(sentence.tokens, wanted)
        if not has_words(sentence.tokens):
            outcome.status, outcome.confidence = "untranslated", 0.0
        elif is_strange and outcome.status == "ok":
            outcome.status = "unsure"
        return index, sentence, outcome


def _has_spans(tokens: list[Token]) -> bool:
    return any(token.kind in PROTECTED for token in tokens)


def _formality(model: StoredModel, asked: Formality | None) -> Formality:
    if model.manifest.supports_formality:
        return asked or "formal"
    if asked in ("formal", "informal"):
        raise EnfaceError(
            f"the model {model.name} cannot choose between formal and informal: "
            "leave formality out, or use auto"
        )
    return "auto"


def _chunks(texts: Sequence[str], results: Iterator[Translated], is_html: bool) -> Iterator[Chunk]:
    # Each text counts one more than its length, so that empty ones make progress too.
    done = list(accumulate((len(text) + 1 for text in texts), initial=0))
    result = next(results, None)
    for index, text in enumerate(texts):
        assembly = Assembly(text, is_html=is_html)
        while result and result[0] == index:
            stretch, sentence = assembly.add(*result[1:])
            if sentence:
                yield Chunk(index, stretch, (sentence,), (done[index] + assembly.read) / done[-1])
            result = next(results, None)
        yield Chunk(index, assembly.rest(), (), done[index + 1] / done[-1])


def whole_translation(chunks: list[Chunk]) -> Translation:
    text = "".join(chunk.text for chunk in chunks)
    sentences = tuple(sentence for chunk in chunks for sentence in chunk.sentences)
    most = max((len(sentence.alternatives) for sentence in sentences), default=0)
    others = dict.fromkeys(_alternative(text, sentences, rank) for rank in range(most))
    return Translation(text, sentences, tuple(other for other in others if other != text))


def _alternative(text: str, sentences: Sequence[Sentence], rank: int) -> str:
    parts: list[str] = []
    read = 0
    for sentence in sentences:
        if rank < len(sentence.alternatives):
            parts += text[read : sentence.target[0]], sentence.alternatives[rank]
            read = sentence.target[1]
    return "".join(parts) + text[read:]
