"""A model's own translations, with none of the text rules."""

from collections.abc import Sequence

from webapp.inference.interface import SentenceModel
from webapp.translation.rounds import Rounds, ask


def bare_translations(model: SentenceModel, sentences: Sequence[str]) -> list[str]:
    return [found[0].text for found in Rounds(model.searches("auto")).run(map(ask, sentences))]
