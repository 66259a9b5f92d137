"""Ways to put a file through, and to read the result without the code under test."""

import re
from itertools import groupby

from lxml import etree

from tests.documents.office_samples import members
from tests.support.echo import EchoEngine, EchoModel
from webapp.documents.document import Limits
from webapp.documents.formats import format_of
from webapp.documents.job import DocumentJob
from webapp.inference.interface import Hypothesis, Link
from webapp.translation.results import Options
from webapp.translation.translator import Translator

PROOFING = ("lang", "noProof", "err", "dirty")
STALE = ("proofErr", "lastRenderedPageBreak")


class IdentityModel(EchoModel):
    def hypotheses(self, sentence):
        words = re.finditer(r"\w+|\S", sentence)
        links = tuple(Link(*word.span(), *word.span()) for word in words)
        return [Hypothesis(sentence, -0.1, alignment=links)]


class IdentityEngine(EchoEngine):
    def model(self, name):
        return IdentityModel(self, "fr")


IDENTITY = Translator(IdentityEngine())


def translated(translator, name, data, target="fr", **options):
    job = DocumentJob(name, data, target, Limits())
    *_, file = job.run(translator, Options("en", target, **options))
    return file.data


def opened(name, data, target="fr"):
    return format_of(name).open(data, target, Limits())


def rewritten(name, data, rewrite, target="fr"):
    """With no translator: `rewrite` is a function of each passage, or a list of translations."""
    document = opened(name, data, target)
    results = list(map(rewrite, document.passages)) if callable(rewrite) else rewrite
    return document.save(results, "en")


def shout(passage):
    """Capitals for all but tags and entities."""
    return re.sub(r"(<[^<>]*>|&\w+;)|[a-z]", lambda match: match[1] or match[0].upper(), passage)


def local(name):
    return etree.QName(name).localname


def part(data, name):
    return etree.fromstring(members(data)[name])


def outline(element, spell=str):
    """All that a reader sees of an Office part: not how runs are split, nor proofing marks."""
    name = local(element)
    attributes = {k: v for k, v in element.items() if local(k) not in PROOFING}
    if name == "r":
        look = [outline(e) for e in element.iterfind("{*}rPr")]
        look = [found for found in look if found[1] or found[3]]
        items = [
            list(spell(e.text or "")) if local(e) == "t" else [outline(e, spell)]
            for e in element
            if local(e) not in ("rPr", *STALE)
        ]
        return [(item, look) for group in items for item in group]
    children = []
    for child in element.iterchildren("*"):
        if local(child) not in PROOFING + STALE:
            children += outline(child, spell) if local(child) == "r" else [outline(child, spell)]
    return (name, attributes, spell(element.text or "").strip(), children)


def own_runs(paragraph):
    """Its runs, but not those of a text box in it."""
    runs = paragraph.iter("{*}r")
    return [run for run in runs if next(run.iterancestors("{*}p")) is paragraph]


def lines(root):
    texts = ("".join(r.findtext("{*}t", "") for r in own_runs(p)) for p in root.iter("{*}p"))
    return [text for text in texts if text]


def text_where(root, condition):
    """Each stretch of text in the runs that meet the condition."""
    return [
        "".join(run.findtext("{*}t", "") for run in runs).strip()
        for paragraph in root.iter("{*}p")
        for meets, runs in groupby(own_runs(paragraph), lambda run: bool(condition(run)))
        if meets
    ]


def has(path):
    return lambda run: run.find(path) is not None


def skeleton(root):
    """Every element but runs of text, with its attributes, in no order."""
    return sorted(
        (local(e), sorted(e.items()), e.text if local(e) in ("instrText", "delText") else "")
        for e in root.iter("*")
        if local(e) not in ("r", "rPr", "t", *STALE)
        and next(e.iterancestors("{*}rPr"), None) is None
    )
