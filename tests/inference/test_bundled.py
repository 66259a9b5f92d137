"""The real models in int8."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.searching import search
from webapp.inference.engine import Engine
from webapp.resources import ROOT
from webapp.store.catalog import ModelStore

SENTENCES = [
    "Hello.",
    "She bought a red car.",
    "Please send me the signed contract before Friday.",
    "The meeting was moved because the director's train was late again.",
    "If the parcel has not arrived by the end of next week, write to our office in Leeds, tell us "
    "the number of your order and the address that you gave, and we will either send another or "
    "give you back all of the money that you paid, whichever you prefer, without asking you to "
    "fill in any more forms.",
    "Where is the station?",
    "Prices rose by 4% in March, the fastest increase since 2011.",
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    store = ModelStore(tmp_path_factory.mktemp("models"))
    with closing(Engine(store, threads=2, cached_sentences=0)) as engine:
        yield engine


@pytest.mark.parametrize("name", ["en-fr", "en-es"])
def test_a_sentence_translates_the_same_alone_and_among_others(engine, name):
    """To the last bit of its score, since any difference at all would grow into other words."""

    def translate(sentences):
        return list(search(engine.model(name), sentences))

    alone = [translate([sentence])[0] for sentence in SENTENCES]
    assert translate(SENTENCES) == alone
    with ThreadPoolExecutor(len(SENTENCES)) as pool:
        assert [found for (found,) in pool.map(translate, [[it] for it in SENTENCES])] == alone


@pytest.mark.parametrize(
    ("name", "sentence", "links"),
    [
        ("en-fr", "I have a red car.", {"rouge": "red", "voiture": "car", "une": "a"}),
        ("en-fr", "The black cat eats.", {"chat": "cat", "noir": "black"}),
        ("en-es", "I have a white house.", {"casa": "house", "blanca": "white", "una": "a"}),
    ],
)
def test_words_link_to_their_source_across_a_change_of_order(engine, name, sentence, links):
    ((best, *_),) = search(engine.model(name), [sentence])
    found = {best.text[c:d]: sentence[a:b] for a, b, c, d in best.alignment}
    assert found.items() >= links.items()
    assert "".join(best.text[c:d] for *_, c, d in best.alignment) == "".join(best.text.split())


@pytest.mark.parametrize("name", ["Leipzig", "Xbox", "Delaware"])
def test_a_name_is_copied_with_its_copy_only_piece(engine, name):
    tokenizer = engine.store.named("en-fr").tokenizer
    assert set(tokenizer.target.encode(name)) <= set(tokenizer.copy_only.ids)
    ((best, *_),) = search(engine.model("en-fr"), [f"I like {name}."])
    assert name in best.text
    assert best.log_probability > -0.5


def test_a_wide_beam_gives_distinct_hypotheses(engine):
    (found,) = search(engine.model("en-fr"), [SENTENCES[2]], beam_size=7)
    assert 4 < len({hypothesis.text for hypothesis in found}) == len(found) <= 7


def test_what_a_model_can_take(engine):
    model = engine.model("en-fr")
    assert model.fits(SENTENCES[3])
    assert not model.fits("word " * 500)
    assert model.can_copy("Zoé")
    assert not model.can_copy("東京")


def test_a_warm_start_imports_no_tensorflow(engine):
    next(search(engine.model("en-fr"), ["Hello."]))
    script = """
import sys
from webapp.assembly import open_translator
from webapp.settings import Settings
from webapp.translation.results import Options

open_translator(Settings.from_environment()).translate(["Hello."], Options("en", "fr"))
print({"keras", "tensorflow"} & set(sys.modules))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("set()\n", "")
