"""Score a model as users meet it: through the whole `Translator`."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from tqdm import tqdm

from webapp.training.corpus import Pair
from webapp.translation.results import Options
from webapp.translation.translator import Translator


@dataclass(frozen=True)
class Scores:
    """`bleu` and `chrf` count ’ as ', since references mix the two. Published scores do not."""

    bleu: float
    chrf: float
    unmapped_bleu: float
    bleu_signature: str
    chrf_signature: str


def score(translations: Sequence[str], references: Sequence[str]) -> Scores:
    bleu, chrf = BLEU(), CHRF()
    ours, theirs = (
        [text.replace("’", "'") for text in side] for side in (translations, references)
    )
    return Scores(
        bleu=bleu.corpus_score(ours, [theirs]).score,
        chrf=chrf.corpus_score(ours, [theirs]).score,
        unmapped_bleu=bleu.corpus_score(translations, [references]).score,
        bleu_signature=str(bleu.get_signature()),
        chrf_signature=str(chrf.get_signature()),
    )


def translate_pairs(translator: Translator, pairs: Sequence[Pair], options: Options) -> list[str]:
    translations = [""] * len(pairs)
    with tqdm(total=len(pairs), unit=" pairs", leave=False, disable=None) as bar:
        for chunk in translator.stream([pair.source for pair in pairs], options):
            translations[chunk.index] += chunk.text
            bar.update(chunk.index + 1 - bar.n)
    return translations
