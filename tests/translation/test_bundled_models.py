"""The rules over real weights. These assert what any decent model gives."""

import re

import pytest

from webapp.translation.results import Options


@pytest.mark.parametrize(
    ("text", "options", "french", "spanish"),
    [
        ("THE HOUSE IS BIG", {}, "^LA MAISON [^a-z]+$", "^LA CASA [^a-z]+$"),
        ("I have %d books in {place}.", {}, r"%d livres.*\{place\}", r"%d libros.*\{place\}"),
        (
            "- the water\r\n\t- the house\n",
            {},
            "^- .*eau\r\n\t- .*maison\n$",
            "^- .*agua\r\n\t- .*casa\n$",
        ),
        ("I have a <b>house</b>.", {"format": "html"}, "<b>.*maison</b>", "<b>.*casa</b>"),
        (
            "The tenant is here.",
            {"glossary": {"tenant": "occupant"}},
            "occupant.* ici",
            "occupant.* aqu",
        ),
    ],
)
def test_both_pairs(translator, text, options, french, spanish):
    for target, pattern in (("fr", french), ("es", spanish)):
        (translation,) = translator.translate([text], Options("en", target, **options))
        assert re.search(pattern, translation.text)


@pytest.mark.parametrize(("target", "last_word"), [("fr", "février"), ("es", "febrero")])
def test_a_long_sentence_keeps_its_end(translator, target, last_word):
    sentence = (
        "Although the manager warned yesterday that there is no alternative to the changes and that"
        " the period agreed for applying them may be too short, the leader of the largest group of"
        " employees replied that he will not support any further measures of this kind, asked for"
        " an independent study of their effects, and repeated his demand for a vote in February."
    )
    (translation,) = translator.translate([sentence], Options("en", target))
    assert last_word in translation.text
