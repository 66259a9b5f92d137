"""Models whose behaviour is known, over the bundled French model's real vocabulary."""

from functools import cache
from random import Random
from types import SimpleNamespace

import regex

from webapp.inference.interface import Hypothesis, InTurn, Link
from webapp.resources import BUNDLED_MODELS
from webapp.store.catalog import ModelStore
from webapp.translation.results import Options
from webapp.translation.translator import Translator

WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")


@cache
def bundled_store():
    return ModelStore(BUNDLED_MODELS / "no-user-models")


def encipher(word):
    """A language that is easy to read in a test: "red" is "redo". Codes and capitals are copied."""
    return word + "o" if regex.fullmatch(r"\p{L}\p{Ll}*", word) else word


def hypothesis(sentence, words, log_probability=-0.1):
    """`words` are pairs of a text to write and the source word that it is linked to."""
    text, links = "", []
    for word, source in words:
        if source:
            start = sentence.index(source) if isinstance(source, str) else source.start()
            size = len(source if isinstance(source, str) else source[0])
            links.append(Link(start, start + size, len(text), len(text) + len(word)))
        text += word
    return Hypothesis(text, log_probability, alignment=tuple(links))


def word_for_word(sentence, translate=encipher):
    words, read = [], 0
    for match in WORD_OR_MARK.finditer(sentence):
        words += (sentence[read : match.start()], None), (translate(match[0]), match)
        read = match.end()
    return words


class Model:
    """Enciphers word for word, unless `answers` has hypotheses for the sentence."""

    def __init__(self, answers=None, longest=300):
        self.answers = answers or {}
        self.longest = longest
        self.requests = []
        self.formality = None

    @property
    def seen(self):
        return [request.sentence for request in self.requests]

    def can_copy(self, text):
        tokenizer = bundled_store().named("en-fr").tokenizer
        return tokenizer.can_read(text) and tokenizer.can_write(text)

    def fits(self, sentence):
        return len(sentence) <= self.longest

    def searches(self, formality):
        self.formality = formality
        return InTurn(self.search)

    def search(self, request):
        assert self.fits(request.sentence)
        self.requests.append(request)
        return self.hypotheses(request.sentence)[: request.beam_size or 1]

    def hypotheses(self, sentence):
        if sentence not in self.answers:
            return [hypothesis(sentence, word_for_word(sentence))]
        return [
            answer if isinstance(answer, Hypothesis) else Hypothesis(answer, -0.1)
            for answer in self.answers[sentence]
        ]


class BadModel(Model):
    """Does all that models are known to do wrong, differently for each sentence."""

    def hypotheses(self, sentence):
        random = Random(sentence)
        return [self.spoilt(sentence, random) for _ in range(5)]

    def spoilt(self, sentence, random):
        words = word_for_word(sentence)
        for _ in range(random.randrange(3)):
            place = random.randrange(len(words) + 1)
            debris = [" ⁇ ", "<unk>", " 7", "\n", " X1", "\ue000", "<b>", " & ", "\t", " XY"]
            words = random.choice(
                [
                    words[:place],
                    words[:place] + words[place + 2 :],
                    words + words[place:] * 3,
                    [*words[:place], (random.choice(debris), None), *words[place:]],
                    [*words[place:], (" ", None), *words[:place]],
                    [(word, random.choice(words)[1]) for word, _ in words],
                    [(word.replace("1", "2"), source) for word, source in words],
                    word_for_word(sentence, str),
                ]
            )
        return hypothesis(sentence, words, -random.random())


def translator_for(model, store=None, **arguments):
    engine = SimpleNamespace(store=store or bundled_store(), model=lambda name: model)
    return Translator(engine, **arguments)


def result(text, model=None, **options):
    return translator_for(model or Model()).translate([text], Options("en", "fr", **options))[0]


def translate(text, model=None, **options):
    return result(text, model, **options).text


def shown(text, **options):
    """The sentences that the model is given."""
    model = Model()
    translate(text, model, **options)
    return model.seen
