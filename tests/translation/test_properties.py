"""What holds for any text, with a deliberately bad model and with a real one."""

import re
from collections import Counter
from html.parser import HTMLParser

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.translation.doubles import BadModel, translator_for
from tests.translation.test_verbatim import SPANS
from webapp.translation.results import Options

WORDS = ["the", "red", "Car", "stops", "here,", "now.", "OPEN", "Why?", "it’s", "47", "3.5"]
# None is part of another, so each can be counted.
COUNTABLE = [span for span in SPANS if sum(span in other for other in SPANS) == 1]
AWKWARD = [
    *"<>&;\"'`{}[]()*_%$#@\\/|.,:!?-\n\r\t \0\ud800\ue000\ufffc\ufff9\u0301\u00ad\u200d▁İßǅ。字",
    *["<b>", "</b>", "<p>", "<a title=", "<!--", "</>", "&amp;", "<code>", "<img>", "X1", "71"],
    *["the ", "dog", " Red ", "STOP ", ". ", "1", "http://"],
]

phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
any_text = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=25).map("".join)


def wrapped(children):
    return st.builds(
        lambda name, inside: f'<{name} class="{name}">{"".join(inside)}</{name}>',
        st.sampled_from(["a", "b", "span", "div"]),
        st.lists(children, max_size=4),
    )


leaves = phrases.map(" {} ".format) | st.sampled_from(
    ["<br>", '<img alt="red car">', "<code>a b</code>", "<!--c-->", "&lt;i&gt;", "dog", ". "]
)
markup = st.lists(st.recursive(leaves, wrapped, max_leaves=8), max_size=4).map("".join)


@pytest.fixture(scope="module", params=["bad", "real"])
def check(request):
    """Runs a property over a strategy, with fewer examples where the model takes time."""
    is_real = request.param == "real"
    translator = request.getfixturevalue("translator") if is_real else translator_for(BadModel())

    def translate(text, **options):
        return translator.translate([text], Options("en", "fr", **options))[0]

    def run(strategy, holds):
        @settings(
            max_examples=15 if is_real else 300,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(strategy)
        def each(example):
            holds(translate, example)

        each()

    return run


def test_every_span_and_digit_comes_back_exactly_once(check):
    def holds(translate, parts):
        text = " ".join(f"{phrase} {span}" for phrase, span in parts)
        translation = translate(text).text
        for span in COUNTABLE:
            assert translation.count(span) == text.count(span)
        assert Counter(re.findall(r"\d", translation)) == Counter(re.findall(r"\d", text))
        assert not re.search("<unk>|[\ue001-\ue009]|X1\\b", translation)

    check(st.lists(st.tuples(phrases, st.sampled_from(COUNTABLE)), max_size=4), holds)


def test_layout_is_preserved(check):
    def holds(translate, lines):
        pattern = "".join(
            re.escape(margin) + r"\S(?:[^\r\n\t]*\S)?" + re.escape(end) for margin, _, end in lines
        )
        assert re.fullmatch(pattern, translate("".join(map("".join, lines))).text)

    margins = st.sampled_from(["", "  ", "\t", "- ", "  12. ", "> ", "> > * "])
    ends = st.sampled_from(["\n", "\r\n", " \n", "\n\n\n", "\t\n"])
    check(st.lists(st.tuples(margins, phrases, ends), max_size=5), holds)


class Outline(HTMLParser):
    """Each element with its ancestors. Fails on tags that are not properly nested."""

    def __init__(self, text):
        super().__init__()
        self.open, self.elements = [], Counter()
        self.feed(text)
        self.close()
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.elements[(*self.open, tag, dict(attributes).get("class"))] += 1
        if tag not in ("br", "img"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_comment(self, data):
        self.elements[(*self.open, data)] += 1


def test_elements_are_preserved(check):
    def holds(translate, text):
        translation = translate(text, format="html", glossary={"dog": "<u>chien"}, alternatives=1)
        for each in (translation.text, *translation.alternatives):
            assert Outline(each).elements == Outline(text).elements

    check(markup, holds)


@pytest.mark.parametrize("form", ["text", "html"])
def test_no_input_raises_and_details_stay_in_order(check, form):
    def holds(translate, text):
        translation = translate(text, format=form, glossary={"dog": "chien"})
        read = written = 0
        for sentence in translation.sentences:
            assert read <= sentence.source[0] < sentence.source[1] <= len(text)
            assert written <= sentence.target[0] < sentence.target[1] <= len(translation.text)
            (start, read), (target_start, written) = sentence.source, sentence.target
            for a, b, c, d in sentence.alignment:
                assert start <= a < b <= read
                assert target_start <= c < d <= written

    check(any_text, holds)
