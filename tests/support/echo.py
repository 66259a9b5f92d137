"""An engine that needs no model, under the real translator. It starts at once."""

import re
import time
from pathlib import Path
from types import SimpleNamespace

from tests.support.tiny import tiny_pieces
from webapp import create_app
from webapp.inference.interface import BusyError, Hypothesis, InTurn
from webapp.models.config import TokenizerConfig
from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE, Tokenizer
from webapp.settings import Settings
from webapp.store.catalog import ModelStore
from webapp.store.manifest import Decoding
from webapp.translation.translator import Translator

HELLO = {"fr": ["Bonjour", "Salut", "Coucou"], "es": ["Hola", "Buenas"], "en": ["Hello"]}
WORDS = {"the": "le", "is": "est", "and": "et", "a": "un"}


class EchoModel:
    """Translates a few words and copies the rest.

    A sentence with "slowly" in it takes 0.2 s, "overload" finds the queue full, and "explode"
    raises an exception that quotes the sentence.
    """

    def __init__(self, engine, target):
        self.engine = engine
        self.target = target

    def can_copy(self, text):
        return True

    def fits(self, sentence):
        return True

    def searches(self, formality):
        return InTurn(lambda request: self.hypotheses(request.sentence))

    def hypotheses(self, sentence):
        if "overload" in sentence:
            raise BusyError("the queue is full")
        if "explode" in sentence:
            raise RuntimeError(sentence)
        if "slowly" in sentence:
            time.sleep(0.2)
        self.engine.translated.append(sentence)
        return [
            Hypothesis(swap_words(sentence, WORDS | {"Hello": hello}), -0.1 * rank)
            for rank, hello in enumerate(HELLO.get(self.target, ["Hallo"]), 1)
        ]


def swap_words(sentence, words):
    return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), sentence)


class EchoEngine:
    ready = True
    failure = None
    queue_depth = 0

    def __init__(self, pairs=("en-fr", "en-es")):
        nowhere = Path(__file__).with_name("no-models")
        self.store = ModelStore(nowhere, nowhere)
        self.store.models = {pair: listed_model(pair) for pair in pairs}
        self.translated = []

    def model(self, name):
        return EchoModel(self, self.store.named(name).manifest.target)

    def start(self):
        pass

    def close(self):
        pass


def listed_model(pair):
    source, target = pair.split("-")
    manifest = SimpleNamespace(
        decoding=Decoding(),
        source=source,
        target=target,
        pair=pair,
        description="",
        supports_formality=True,
        is_classic=False,
    )
    files = dict.fromkeys((SOURCE_FILE, TARGET_FILE), tiny_pieces())
    tokenizer = Tokenizer(TokenizerConfig(end_id=1, start_ids={"auto": 0}), files)
    return SimpleNamespace(name=pair, manifest=manifest, spelling=tokenizer, size=1)


def echo_app(engine=None, **settings):
    chosen = Settings.from_environment(settings)
    translator = Translator(engine or EchoEngine(), max_html_depth=chosen.max_html_depth)
    return create_app(chosen, translator)
